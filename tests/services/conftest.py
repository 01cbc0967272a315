import pytest

from echochamber.services.ingest import importing
from echochamber.services.lenses import fitting
from tests.helpers import add, posts, write_lines


@pytest.fixture
def ids(library):
    """Eight posts on each of four topics, under a fitted lens."""
    found = add(library, posts())
    fitting.ensure_a_lens(library)
    return found


@pytest.fixture
def load(library, tmp_path):
    def load(name, *records):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        return importing.import_file(library, write_lines(tmp_path / name, records), {})

    return load
