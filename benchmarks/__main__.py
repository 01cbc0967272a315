"""Run the benchmarks and print their tables."""

import tempfile
from importlib import import_module
from pathlib import Path

import click

NAMES = (
    "bridge",
    "stories",
    "other_views",
    "fitting",
    "topics",
    "map_redraw",
    "million",
    "features",
    "search",
    "unread",
    "camps",
    "opposition",
    "app_sync",
    "pulling",
    "memory",
)


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
@click.option(
    "--keep", type=click.Path(path_type=Path), help="Keep the large libraries here for reuse."
)
def main(data: Path, names: tuple[str, ...], keep: Path | None) -> None:
    """Run the named benchmarks, or all, on the public data sets in the folder DATA."""
    with tempfile.TemporaryDirectory() as scratch:
        (work := keep or Path(scratch)).mkdir(exist_ok=True)
        for name in names or NAMES:
            print(f"\n## {name}\n", flush=True)
            import_module(f"benchmarks.{name}").run(data.resolve(), work.resolve())


if __name__ == "__main__":
    main()
