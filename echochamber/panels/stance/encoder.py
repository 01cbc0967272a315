"""A frozen entailment model, as a function from (premise, hypothesis) to hidden states."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from echochamber.errors import ModelError

Prompt = tuple[str, str]

_LAYERS = (-3, -1)
_MOST_TOKENS = 384
# Larger batches outgrow the processor's cache and are slower per text.
_TOKENS_PER_BATCH = 900


@dataclass(frozen=True)
class Encoding:
    states: np.ndarray
    """For each of two layers, the first token's state and the hypothesis's mean state."""
    starts: np.ndarray
    """Where in the premise each of its tokens starts."""
    attention: np.ndarray
    """How much the hypothesis looked at each of those tokens."""


class Encoder:
    """Not thread-safe. Constructing it imports torch and may download the model."""

    def __init__(self, model_name_or_folder: str) -> None:
        try:
            import torch
            from transformers import AutoModelForSequenceClassification, AutoTokenizer
            from transformers.utils.logging import disable_progress_bar
        except ImportError as error:
            raise ModelError("The neural model needs the `neural` extra installed.") from error
        if not sys.stderr.isatty():
            disable_progress_bar()
        # Without the instruction, bfloat16 is emulated and several times slower than float32.
        dtype = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(model_name_or_folder)
            self._model = AutoModelForSequenceClassification.from_pretrained(
                model_name_or_folder, dtype=dtype, use_safetensors=True, attn_implementation="eager"
            )
        # The hub client, the tokeniser and the weights reader share no base class for errors.
        except Exception as error:
            cause = str(error).strip().partition("\n")[0]
            raise ModelError(f"Cannot load the model {model_name_or_folder}: {cause}") from error

    def encode(self, prompts: Sequence[Prompt]) -> list[Encoding]:
        encodings: dict[Prompt, Encoding] = {}
        for batch in self._batches(list(dict.fromkeys(prompts))):
            encodings.update(zip(batch, self._encode_batch(batch), strict=True))
        return [encodings[prompt] for prompt in prompts]

    def _batches(self, prompts: list[Prompt]) -> Iterator[list[Prompt]]:
        """Prompts of like length go together, so that little is spent on padding."""
        lengths = {prompt: self._tokenize([prompt])["input_ids"].shape[1] for prompt in prompts}
        waiting = sorted(prompts, key=lengths.__getitem__)
        while waiting:
            size = _TOKENS_PER_BATCH // lengths[waiting[-1]]
            yield waiting[-size:]
            del waiting[-size:]

    def _tokenize(self, prompts: list[Prompt]) -> Any:
        # The tokeniser refuses lone surrogates, which JSON can carry.
        premises, hypotheses = (
            [text.encode(errors="replace").decode() for text in side]
            for side in zip(*prompts, strict=True)
        )
        return self._tokenizer(
            premises,
            hypotheses,
            padding=True,
            truncation=True,
            max_length=_MOST_TOKENS,
            return_offsets_mapping=True,
            return_tensors="pt",
        )

    def _encode_batch(self, prompts: list[Prompt]) -> Iterator[Encoding]:
        import torch

        inputs = self._tokenize(prompts)
        spans = inputs.pop("offset_mapping").numpy()
        with torch.inference_mode():
            output = self._model(**inputs, output_hidden_states=True, output_attentions=True)
        for row, (text, _) in enumerate(prompts):
            parts = np.array(inputs.sequence_ids(row))
            premise, hypothesis = parts == 0, parts == 1
            layers = [output.hidden_states[layer][row].float().numpy() for layer in _LAYERS]
            states = np.concatenate([(layer[0], layer[hypothesis].mean(0)) for layer in layers])
            upper_half = output.attentions[len(output.attentions) // 2 :]
            looks = torch.stack([layer[row, :, hypothesis] for layer in upper_half]).float()
            attention = looks.mean(dim=(0, 1, 2)).numpy()[premise]
            # Full stops soak up attention whatever their sentence says.
            worded = [any(map(str.isalnum, text[start:end])) for start, end in spans[row, premise]]
            yield Encoding(
                states.ravel().astype(np.float16), spans[row, premise, 0], attention * worded
            )
