"""Take private feeds' addresses out of what readers see, and have every feed read once more."""

import html
import re
from hashlib import blake2b

import sqlalchemy as sa
from alembic import op

from echochamber.sources.addresses import outlet_of
from echochamber.sources.secrets import Secrets, public_title

revision = "0003"
down_revision = "0002"

_LINKS = ("url", "link_url", "image_url", "media_url")
_WORDS = ("title", "opening", "author", "text")
_ATTRIBUTE = re.compile(r' (href|src)="([^"]*)"')
_WITHHELD = "withheld_link"
_EXTERNAL_ID = 5
"""Its place in a row of a feed's `seen` items."""


def upgrade() -> None:
    tables = sa.MetaData()
    tables.reflect(op.get_bind())
    sources, jobs = tables.tables["sources"], tables.tables["jobs"]
    visits = tables.tables["visits"]
    # A visit keeps the address of a post that has been deleted.
    addressed = _rows(visits, visits.c.url.isnot(None))
    for source in _rows(sources, sources.c.spec.like("http%")):
        progress = dict(source["progress"])
        secrets = Secrets([progress.get("url", source["spec"])], source["spec"])
        _hide_in_posts(tables, source["id"], secrets)
        site = outlet_of(source["spec"]) or ""
        for visit in addressed:
            if site in visit["url"] and secrets.occur_in(visit["url"]):
                _write(visits, {"url": secrets.public_link(visit["url"])}, id=visit["id"])
        for row in progress.get("seen", ()):
            row[_EXTERNAL_ID] = _public_id(row[_EXTERNAL_ID], secrets)
        if "conditions" in progress:
            progress["conditions"] = {}
        title = public_title(source["title"], source["spec"])
        op.execute(
            sources.update().filter_by(id=source["id"]).values(title=title, progress=progress)
        )
        if source["title"] and title is None:
            named = jobs.update().filter_by(subject=f"Pulling {source['title']}")
            op.execute(named.values(subject=f"Pulling source {source['id']}"))


def _hide_in_posts(tables: sa.MetaData, source_id: int, secrets: Secrets) -> None:
    origins, posts, contents, columns = (
        tables.tables[name] for name in ("origins", "posts", "post_contents", "extra_columns")
    )
    given = sa.select(origins.c.post_id).filter_by(source_id=source_id)
    for origin in _rows(origins, origins.c.source_id == source_id):
        values = _changes(origin, secrets)
        if "external_id" in values:
            values["key"] = origin["key"].replace(origin["external_id"], values["external_id"])
        if origin["record"] and (changed := _changes(origin["record"], secrets)):
            values["record"] = origin["record"] | changed
        _write(origins, values, source_id=source_id, key=origin["key"])
    for content in _rows(contents, contents.c.post_id.in_(given)):
        _write(contents, _changes(content, secrets), post_id=content["post_id"])
    for post in _rows(posts, posts.c.id.in_(given)):
        values = _changes(post, secrets)
        _write(posts, values, id=post["id"])
        if "url" in values:
            # What looks like a key may be a name, so the admin keeps the link in a column.
            [content] = _rows(contents, contents.c.post_id == post["id"])
            metadata = content["metadata"] | {_WITHHELD: post["url"]}
            _write(contents, {"metadata": metadata}, post_id=post["id"])
            if not _rows(columns, columns.c.name == _WITHHELD):
                op.execute(columns.insert().values(name=_WITHHELD, is_shown=False))


def _changes(row: dict, secrets: Secrets) -> dict:
    def attribute(found: re.Match[str]) -> str:
        if not secrets.occur_in(found[2]):
            return found[0]
        link = secrets.public_link(html.unescape(found[2]))
        return f' {found[1]}="{html.escape(link)}"' if link else ""

    cleaners = {
        **dict.fromkeys(_LINKS, secrets.public_link),
        **dict.fromkeys(_WORDS, secrets.masked),
        "html": lambda markup: secrets.masked(_ATTRIBUTE.sub(attribute, markup)),
        "match_key": lambda key: f"content {_public_id(key, secrets)}",
        "external_id": lambda name: _public_id(name, secrets),
    }
    return {
        name: clean(row[name])
        for name, clean in cleaners.items()
        if row.get(name) and secrets.occur_in(row[name])
    }


def _public_id(name: str, secrets: Secrets) -> str:
    return blake2b(name.encode(), digest_size=8).hexdigest() if secrets.occur_in(name) else name


def _rows(table: sa.Table, condition: sa.ColumnElement[bool]) -> list[dict]:
    return [dict(row) for row in op.get_bind().execute(table.select().where(condition)).mappings()]


def _write(table: sa.Table, values: dict, **key: object) -> None:
    if values:
        op.execute(table.update().filter_by(**key).values(values))
