"""The stance of every row of a table, or of every post in the library, on one question."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from echochamber.errors import InputError
from echochamber.panels.stance import judge_stance
from echochamber.panels.stance.judge import NOT_YES_OR_NO, checked_question
from echochamber.panels.stance.question_forms import has_two_sides
from echochamber.services.lenses.table_files import write_table
from echochamber.services.library import Library, Progress, quietly
from echochamber.sources.files.posts import read_posts
from echochamber.sources.records import PostRecord, Problem
from echochamber.store import posts, selections

_POSTS_AT_A_TIME = 200
_ABOUT = ["external_id", "title", "url", "outlet", "author", "published_at"]
_VERDICT = ["stance", "pro", "sentence", "reason"]

Row = tuple[PostRecord, list[Any]]
"""A post, and the values of the columns that follow its verdict."""


@dataclass
class StanceTally:
    labels: Counter[str] = field(default_factory=Counter)
    skipped: list[str] = field(default_factory=list)


def judge_file(
    library: Library,
    question: str,
    path: Path,
    columns: Mapping[str, str],
    output: Path,
    progress: Progress = quietly,
) -> StanceTally:
    """The file is read as an import would read it, and nothing is stored."""
    if output.exists() and output.samefile(path):
        raise InputError("The output would replace the table. Give it another name.")
    with path.open("rb") as file:
        found = list(read_posts(file, path.name, columns))
    records = [one for one in found if isinstance(one, PostRecord)]
    skipped = [str(one) for one in found if isinstance(one, Problem) and one.skipped]
    if not records:
        raise InputError(f"{path.name} holds no texts. {''.join(skipped[:1])}".strip())
    theirs = list(dict.fromkeys(name for record in records for name in record.metadata))
    names = ["text", *(f"original {name}" if name in _VERDICT else name for name in theirs)]
    rows = ((record, [record.text, *map(record.metadata.get, theirs)]) for record in records)
    labels = _write(library, question, output, names, _reported(rows, len(records), progress))
    return StanceTally(labels, skipped)


def judge_library(
    library: Library, question: str, output: Path, progress: Progress = quietly
) -> StanceTally:
    with library.database.read() as connection:
        ids = selections.ids(connection, selections.ALL_POSTS)
    if not ids:
        raise InputError("The library has no posts yet.")

    def rows() -> Iterator[Row]:
        for start in range(0, len(ids), _POSTS_AT_A_TIME):
            # No connection is held while the model works, which may be for hours.
            with library.database.read() as connection:
                records = posts.records(connection, ids[start : start + _POSTS_AT_A_TIME])
            yield from ((records[post_id], [post_id]) for post_id in sorted(records))

    rows_with_progress = _reported(rows(), len(ids), progress)
    return StanceTally(_write(library, question, output, ["id"], rows_with_progress))


def _write(
    library: Library, question: str, output: Path, more_names: list[str], rows: Iterable[Row]
) -> Counter[str]:
    if not has_two_sides(checked_question(question)):
        raise InputError(NOT_YES_OR_NO)
    model = library.stance_models.ask(library.weights.get(), lambda model: model)
    labels: Counter[str] = Counter()

    def judged(post: PostRecord, more: list[Any]) -> list[Any]:
        stance = judge_stance(model, question, f"{post.title}\n\n{post.text}".strip())
        labels[stance.label] += 1
        when = post.published_at and post.published_at.isoformat()
        about = [post.external_id, post.title, post.url, post.outlet, post.author, when]
        sentence = next(iter(stance.sentences), None)
        return [*about, stance.label, round(stance.pro, 3), sentence, stance.reason, *more]

    write_table(output, _ABOUT + _VERDICT + more_names, (judged(*row) for row in rows))
    return labels


def _reported(rows: Iterable[Row], count: int, progress: Progress) -> Iterator[Row]:
    for done, row in enumerate(rows):
        progress(done / count, f"{done:,} of {count:,} texts")
        yield row
