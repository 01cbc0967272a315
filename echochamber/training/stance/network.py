"""DeBERTa's forward pass, over the weights of a pretrained entailment model.

The library's own version scores every token against 512 relative positions, whatever the length
of the text. This one scores only the distances that occur, which trains much faster on short texts
and exports to a small graph.
"""

import math
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from echochamber.panels.stance.network import MOST_TOKENS


class Network(nn.Module):
    """From token ids to the scores of pro, con and no side. Id 0 is padding."""

    def __init__(self, pretrained: Any, kept_tokens: list[int]) -> None:
        super().__init__()
        body = pretrained.deberta
        self.heads = pretrained.config.num_attention_heads
        self.layers = body.encoder.layer
        self._fixed: dict[tuple[Any, bool], tuple[Tensor, Tensor]] = {}
        self.pooler = pretrained.pooler.dense
        with torch.no_grad():
            words = body.embeddings.LayerNorm(body.embeddings.word_embeddings.weight[kept_tokens])
            # A byte for each number is what ships, so it is also what is trained on.
            self.words, self.word_scales = map(nn.Buffer, _in_bytes(words))
            positions = body.encoder.get_rel_embedding()
            self.distances = nn.Buffer(positions[_buckets(pretrained.config)])
            # Pro starts as "entailed", and both other answers as "not entailed".
            self.answers = nn.Linear(self.pooler.out_features, 3)
            self.answers.weight.copy_(pretrained.classifier.weight[[0, 1, 1]] / 2)
            self.answers.bias.zero_()

    def forward(self, ids: Tensor) -> Tensor:
        states = self.words[ids].float() * self.word_scales[ids]
        padding = (ids == 0).float()[:, None, None, :] * -1e4
        for layer in self.layers:
            attended = self._attend(layer.attention.self, states, padding)
            if layer is self.layers[-1]:
                attended, states = attended[:, :1], states[:, :1]
            states = layer.attention.output(attended, states)
            states = layer.output(layer.intermediate(states), states)
        scores: Tensor = self.answers(functional.gelu(self.pooler(states[:, 0])))
        return scores

    def _attend(self, attention: Any, states: Tensor, padding: Tensor) -> Tensor:
        batch, length, width = states.shape
        query, key, value = (
            project(states).view(batch, length, self.heads, -1).transpose(1, 2)
            for project in (attention.query_proj, attention.key_proj, attention.value_proj)
        )
        behind = self._places(attention.key_proj, length, reverse=True)
        ahead = self._places(attention.query_proj, length, reverse=False)
        by_distance = _by_token(query @ behind) + _by_token(key @ ahead).transpose(2, 3)
        scores = query @ key.transpose(2, 3) + by_distance
        weights = (scores / math.sqrt(3 * width / self.heads) + padding).softmax(-1)
        return (weights @ value).transpose(1, 2).reshape(batch, length, width)

    def _places(self, project: Any, length: int, *, reverse: bool) -> Tensor:
        """By head, a column for each distance from 1 - length to length."""
        wanted = slice(MOST_TOKENS + 1 - length, MOST_TOKENS + 1 + length)
        if self._fixed:
            table, scales = self._fixed[project, reverse]
            rows = table[wanted].float() * scales[wanted]
        else:
            rows = project(self._distances(reverse)[wanted])
        return rows.view(2 * length, self.heads, -1).permute(1, 2, 0)

    def _distances(self, reverse: bool) -> Tensor:
        return self.distances.flip(0) if reverse else self.distances

    def fix_places(self) -> None:
        """Once training is over, the distances need to be projected only once."""
        for attention in (layer.attention.self for layer in self.layers):
            for project, reverse in ((attention.key_proj, True), (attention.query_proj, False)):
                self._fixed[project, reverse] = _in_bytes(project(self._distances(reverse)))


def _in_bytes(table: Tensor) -> tuple[Tensor, Tensor]:
    """Whole numbers from -127 to 127, and the scale of each row."""
    scales = table.abs().amax(1, keepdim=True) / 127
    return (table / scales).round().to(torch.int8), scales


def _by_token(by_distance: Tensor) -> Tensor:
    """Shift each row so that its columns stand for tokens, and no longer for distances."""
    batch, heads, length, _ = by_distance.shape
    flat = by_distance.flatten(2)[:, :, length - 1 : -1]
    return flat.view(batch, heads, length, 2 * length - 1)[..., :length]


def _buckets(config: Any) -> Tensor:
    """The row of the position table for each distance from -MOST_TOKENS to MOST_TOKENS."""
    from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

    distances = torch.arange(-MOST_TOKENS, MOST_TOKENS + 1)
    span = config.position_buckets
    buckets: Tensor = make_log_bucket_position(distances, span, config.max_position_embeddings)
    return buckets.long() + span
