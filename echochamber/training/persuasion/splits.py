"""Dividing examples so that no post is on both sides."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.model_selection import GroupKFold

from echochamber.errors import InputError
from echochamber.training.persuasion.corpus import Example

_FOLDS = 10
_FEWEST_POSTS = 40

Fold = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Split:
    """The publishers' own split where both its parts are given, and cross-validation otherwise."""

    training: np.ndarray
    """The rows that the final model learns from."""
    folds: list[Fold]
    """Rows to fit on, and rows to score."""
    description: str

    @classmethod
    def of(cls, examples: Sequence[Example]) -> Self:
        posts = np.array([example.post for example in examples])
        held_out = np.array([example.held_out for example in examples], bool)
        if held_out.all() or not held_out.any():
            _require_enough(posts)
            description = f"{_FOLDS}-fold cross-validation by post"
            return cls(np.arange(len(posts)), folds_by_post(posts, _FOLDS), description)
        training = np.flatnonzero(~np.isin(posts, posts[held_out]))
        _require_enough(posts[training])
        description = f"trained on {len(training):,}, scored on the {held_out.sum():,} held out"
        return cls(training, [(training, np.flatnonzero(held_out))], description)

    @property
    def scored(self) -> np.ndarray:
        """The rows that get a score, in the order of the folds."""
        return np.concatenate([scored for _, scored in self.folds])


def folds_by_post(posts: np.ndarray, count: int) -> list[Fold]:
    return list(GroupKFold(count, shuffle=True, random_state=0).split(posts, groups=posts))


def _require_enough(posts: np.ndarray) -> None:
    if (found := len(set(posts))) < _FEWEST_POSTS:
        raise InputError(
            f"Training needs at least {_FEWEST_POSTS} ChangeMyView posts, and found {found}."
        )
