"""One pass over the lessons, which can be stopped and taken up again."""

import logging
from collections.abc import Sequence
from pathlib import Path
from random import Random

import torch
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from echochamber.panels.stance.network import CON, NO_SIDE, PRO, Vocabulary
from echochamber.training.stance.lessons import Lesson
from echochamber.training.stance.network import Network

log = logging.getLogger(__name__)

Batch = tuple[torch.Tensor, torch.Tensor]

# The lowest layers change least, and leaving them out saves a quarter of the time.
_FROZEN_LAYERS = 3
_RATE = 8e-5
_WARM_UP_SHARE = 0.05
_TOKENS_PER_BATCH = 560
# A batch holds texts of one length, and so mostly of one kind. A step should see more than one.
_BATCHES_PER_STEP = 2
_STEPS_PER_CHECKPOINT = 100


def fine_tune(
    network: Network, vocabulary: Vocabulary, lessons: Sequence[Lesson], checkpoint: Path
) -> None:
    batches = _batches(vocabulary, lessons)
    steps = [batches[i : i + _BATCHES_PER_STEP] for i in range(0, len(batches), _BATCHES_PER_STEP)]
    # Dropout stays off: it is slow on a processor, and one pass leaves little to overfit.
    network.eval().layers[:_FROZEN_LAYERS].requires_grad_(False)
    weights = [weight for weight in network.parameters() if weight.requires_grad]
    optimiser = torch.optim.AdamW(weights, _RATE, betas=(0.9, 0.99), eps=1e-6, fused=True)
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["done"]
    tokens = sum(ids.numel() for ids, _ in batches)
    log.info("Fine-tuning on %d passages, %d tokens in all", len(lessons), tokens)
    losses = []
    for number, step in enumerate(steps[done:], done + 1):
        progress = number / (len(steps) + 1)
        optimiser.param_groups[0]["lr"] = _RATE * min(progress / _WARM_UP_SHARE, 1 - progress)
        for ids, targets in step:
            # Between the mean and the sum: a long text counts for more than a line, within reason.
            loss = cross_entropy(network(ids), targets)
            (loss * len(ids) ** 0.5).backward()
            losses.append(loss.item())
        torch.nn.utils.clip_grad_norm_(weights, 10)
        optimiser.step()
        optimiser.zero_grad()
        if number % _STEPS_PER_CHECKPOINT == 0 or number == len(steps):
            state = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
            unfinished = checkpoint.with_suffix(".part")
            torch.save(state | {"done": number}, unfinished)
            unfinished.replace(checkpoint)
            log.info("Step %d of %d: loss %.3f", number, len(steps), sum(losses) / len(losses))
            losses.clear()


def _batches(vocabulary: Vocabulary, lessons: Sequence[Lesson]) -> list[Batch]:
    """Texts of like length go together, so that little is spent on padding."""
    random = Random(0)
    rows = [(vocabulary.token_ids(lesson.case), _target(lesson)) for lesson in lessons]
    rows.sort(key=lambda row: (len(row[0]), random.random()))
    batches = []
    while rows:
        size = _TOKENS_PER_BATCH // len(rows[-1][0])
        ids, targets = zip(*rows[-size:], strict=True)
        del rows[-size:]
        padded = pad_sequence(list(map(torch.tensor, ids)), batch_first=True)
        batches.append((padded, torch.tensor(targets)))
    random.shuffle(batches)
    return batches


def _target(lesson: Lesson) -> list[float]:
    target = [lesson.doubt / 2 for _ in (PRO, CON, NO_SIDE)]
    target[lesson.answer] = 1 - lesson.doubt
    return target
