import numpy as np
import pytest

from echochamber.panels.bundle import Bundle, shipped
from echochamber.store import state


@pytest.mark.parametrize("name", ["stance", "thread"])
def test_weights_for_the_word_feature_model_stay_stored_and_are_not_used(library, name):
    old = Bundle({"weights": np.ones(3)}, {"kind": name}).to_bytes()
    with library.database.write() as connection:
        state.set_blob(connection, f"weights/{name}", old)
    assert library.weights.get()[name] is shipped(name)
    library.weights.save(name, Bundle({}, {"kind": "new"}))
    assert library.weights.get()[name].facts == {"kind": "new"}
    library.weights.reset(name)
    with library.database.read() as connection:
        assert state.blob(connection, f"weights/{name}") == old
