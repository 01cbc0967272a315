"""The map as one HTML file."""

from jinja2 import Environment, FileSystemLoader

from echochamber.paths import ROOT, plotly_script
from echochamber.services.library import Library
from echochamber.services.map import colourings
from echochamber.services.map.drawing import draw_map
from echochamber.services.map.topic_layout import lay_out
from echochamber.services.reader import preferences
from echochamber.services.reader.model import Reader
from echochamber.services.reader.viewpoint import viewpoint

_MOST_COLOURINGS = 30


def standalone_page(
    library: Library, *, colour: str, view: str, dots: int, **chosen: str | None
) -> str:
    with viewpoint(library, preferences.with_overrides(library, Reader(), **chosen)) as nobody:
        offered = [name for name in colourings.choices(nobody) if name not in ("score", "source")]
        colours = list(dict.fromkeys([colourings.resolve(nobody, colour), *offered]))
        layout = lay_out(nobody.catalog) if view == "topics" else None
        drawn = draw_map(nobody, layout=layout, colours=colours[:_MOST_COLOURINGS], dots=dots)
        found = nobody.posts_at(nobody.catalog.present_rows(drawn["dots"]["id"]))
    drawn["colourings"] = [vars(colouring) for colouring in drawn["colourings"]]
    templates = Environment(loader=FileSystemLoader(ROOT / "templates"), autoescape=True)
    return templates.get_template("standalone_map.html").render(
        data=drawn | {"urls": {post.id: post.url for post in found.values() if post.url}},
        plotly=plotly_script().read_text(encoding="utf-8"),
        static=lambda name: (ROOT / "static" / name).read_text(encoding="utf-8"),
    )
