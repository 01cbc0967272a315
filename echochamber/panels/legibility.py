"""Whether a panel can judge a text at all."""

from echochamber.text.language import detect_language, language_name
from echochamber.text.lexicon import english_words


def other_language(text: str) -> str | None:
    """Its name, if the text is surely not in English."""
    # Blanked quotes would otherwise fill the sample that the language is told from.
    language = detect_language(" ".join(text.split()))
    return language_name(language) if language and language != "en" else None


def why_cant_tell(text: str, fewest_words: int, subject: str = "The text") -> str | None:
    """A sentence for the reader, or None if `text` is English and long enough."""
    if language := other_language(text):
        return f"{subject} seems to be in {language}, and only English is judged."
    if len(english_words(text)) < fewest_words:
        return f"{subject} is too short to judge."
    return None
