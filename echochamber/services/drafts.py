"""Deriving from records all that is stored beside them. It needs no lock, so it comes first."""

import hashlib
from collections.abc import Sequence

import orjson

from echochamber.lens.corpus import Corpus
from echochamber.services.corpora import counted_text
from echochamber.services.library import Library
from echochamber.sources.identity import canonical_url
from echochamber.sources.records import PostRecord
from echochamber.store.post_writes import Draft
from echochamber.store.words import pack
from echochamber.text.language import detect_language


def draft(library: Library, records: Sequence[PostRecord]) -> list[Draft]:
    texts = list(map(counted_text, records))
    corpus = Corpus.from_texts(texts)
    word_ids = library.vocabulary.ensure_ids(library.database, corpus.counts.words)
    return [
        _draft(record, text, counts, lines.tobytes())
        for record, text, counts, lines in zip(
            records, texts, pack(corpus, word_ids), corpus.lines, strict=True
        )
    ]


def url_key(url: str) -> str:
    key = canonical_url(url)
    # PostgreSQL refuses to index long values.
    return f"url {key}" if len(key) < 500 else f"url /{_digest(key.encode())}"


def _draft(record: PostRecord, text: str, counts: bytes, lines: bytes) -> Draft:
    text_digest = _digest(record.text.encode()) if record.text else ""
    if record.url:
        match_key = url_key(record.url)
    else:
        content = [record.external_id, record.outlet, record.title, text_digest, record.image_url]
        if record.external_id is None:
            # Without an id, only these tell two people's identical words apart.
            content += [record.author, str(record.published_at or "")]
        match_key = f"content {_digest(orjson.dumps(content))}"
    fingerprint = _digest(orjson.dumps(record))
    return Draft(record, match_key, text_digest, fingerprint, detect_language(text), counts, lines)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
