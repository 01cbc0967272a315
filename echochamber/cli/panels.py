"""The panels from the shell: running, training and evaluating them."""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from echochamber.cli.common import NEW_FILE, json_option, print_json, print_table, say, with_library
from echochamber.errors import InputError

if TYPE_CHECKING:
    from echochamber.panels.evaluation import Evaluation
    from echochamber.services.library import Library

_PANELS = ["stance", "same-side", "malleability", "persuasion", "request", "thread"]
_DATA = click.Path(exists=True, path_type=Path)


@click.command()
@click.argument("panel", type=click.Choice(_PANELS))
@click.option("--question")
@click.option("--title")
@click.option("--text", help="Where a panel needs it and it is not given, standard input.")
@click.option("--a", help="For same-side and persuasion: the first text.")
@click.option("--b", help="The second.")
@click.option(
    "--input",
    "body",
    type=click.File("rb"),
    help="The REST call's JSON body, or - for standard input.",
)
@click.option(
    "--post",
    "post_id",
    type=click.IntRange(0, 10**15),
    help="Take the text or thread of a stored post.",
)
@json_option
@with_library
def analyze(
    library: Library, panel: str, body: Any, post_id: int | None, as_json: bool, **typed: str | None
) -> None:
    """Run a panel on a text."""
    from echochamber.cli.verdicts import verdict
    from echochamber.schemas.analysis import REQUESTS
    from echochamber.schemas.checking import checked
    from echochamber.services.analysis import text_panels

    schema = REQUESTS[panel]()
    given = text_panels.inputs_of_post(library, post_id) if post_id is not None else {}
    if body or (panel == "thread" and not given):
        given |= _read_json(body or sys.stdin.buffer)
    given |= {name: value for name, value in typed.items() if value is not None}
    if "text" not in given and "text" in schema.fields and schema.fields["text"].required:
        given["text"] = sys.stdin.buffer.read().decode("utf-8-sig", "replace")
    result = text_panels.PANELS[panel](library, **checked(schema, given))
    if as_json:
        print_json(result)
    else:
        say(verdict(result))
        say(getattr(result, "accuracy_note", None) or text_panels.stance_note(library))


def _read_json(file: Any) -> dict[str, Any]:
    import json

    try:
        body = json.load(file)
    except (ValueError, RecursionError) as error:
        raise InputError(f"The input is not JSON: {error}.") from error
    return body if isinstance(body, dict) else {"comments": body}


def _on_data(command: Callable[..., None]) -> click.Command:
    """`--data a b` is an option and then an argument, so both are taken as data."""
    for add in (
        with_library,
        json_option,
        click.option("--neural", is_flag=True, help="For stance and thread: use the neural model."),
        click.option(
            "--data", multiple=True, type=_DATA, metavar="FILE...", help="Labelled files."
        ),
        click.argument("more_data", nargs=-1, type=_DATA, metavar=""),
        click.argument("panel", type=click.Choice([*_PANELS, "leaning"])),
    ):
        command = add(command)
    return click.command()(command)


@_on_data
@click.option(
    "--output", type=NEW_FILE, help="Write the weights to a file, and do not use them here."
)
@click.option("--reset", is_flag=True, help="Go back to the shipped weights.")
def train(
    library: Library,
    panel: str,
    data: tuple[Path, ...],
    more_data: tuple[Path, ...],
    neural: bool,
    output: Path | None,
    reset: bool,
    as_json: bool,
) -> None:
    """Train a model, and use it in place of the shipped one."""
    from echochamber.atomic_writes import write_whole
    from echochamber.panels.evaluation import stored_evaluation
    from echochamber.training import trainers

    name = trainers.weights_name(panel, neural=neural)
    if reset:
        library.weights.reset(name)
        say(f"The shipped {name} weights are in use.")
        return
    bundle = trainers.train(library, panel, _paths(data, more_data), neural=neural)
    if output:
        write_whole(output, bundle.to_bytes())
    else:
        library.weights.save(name, bundle)
    _print(stored_evaluation(bundle), as_json)
    say(f"Wrote {output}." if output else f"These {name} weights are now in use.", aside=as_json)


@_on_data
def evaluate(
    library: Library,
    panel: str,
    data: tuple[Path, ...],
    more_data: tuple[Path, ...],
    neural: bool,
    as_json: bool,
) -> None:
    """Measure a model on labelled data that it is not trained on."""
    from echochamber.training import trainers

    _print(trainers.evaluate(library, panel, _paths(data, more_data), neural=neural), as_json)


def _paths(data: tuple[Path, ...], more_data: tuple[Path, ...]) -> list[Path]:
    if not data + more_data:
        raise click.UsageError("Name the labelled files with --data FILE...")
    return [*data, *more_data]


def _print(evaluation: Evaluation, as_json: bool) -> None:
    if as_json:
        print_json(evaluation)
        return
    say(evaluation.method)
    rows = [
        (
            one.name,
            f"{one.value:.3f}",
            "" if one.low is None else f"{one.low:.3f} to {one.high:.3f}",
        )
        for one in evaluation.figures
    ]
    print_table(("Measure", "Value", "95% interval"), rows)
    for name, entries in evaluation.lists.items():
        say(f"{name}: {'; '.join(entries)}")
