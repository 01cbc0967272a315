import math
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from echochamber.errors import InputError
from echochamber.lens.custom import WordAxis


@pytest.mark.parametrize(
    ("typed", "weights"),
    [
        ("trump:1 obama:1", {"trump": 1, "obama": 1}),
        (" Trump : 2, obama:−0.5 ", {"trump": 2, "obama": -0.5}),
        ("cats dogs:-1", {"cats": 1, "dogs": -1}),
    ],
)
def test_typed_axes(typed, weights):
    assert WordAxis.parse(typed).weights == weights


@pytest.mark.parametrize("typed", ["", "cat:lots", "cat:nan", "cat:inf", "cat:0", ":1", "cat:1,5"])
def test_bad_axes_are_refused(typed):
    with pytest.raises(InputError):
        WordAxis.parse(typed)


@given(st.text("ab:1.-e, é;"))
def test_any_text_gives_finite_weights_or_a_clear_error(typed):
    with suppress(InputError):
        assert all(map(math.isfinite, WordAxis.parse(typed).weights.values()))
