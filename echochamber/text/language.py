"""The language of a text."""

import pycld2

_SAMPLE_CHARACTERS = 400


def detect_language(text: str) -> str | None:
    """A code such as `en`, or None for a text that is too short to tell."""
    sample = text[:_SAMPLE_CHARACTERS].replace("\n", " ")
    if not sample.isprintable():
        # CLD2 refuses control characters and unassigned code points.
        sample = "".join(character if character.isprintable() else " " for character in sample)
    reliable, _, guesses = pycld2.detect(sample, isPlainText=True)
    code = guesses[0][1].partition("-")[0]
    return code if reliable and code not in ("un", "xx") else None


def language_name(code: str) -> str:
    names = {known: name for name, known in pycld2.LANGUAGES}
    return names.get(code, code).replace("_", " ").title()
