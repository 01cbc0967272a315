"""Where files are. Top-level folders lie in the package in a wheel, and beside it in a checkout."""

from importlib.util import find_spec
from pathlib import Path

_PACKAGE = Path(__file__).parent
IS_CHECKOUT = not (_PACKAGE / "templates").is_dir()
ROOT = _PACKAGE.parent if IS_CHECKOUT else _PACKAGE


def plotly_script() -> Path:
    """Found without importing Plotly, which is slow and which Python has no other use for."""
    package = find_spec("plotly")
    return Path(str(package and package.origin)).parent / "package_data" / "plotly.min.js"
