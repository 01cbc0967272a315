"""A trained model as one `.npz` file: named arrays, and JSON for everything else."""

import io
import json
import zipfile
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np

from echochamber.errors import ModelError

WEIGHTS_FOLDER = Path(__file__).parent / "weights"
GRAPH = "graph"


@dataclass(frozen=True, eq=False)
class Bundle:
    arrays: dict[str, np.ndarray]
    facts: dict[str, Any] = field(default_factory=dict)
    """Vocabularies, thresholds and, under `evaluation`, what was measured on held-out data."""
    file: Path | None = None
    """Of shipped weights. A network's graph is large and needed once, so it stays there."""

    def graph(self) -> bytes:
        if self.file is None:
            return self.arrays[GRAPH].tobytes()
        with np.load(self.file) as stored:
            return bytes(stored[GRAPH])

    def to_bytes(self, *, compress: bool = True) -> bytes:
        """The same bundle always gives the same bytes."""
        facts = np.frombuffer(json.dumps(self.facts, sort_keys=True).encode(), np.uint8)
        arrays: dict[str, Any] = {"facts": facts, **self.arrays}
        buffer = io.BytesIO()
        (np.savez_compressed if compress else np.savez)(buffer, **arrays)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        try:
            arrays = dict(np.load(io.BytesIO(data), allow_pickle=False))
            facts = json.loads(arrays.pop("facts").tobytes())
        except (KeyError, ValueError, EOFError, zipfile.BadZipFile) as error:
            raise ModelError(f"These weights are damaged: {error}") from error
        return cls(arrays, facts)


@cache
def shipped(name: str) -> Bundle:
    file = WEIGHTS_FOLDER / f"{name}.npz"
    with np.load(file) as stored:
        arrays = {key: stored[key] for key in stored if key != GRAPH}
    facts = json.loads(arrays.pop("facts").tobytes())
    return Bundle(arrays, facts, file)
