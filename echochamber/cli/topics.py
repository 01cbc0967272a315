"""Topics, and comparing two groups of posts."""

from __future__ import annotations

import math
from datetime import datetime
from typing import TYPE_CHECKING, Any

import click

from echochamber.cli.common import (
    DAY,
    json_option,
    lens_option,
    print_json,
    print_table,
    say,
    with_library,
)

if TYPE_CHECKING:
    from echochamber.services.groups.comparing import Compared
    from echochamber.services.library import Library
    from echochamber.services.reader.model import Reader


@click.group()
def topics() -> None:
    """List and rename a lens's topics."""


@topics.command("list")
@lens_option
@json_option
@with_library
def list_topics(library: Library, lens: str | None, as_json: bool) -> None:
    """List the topics, the largest first."""
    from echochamber.services.reader.viewpoint import viewpoint
    from echochamber.services.topics import describing

    with viewpoint(library, _nobody(library, lens)) as view:
        found = describing.list_topics(view)
    if as_json:
        print_json(found)
    else:
        rows = [(one.id, one.name, one.size, f"{one.share:.1%}") for one in found]
        print_table(("No.", "Topic", "Posts", "Share"), rows)


@topics.command()
@click.argument("number", type=int)
@click.argument("name")
@lens_option
@with_library
def rename(library: Library, number: int, name: str, lens: str | None) -> None:
    """Rename a topic. An empty NAME gives it back its own."""
    from echochamber.services.topics import renaming

    say(f"Renamed “{renaming.rename(library, _nobody(library, lens), number, name)}”.")


@click.command()
@click.argument("a", required=False)
@click.argument("b", required=False)
@click.option(
    "--by", default="side", help="side, outlet, period, source, author, topic or a column."
)
@click.option("--topic", type=int, help="Within this topic, by its number.")
@click.option("--story", type=int, help="Within this story.")
@click.option("--search", default="", help="Within the posts that this search finds.")
@click.option("--since", type=DAY, help="Within the posts from this day on.")
@click.option("--until", type=DAY, help="Within the posts up to and including this day.")
@click.option("--limit", default=20, type=click.IntRange(1), help="Phrases for each group.")
@click.option("--sample", type=click.IntRange(1), help="Read N random posts of each group.")
@lens_option
@json_option
@with_library
def compare(
    library: Library,
    topic: int | None,
    story: int | None,
    search: str,
    since: datetime | None,
    until: datetime | None,
    lens: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Find the phrases that set group A apart from group B.

    With no B, A is set against the rest. With neither, the two camps are compared. A period is
    written as 2019, 2019-03, 2019-03-31 or 2019-03..2020.
    """
    from echochamber.schemas.topics import Comparison
    from echochamber.services.groups import comparing
    from echochamber.services.groups.parts import Part
    from echochamber.services.lenses.fitting import ensure_a_lens
    from echochamber.services.query.filters import PostFilter
    from echochamber.services.reader.viewpoint import viewpoint

    ensure_a_lens(library)
    days = PostFilter(since=since.date() if since else None, until=until.date() if until else None)
    with viewpoint(library, _nobody(library, lens)) as view:
        found = comparing.compare(view, Part(days, search, topic, story), for_admin=True, **options)
    if as_json:
        print_json(Comparison().dump(found))
        return
    _show(found.a, found.b)
    _show(found.b, found.a)


def _show(group: Compared, other: Compared) -> None:
    estimated = f", {group.estimated:,} of them by an estimate" if group.estimated else ""
    sampled = f", of which {group.read:,} were read" if group.read < group.posts else ""
    say(f"{group.name}: {group.posts:,} posts{estimated}{sampled}")
    rows = [
        (
            one.phrase,
            f"{math.exp(one.log_odds):.1f} ({math.exp(one.low):.1f}–{math.exp(one.high):.1f})",
            f"{one.posts / group.read:.0%} / {one.other_posts / other.read:.0%}",
            one.example,
        )
        for one in (finding.difference for finding in group.findings)
    ]
    if rows:
        print_table(
            ("Phrase", "Times as often (95%)", f"Posts, here / {other.name}", "Example"), rows
        )
    else:
        say("No phrase stands out by more than chance would explain.\n")


def _nobody(library: Library, lens: str | None) -> Reader:
    from echochamber.services.reader.model import Reader
    from echochamber.services.reader.preferences import with_overrides

    return with_overrides(library, Reader(), lens=lens)
