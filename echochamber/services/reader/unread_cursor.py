"""Where a walk through the unread posts has got to."""

from dataclasses import dataclass

from echochamber.errors import InputError
from echochamber.store.selections import Place


@dataclass(frozen=True)
class UnreadCursor:
    """Sources take turns, so a post's place depends on every post ahead of it in its source.

    The cursor therefore holds the latest post, visit and dismissal at the time of the first page.
    Later pages work the order out as it was then.
    """

    last_post_id: int
    last_visit_id: int
    last_dismissed_at: float
    after: Place | None = None

    def __str__(self) -> str:
        parts = (self.last_post_id, self.last_visit_id, self.last_dismissed_at, *(self.after or ()))
        return "_".join(map(str, parts))

    @classmethod
    def parse(cls, text: str) -> "UnreadCursor":
        try:
            post, visit, dismissed, turn, dated, key = text.split("_")
            after = Place(_whole(turn), float(dated), _whole(key))
            return cls(_whole(post), _whole(visit), float(dismissed), after)
        except ValueError:
            raise InputError("`cursor` is not one that a page of unread posts gave.") from None


def _whole(text: str) -> int:
    if not 0 <= (number := int(text)) < 10**15:
        raise ValueError(text)
    return number
