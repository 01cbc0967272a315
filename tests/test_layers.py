"""Imports point down the list of layers, and the lower ones know nothing of the web or storage."""

import re
import subprocess
import sys

import pytest

from tests.helpers import ROOT

LAYERS = ["services", "store", "sources", "lens", "ranking", "panels", "text"]


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_nothing_above_it(layer):
    above = {"app", "web", "api", "cli", *LAYERS[: LAYERS.index(layer)]}
    source = "".join(path.read_text() for path in (ROOT / "echochamber" / layer).rglob("*.py"))
    assert not above & set(re.findall(r"(?:from|import) echochamber\.(\w+)", source))


@pytest.mark.parametrize(
    ("module", "heavy"),
    [("notebook", {"flask", "sqlalchemy", "torch"}), ("cli", {"flask", "sqlalchemy", "numpy"})],
)
def test_importing_loads_nothing_heavy(module, heavy):
    code = f"import sys, echochamber.{module}; print(*sys.modules)"
    assert not heavy & set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
