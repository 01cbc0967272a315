"""The phrases that only one camp uses for a story."""

import re

from echochamber.services.reader.viewpoint import Viewpoint
from echochamber.services.stories.telling import Story
from echochamber.store import posts
from echochamber.text.contrast import Group, contrast
from echochamber.text.phrases import Phrase, Wording
from echochamber.text.stopwords import FILLER_WORDS
from echochamber.text.tokens import tokenize

_PHRASES_A_CAMP = 5
_SAME_WORD_LETTERS = 5
_ABBREVIATION = re.compile(r"\b(?:[A-Z][.&]?){2,}")


def own_phrases(view: Viewpoint, story: Story) -> dict[int, list[str]]:
    """For each wing, what it says and the other never does, in the texts that are stored."""
    by_wing = {
        wing: [one.post for one in story.versions if one.side.wing == wing] for wing in (0, 2)
    }
    if not all(by_wing.values()):
        return {}
    said = posts.texts(view.connection, [post.id for post, _ in story.every_post])
    outlets = " ".join(post.outlet or "" for post, _ in story.every_post).lower().replace(" ", "")
    groups, wanted = [], []
    for wing, ours in by_wing.items():
        theirs = [post.id for post, side in story.every_post if side.wing == 2 - wing]
        wordings = view.wordings_at(view.catalog.present_rows([post.id for post in ours]).tolist())
        own = _theirs_alone(wordings, " ".join(map(said.__getitem__, theirs)), outlets)
        wanted.append({tuple(tokenize(phrase.key)) for phrase in own})
        groups.append(Group([said[post.id] for post in ours], [post.outlet for post in ours]))
    found = contrast(
        groups[0], groups[1], _PHRASES_A_CAMP, is_wanted=lambda words, group: words in wanted[group]
    )
    return {wing: [one.phrase for one in own] for wing, own in zip(by_wing, found, strict=True)}


def _theirs_alone(wordings: list[Wording], other_text: str, outlets: str) -> list[Phrase]:
    abbreviations = {
        re.sub(r"\W", "", found).lower() for found in _ABBREVIATION.findall(other_text)
    }
    other_text = other_text.lower()

    def is_unshared(phrase: Phrase) -> bool:
        # "Joe Biden" against "President Biden", or "tax cut" against "tax cuts", is no difference.
        # Nor is "FTC", since the other side may spell it out.
        has_own_word = [
            word.lower()[:_SAME_WORD_LETTERS] not in other_text and not word.isupper()
            for word in phrase.spelling.replace("-", " ").split()
            if word.lower() not in FILLER_WORDS
        ]
        is_stressed = sum(one.uses(phrase) + one.dwells_on(phrase) for one in wordings) > 1
        is_own = all(has_own_word) if phrase.is_name else any(has_own_word)
        is_own &= "".join(word[0] for word in phrase.words) not in abbreviations
        return is_stressed and is_own and phrase.key.replace(" ", "") not in outlets

    return [phrase for one in wordings for phrase in one.phrases if is_unshared(phrase)]
