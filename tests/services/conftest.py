import pytest

from echochamber.services.lenses import fitting
from tests.helpers import add, posts


@pytest.fixture
def ids(library):
    """Eight posts on each of four topics, under a fitted lens."""
    found = add(library, posts())
    fitting.ensure_a_lens(library)
    return found
