"""Comments, nested or flat, as one list in reading order."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from echochamber.errors import InputError, TooLargeError
from echochamber.sources.values import Synonyms, as_id, as_name, as_number, as_text, excerpt
from echochamber.text.comments import Comment

Node = TypeVar("Node")

MOST_COMMENTS = 200_000
DELETED = ("[deleted]", "[removed]")

_FIELDS = Synonyms(
    id="comment_id",
    parent_id="parent reply_to in_reply_to",
    author="user username by",
    text="comment body content message",
    points="score likes",
    children="replies comments",
    deleted="",
)


def walk(roots: Sequence[Node], children_of: Callable[[Node], Sequence[Node]]) -> Iterator[Node]:
    """Every node, each before its children. A loop, since threads outgrow Python's stack."""
    stack = list(reversed(roots))
    while stack:
        node = stack.pop()
        yield node
        stack.extend(reversed(children_of(node)))


def read_comments(entries: Sequence[Any]) -> list[Comment]:
    """Ids come out distinct, and every `parent_id` is None or that of an earlier comment."""
    comments: dict[str, Comment] = {}
    stack: list[tuple[Any, str | None]] = [(entry, None) for entry in reversed(entries)]
    while stack:
        entry, nested_under = stack.pop()
        fields = _fields_of(entry)
        comment_id = as_id(fields.get("id"), "a comment's id") or ""
        while not comment_id or comment_id in comments:
            comment_id += f"#{len(comments) + 1}"
        comments[comment_id] = _comment(fields, comment_id, nested_under)
        if len(comments) > MOST_COMMENTS:
            raise TooLargeError(f"a post may have at most {MOST_COMMENTS:,} comments")
        if isinstance(children := fields.get("children"), list):
            stack.extend((child, comment_id) for child in reversed(children))
    return _in_reading_order(comments)


def read_comment(entry: Mapping[str, Any]) -> Comment:
    """One comment whose thread is elsewhere, so that its `parent_id` is taken on trust."""
    fields = _fields_of(entry)
    comment_id = as_id(fields.get("id"), "a comment's id")
    if comment_id is None:
        raise InputError("a comment that comes without its post needs an id")
    return _comment(fields, comment_id, None)


def _fields_of(entry: Any) -> dict[str, Any]:
    if isinstance(entry, dict | Mapping):
        return _FIELDS.values_in(entry)
    if isinstance(entry, str) or entry is None:
        return {"text": entry}
    raise InputError(f"a comment must be an object or text, not {excerpt(entry)}")


def _comment(fields: dict[str, Any], comment_id: str, nested_under: str | None) -> Comment:
    text = as_text(fields.get("text"), "a comment's text")
    author = as_name(fields.get("author"), "a comment's author")
    if text in DELETED or fields.get("deleted") is True:
        text, author = "", None
    return Comment(
        comment_id,
        nested_under or as_id(fields.get("parent_id"), "a comment's parent_id"),
        None if author in DELETED else author,
        text,
        _points(fields.get("points")),
    )


def _points(value: Any) -> int | None:
    # Points are whole, so a comma in them groups thousands.
    number = as_number(value.replace(",", "") if isinstance(value, str) else value)
    return round(number) if number is not None and abs(number) < 2**31 else None


def _in_reading_order(comments: dict[str, Comment]) -> list[Comment]:
    replies: defaultdict[str | None, list[Comment]] = defaultdict(list)
    for comment in comments.values():
        parent = comment.parent_id
        if parent is not None and parent not in comments:
            # Reddit writes a parent as t1_ID; imgur marks the top level with 0.
            parent = parent[3:] if parent.startswith("t1_") and parent[3:] in comments else None
            comment = Comment(comment.id, parent, comment.author, comment.text, comment.points)
        replies[parent].append(comment)

    def take_replies(comment: Comment) -> Sequence[Comment]:
        return replies.pop(comment.id, ())

    ordered = list(walk(replies.pop(None, []), take_replies))
    # Comments that answer each other in a circle have no way up, so they go to the top level.
    return ordered + [replace(left, parent_id=None) for rest in replies.values() for left in rest]
