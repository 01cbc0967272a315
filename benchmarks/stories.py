"""Precision and recall of "the same story elsewhere"."""

import shutil
from pathlib import Path

from benchmarks.harness import command, print_table, read_records, serving, write_records


def run(data: Path, work: Path) -> None:
    """The thresholds were chosen on the `train` stories, so only the others are scored."""
    records = read_records(data / "news/stories.jsonl.xz")
    untouched = [record for record in records if not record["gold_story"].startswith("train")]
    rows = [_score(work, library, untouched) for library in (untouched, records)]
    print_table(("Library", "Posts opened", "Precision", "Recall"), rows)


def _score(work: Path, library: list[dict], opened: list[dict]) -> list[str]:
    folder, stories = work / "stories", {record["id"]: record["gold_story"] for record in library}
    shutil.rmtree(folder, ignore_errors=True)
    command(folder, "import", write_records(work / "stories.jsonl", library))
    command(folder, "fit-axes")
    verdicts = []
    with serving(folder) as client:
        for record in opened:
            [post] = client.call("GET", f"/posts?external_id={record['id']}")["items"]
            listed = client.call("GET", f"/posts/{post['id']}/coverage")["items"]
            verdicts += [stories[item["external_id"]] == record["gold_story"] for item in listed]
    precision, recall = sum(verdicts) / len(verdicts), sum(verdicts) / (2 * len(opened))
    return [f"{len(library):,}", f"{len(opened):,}", f"{precision:.2f}", f"{recall:.2f}"]
