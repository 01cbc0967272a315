"""Whether a panel can judge a text at all."""

from echochamber.text.language import detect_language, language_name
from echochamber.text.lexicon import english_words


def why_cant_tell(text: str, fewest_words: int, subject: str = "The text") -> str | None:
    """A sentence for the reader, or None if `text` is English and long enough."""
    # Blanked quotes would otherwise fill the sample that the language is told from.
    language = detect_language(" ".join(text.split()))
    if language not in (None, "en"):
        return f"{subject} seems to be in {language_name(language)}, and only English is judged."
    if len(english_words(text)) < fewest_words:
        return f"{subject} is too short to judge."
    return None
