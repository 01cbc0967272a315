import runpy
from dataclasses import fields

import pytest

from echochamber.config import Settings, load_settings
from echochamber.errors import InputError
from tests.helpers import ROOT

EXAMPLE = ROOT / "config.example.py"


def test_the_example_lists_every_setting_at_its_default():
    listed = {name for name in runpy.run_path(str(EXAMPLE)) if name.isupper()}
    assert listed == {setting.name.upper() for setting in fields(Settings)}
    assert load_settings({"ECHOCHAMBER_CONFIG": str(EXAMPLE)}) == Settings()


def test_the_environment_overrides_the_file_and_digits_stay_text(tmp_path):
    (tmp_path / "config.py").write_text("IMGUR_CLIENT_ID = 'abc'\nREFRESH_MINUTES = 5")
    settings = load_settings(
        {"ECHOCHAMBER_CONFIG": str(tmp_path / "config.py"), "ECHOCHAMBER_IMGUR_CLIENT_ID": "012e3"}
    )
    assert (settings.imgur_client_id, settings.refresh_minutes) == ("012e3", 5)


def test_a_bad_value_is_named():
    with pytest.raises(InputError, match="REFRESH_MINUTES must be a whole number"):
        load_settings({"ECHOCHAMBER_REFRESH_MINUTES": "soon"})
