import json

import pytest

from echochamber.panels.stance import BundledStance

SUBJECTS = ("zoos", "tariffs", "homework", "fireworks", "lotteries", "drones", "bridges", "pianos")
PRO = ("{} are wonderful and help us", "{} bring joy, wonderful stuff", "We love wonderful {}")
CON = ("{} are dreadful and hurt us", "{} bring misery, dreadful stuff", "We loathe dreadful {}")


@pytest.fixture(scope="session")
def bundled():
    return BundledStance()


@pytest.fixture(scope="session")
def argument_file(tmp_path_factory):
    rows = [
        {"question": f"We should keep {subject}", "text": text.format(subject), "side": side}
        for subject in SUBJECTS
        for side, texts in (("pro", PRO), ("con", CON))
        for text in texts
    ]
    path = tmp_path_factory.mktemp("stance") / "arguments.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)))
    return path
