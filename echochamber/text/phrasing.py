"""Small pieces of English for labels and messages."""

from collections.abc import Iterable


def name_words(words: Iterable[str], count: int = 3) -> str:
    """The first few as a list, skipping other forms of a word: "gun, guns" wastes a place."""
    chosen: list[str] = []
    for word in words:
        if len(chosen) == count:
            break
        if not any(word.startswith(other[:5]) or other.startswith(word[:5]) for other in chosen):
            chosen.append(word)
    return ", ".join(chosen)


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def shorten(text: str, length: int) -> str:
    """At a space, if there is one near the end."""
    if len(text) <= length:
        return text
    space = text.rfind(" ", 3 * length // 4, length)
    return text[: space if space > 0 else length - 1].rstrip(" ,;:") + "…"
