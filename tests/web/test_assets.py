import mimetypes

from flask import url_for

from tests.helpers import ROOT

TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def test_static_files_keep_their_types_when_the_system_has_wrong_ones(make_app, monkeypatch):
    mimetypes.init()
    for suffix in TYPES:
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    assert mimetypes.guess_type("a.js")[0] == "text/plain"

    app = make_app()
    files = [file for file in (ROOT / "static").rglob("*") if file.suffix in TYPES]
    assert {file.suffix for file in files} == set(TYPES)
    expected = {f"/{file.relative_to(ROOT).as_posix()}": TYPES[file.suffix] for file in files}
    with app.test_request_context():
        expected[url_for("plotly")] = "text/javascript"
    client = app.test_client()
    assert {path: client.head(path).mimetype for path in expected} == expected
