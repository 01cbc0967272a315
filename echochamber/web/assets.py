"""Compression, file types, the home screen's manifest, and Plotly's script."""

import gzip
import mimetypes
from functools import cache
from importlib.metadata import version

from flask import Flask, Response, jsonify, request, send_file, url_for
from flask_compress import Compress

from echochamber.paths import plotly_script

_YEAR = 365 * 86_400
_PAGE_COLOUR = "#f6f4ef"
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def set_up(app: Flask) -> None:
    # Python takes types from the Windows registry, where other programs leave wrong ones, and
    # browsers refuse a script that is served as text/plain.
    for suffix, kind in _TYPES.items():
        mimetypes.add_type(kind, suffix)
    app.config.update(COMPRESS_ALGORITHM="gzip", COMPRESS_LEVEL=1, COMPRESS_STREAMS=False)
    Compress(app)
    app.add_url_rule(f"/static/plotly-{version('plotly')}.js", "plotly", _serve_plotly)
    app.add_url_rule("/manifest.webmanifest", "manifest", _serve_manifest)


def _serve_manifest() -> Response:
    icons = [
        {
            "src": url_for("static", filename=f"icon-{size}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": "any maskable",
        }
        for size in (192, 512)
    ]
    manifest = jsonify(
        name="Echochamber",
        start_url=url_for("today.today"),
        scope=url_for("reading.home"),
        display="standalone",
        background_color=_PAGE_COLOUR,
        theme_color=_PAGE_COLOUR,
        icons=icons,
    )
    manifest.mimetype = "application/manifest+json"
    return manifest


def _serve_plotly() -> Response:
    if not request.accept_encodings["gzip"]:
        return send_file(plotly_script(), max_age=_YEAR)
    headers = {"Content-Encoding": "gzip", "Cache-Control": f"public, max-age={_YEAR}, immutable"}
    return Response(_compressed_plotly(), mimetype="text/javascript", headers=headers)


@cache
def _compressed_plotly() -> bytes:
    return gzip.compress(plotly_script().read_bytes(), 5)
