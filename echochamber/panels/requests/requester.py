"""What was known about the person asking, at the moment that they asked."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from echochamber.errors import InputError

FACTS = (
    "account_age_in_days",
    "days_since_first_post_on_raop",
    "number_of_comments",
    "number_of_comments_in_raop",
    "number_of_posts",
    "number_of_posts_on_raop",
    "number_of_subreddits",
    "upvotes_minus_downvotes",
    "upvotes_plus_downvotes",
)
"""The only fields that are read. The flair and everything `_at_retrieval` tell the outcome."""

_MAY_BE_NEGATIVE = "upvotes_minus_downvotes"


def read_facts(requester: Mapping[str, Any]) -> np.ndarray:
    """One value for each of `FACTS`, on a log scale, and NaN where it is not given."""
    if not isinstance(requester, Mapping):
        raise InputError("`requester` must be an object of facts about the person asking.")
    given = {str(name).removeprefix("requester_"): value for name, value in requester.items()}
    subreddits = given.get("subreddits_at_request")
    if subreddits is not None:
        if not isinstance(subreddits, list | tuple):
            raise InputError("`subreddits_at_request` must be a list.")
        given.setdefault("number_of_subreddits_at_request", len(subreddits))
    values = np.array([_checked(fact, given.get(f"{fact}_at_request")) for fact in FACTS])
    return np.sign(values) * np.log1p(abs(values))


@dataclass(frozen=True)
class Population:
    """How the facts vary together among past requesters."""

    mean: np.ndarray
    covariance: np.ndarray

    def complete(self, facts: np.ndarray) -> np.ndarray:
        """Fill gaps with what the known facts suggest.

        A plain average would mislead: 500 posts on average karma describes a spammer.
        """
        known = ~np.isnan(facts)
        pull = np.linalg.solve(self.covariance[np.ix_(known, known)], (facts - self.mean)[known])
        return np.where(known, facts, self.mean + self.covariance[:, known] @ pull)


def _checked(fact: str, value: Any) -> float:
    if value is None:
        return np.nan
    if not _is_number(value):
        raise InputError(f"`{fact}_at_request` must be a number.")
    if value < 0 and fact != _MAY_BE_NEGATIVE:
        raise InputError(f"`{fact}_at_request` must not be negative.")
    return float(value)


def _is_number(value: Any) -> bool:
    """True for an int or float that is finite as a float, and not a boolean."""
    numeric = isinstance(value, int | float) and not isinstance(value, bool)
    return numeric and abs(value) <= sys.float_info.max
