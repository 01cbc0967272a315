import csv
import json

import pytest

QUESTION = "Should the minimum wage be raised?"
FOR = "Raising the minimum wage would lift millions of workers out of poverty."
AGAINST = "Raising the minimum wage would destroy jobs and hurt small businesses."
JUDGE = ("analyze", "stance", "--question", QUESTION)


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "answers.csv"
    path.write_text(f"id,Reply,stance\n7,{FOR},mine\n8,{AGAINST},\n9,=1+1,\n")
    return path


def test_every_row_of_a_table_is_judged_and_keeps_its_columns(run, table, tmp_path):
    output = tmp_path / "out.csv"
    said = run(*JUDGE, "--table", table, "--column", "text=Reply", "--output", output).stdout
    rows = list(csv.DictReader(output.read_text().splitlines()))
    assert [(row["external_id"], row["stance"], row["text"]) for row in rows] == [
        ("7", "pro", FOR),
        ("8", "con", AGAINST),
        ("9", "unsure", "'=1+1"),
    ]
    assert rows[0]["original stance"] == "mine"
    assert "1 pro, 1 con, 1 unsure" in said


def test_the_whole_library_is_judged(run, table, tmp_path):
    run("import", table, "--column", "text=Reply")
    run(*JUDGE, "--library", "--output", tmp_path / "out.jsonl")
    rows = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    assert [(row["id"], row["stance"]) for row in rows] == [(1, "pro"), (2, "con"), (3, "unsure")]


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        (["--output", "answers.csv"], "would replace the table"),
        (["--output", "out.doc"], "must end in .csv"),
        (["--output", "out.csv", "--library"], "one way only"),
        (["--output", "out.csv", "--question", "Who wrote this?"], "yes or no"),
        ([], "--output FILE"),
    ],
)
def test_a_run_that_cannot_work_is_refused_and_writes_nothing(run, table, monkeypatch, more, cause):
    monkeypatch.chdir(table.parent)
    before = table.read_text()
    refusal = run(*JUDGE, "--table", table, "--column", "text=Reply", *more, fails=True)
    assert cause in refusal.stderr
    assert (table.read_text(), list(table.parent.glob("out.*"))) == (before, [])
