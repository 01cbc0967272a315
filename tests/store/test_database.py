import sqlite3


def test_an_old_sqlite_is_refused_in_one_line(run, environment, monkeypatch, tmp_path):
    environment(DATABASE_URL="")
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    [line] = run("token", fails=True).stderr.splitlines()
    assert "needs SQLite 3.35 or newer, and this Python has 3.34.1" in line
    assert not list(tmp_path.rglob("*.db"))
