"""A third of the pretrained vocabulary, which is most of the model's size."""

import base64
import json
from collections import Counter
from collections.abc import Iterable
from typing import Any

from sentencepiece import sentencepiece_model_pb2

_COMMONEST = 36_000
_MOST_FROM_THE_DATA = 8_000
_END_OF_LATIN = "\u0250"
_UNKNOWN = 3
_FIRST_WORD = 260


def cut_vocabulary(full: Any, texts: Iterable[str]) -> tuple[bytes, list[int]]:
    """A SentencePiece model, and each piece's old id. Latin letters stay, to spell any word."""
    settings = json.loads(full.to_str())
    pieces = settings["model"]["vocab"]
    used = Counter(i for text in texts for i in full.encode(text).ids if i >= _COMMONEST)
    kept = sorted(
        {i for i, (piece, _) in enumerate(pieces) if i < _COMMONEST or _is_letter(piece)}
        | {i for i, _ in used.most_common(_MOST_FROM_THE_DATA)}
    )
    formats: Any = sentencepiece_model_pb2
    model, kinds = formats.ModelProto(), formats.ModelProto.SentencePiece
    for i in kept:
        # No text is ever read as a control piece, even one that spells out "[SEP]".
        kind = (
            kinds.UNKNOWN if i == _UNKNOWN else kinds.CONTROL if i < _FIRST_WORD else kinds.NORMAL
        )
        model.pieces.add(piece=pieces[i][0], score=pieces[i][1], type=kind)
    model.normalizer_spec.precompiled_charsmap = _character_map(settings["normalizer"])
    return model.SerializeToString(), kept


def _is_letter(piece: str) -> bool:
    return len(piece) == 1 and piece < _END_OF_LATIN


def _character_map(normalizer: dict[str, Any]) -> bytes:
    steps = normalizer["normalizers"]
    return base64.b64decode("".join(step.get("precompiled_charsmap", "") for step in steps))
