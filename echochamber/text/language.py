"""The language of a text."""

import pycld2

from echochamber.errors import InputError

_SAMPLE_CHARACTERS = 300
_FEWEST_PLAIN_WORDS = 6
_CODES = {name.upper(): code for name, code in pycld2.LANGUAGES if not code.startswith("xx")}
_NAMES = {code: name for name, code in _CODES.items()}


def detect_language(text: str) -> str | None:
    """A code such as `en`, or None for a text that is too short to tell."""
    sample = text[:_SAMPLE_CHARACTERS].replace("\n", " ")
    if not sample.isprintable():
        # CLD2 refuses control characters and unassigned code points.
        sample = "".join(character if character.isprintable() else " " for character in sample)
    reliable, _, guesses = pycld2.detect(sample, isPlainText=True)
    code = guesses[0][1].partition("-")[0]
    # A wrong guess hides a post. CLD2 often takes English for Scots, and names for anything.
    if code == "sco":
        return "en"
    if code != "en" and sample.isascii() and len(sample.split()) < _FEWEST_PLAIN_WORDS:
        return None
    return code if reliable and code not in ("un", "xx") else None


def language_name(code: str) -> str:
    return _NAMES.get(code, code).replace("_", " ").title()


def language_code(typed: str) -> str:
    """The code for what someone typed, such as `EN`, `en-GB` or `English`."""
    code = _CODES.get(typed.strip().upper(), typed.strip().lower()).partition("-")[0]
    if code not in _NAMES:
        raise InputError(f"“{typed}” is not a language. Use a code such as en or de.")
    return code
