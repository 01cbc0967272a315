"""The plain records that every source produces, and the interface that every source has."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Protocol

from echochamber.text.comments import Comment


@dataclass(slots=True)
class PostRecord:
    """One post. Every string is plain text except `html`; every address is absolute http(s)."""

    title: str = ""
    text: str = ""
    external_id: str | None = None
    url: str | None = None
    """An article's address, or a discussion's own permalink."""
    link_url: str | None = None
    """What a discussion is about."""
    image_url: str | None = None
    media_url: str | None = None
    """Audio or video to play, such as a podcast's episode."""
    html: str | None = None
    """The text with its links and images, already sanitised."""
    outlet: str | None = None
    author: str | None = None
    published_at: datetime | None = None
    """Aware, in UTC."""
    leaning: float | None = None
    question: str | None = None
    is_discussion: bool = False
    """The outlet is a community of many voices, so it has no side of its own."""
    nsfw: bool = False
    comments: list[Comment] | None = None
    """Flat, in reading order. None means not fetched, which keeps the stored ones."""
    metadata: dict[str, Any] = field(default_factory=dict)
    other_wordings: list[str] = field(default_factory=list)
    """Titles and texts that other sources gave for the same article."""


@dataclass(frozen=True, slots=True)
class LooseComment:
    """A comment that arrives apart from its post, as in Reddit dumps."""

    post_external_id: str
    comment: Comment


@dataclass(frozen=True, slots=True)
class Problem:
    """A record that was skipped, or kept without one of its fields."""

    where: str
    cause: str
    skipped: bool = True

    def __str__(self) -> str:
        return f"{self.where}: {self.cause}"


@dataclass(slots=True)
class Batch:
    """Posts to store together with the `state` from which the next pull carries on."""

    posts: list[PostRecord]
    state: dict[str, Any]
    title: str | None = None
    problems: list[Problem] = field(default_factory=list)
    fresh_seconds: float = 0
    """For how long the source says that it will not change."""
    unchanged: int = 0
    """How many more posts it listed, just as it gave them before."""


class Source(Protocol):
    @property
    def spec(self) -> str:
        """The SOURCE in its one canonical spelling."""

    def pull(self, limit: int | None, state: dict[str, Any]) -> Iterator[Batch]:
        """Yield up to `limit` posts, or the source's usual number.

        `state` is that of the last stored batch, or empty. Batches yielded before a
        SourceError are kept.
        """
