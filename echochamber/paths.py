"""Where the top-level folders are: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
IS_CHECKOUT = not (_PACKAGE / "templates").is_dir()
ROOT = _PACKAGE.parent if IS_CHECKOUT else _PACKAGE
