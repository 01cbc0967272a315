"""Why a post is on a shelf, in words."""

from collections.abc import Iterable

from echochamber.ranking.bridge import Bridge
from echochamber.ranking.sides import POLITICAL_WINGS, Side
from echochamber.text.phrasing import in_a_sentence, name_words, shorten

_LONGEST_TITLE = 70
_CLEARLY = 0.1


def start_reason(keywords: Iterable[str]) -> str:
    subject = in_a_sentence(name_words(keywords))
    return f"A place to start, about {subject}." if subject else "A place to start."


def far_reason(keywords: Iterable[str], usual: str) -> str:
    subject = in_a_sentence(name_words(keywords))
    if not subject:
        return f"It shares no words with your reading, which centres on {in_a_sentence(usual)}."
    return f"About {subject}; your reading centres on {in_a_sentence(usual)}."


def bridge_reason(
    bridge: Bridge,
    read_title: str,
    shared_words: Iterable[str],
    side: Side,
    wing_names: tuple[str, ...],
    *,
    outlets: tuple[str | None, str | None],
) -> str:
    """`outlets` are those of the post that was read and of the pick."""
    if not bridge.adds_something:
        return "It adds nothing new on the topics that you have read."
    shared = in_a_sentence(name_words(shared_words))
    topic = f"Like “{shorten(read_title, _LONGEST_TITLE)}”, it covers {shared}."
    new_outlet = None if outlets[0] == outlets[1] else outlets[1]
    return f"{topic} {_voice(bridge, side, wing_names, new_outlet)}"


def _voice(bridge: Bridge, side: Side, names: tuple[str, ...], new_outlet: str | None) -> str:
    if side.value is None:
        source = f"from another outlet, {new_outlet}" if new_outlet else "in other words"
        return f"Its side is unknown: this is the same topic {source}."
    stands = f"It {'probably ' * (side.basis == 'estimated')}comes from {_place(names, side.wing)}"
    reading = "your reading on this" if bridge.heard_on_topic else "your reading overall"
    if bridge.heard is None:
        return f"{stands}; the sides of what you read are unknown."
    if abs(bridge.heard) < _CLEARLY:
        return f"{stands}; {reading} has no clear side."
    heard = 0 if bridge.heard < 0 else 2
    if heard == side.wing:
        return f"{stands}, like {reading}: little else is on this topic."
    return f"{stands}; {reading} leans to {_place(names, heard)}."


def _place(names: tuple[str, ...], wing: int) -> str:
    if names == POLITICAL_WINGS:
        return f"the {names[wing]}"
    return "the middle of your divide" if wing == 1 else f"the “{names[wing]}” side"
