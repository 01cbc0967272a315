"""The comment record that sources produce and panels read."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Comment:
    """Plain text. A deleted comment stays, with no text or author, to hold up its replies."""

    id: str
    parent_id: str | None
    author: str | None
    text: str
    points: int | None = None
