"""Word lists for the ways people state a view and argue against one."""

from echochamber.panels.cues import Span
from echochamber.panels.negation import denial_start
from echochamber.text.lexicon import Lexicon

WORDING = Lexicon(
    {
        "i": "i i'd i'll i'm i've im ive me mine my myself",
        "we": "let's lets our ours ourselves us we we'd we'll we're we've weve",
        "you": "you you'd you'll you're you've your youre yours yourself",
        "hedges": """
            apparently appear appears arguably could fairly generally guess i_feel i_suppose
            i_suspect in_my_experience in_my_opinion kind_of largely likely mainly may maybe might
            mostly not_necessarily not_sure often partly perhaps possible possibly presumably
            probably rather relatively roughly seem seemed seems sometimes somewhat sort_of tend
            tends typically unclear unlikely unsure usually
        """,
        "absolutes": """
            absolutely all always anybody anyone anything certain certainly clearly completely
            definitely entirely ever every everybody everyone everything impossible must never
            no_one no_reason no_way nobody none nothing obvious obviously totally undeniable
            undeniably utterly whatsoever without_a_doubt
        """,
        "invitations": """
            am_i_missing am_i_wrong convince_me curious help help_me i'd_like i'd_love i'm_missing
            i'm_wrong i_am_wrong i_could_be i_may_be i_might_be i_want_to i_would_like
            i_would_love open_to please willing_to
        """,
        "concessions": """
            admit admittedly although granted i_agree i_know i_realise i_realize i_recognize
            i_understand of_course that_said though to_be_fair you're_right you_are_right
        """,
        "examples": """
            consider e_g example examples for_instance imagine let's_say look_at such_as suppose
            think_about think_of
        """,
        "reasons": "as_a_result because hence means since so_that therefore thus which_is_why",
        "contrasts": "but however instead on_the_other_hand whereas while yet",
        "heated": """
            absurd asshole awful bullshit crap damn disgusting dumb evil fuck fucked fucking hate
            horrible idiot idiotic idiots ignorant insane ludicrous moron nonsense pathetic
            ridiculous shit shitty silly stupid terrible worst
        """,
        "definite": "the",
        "indefinite": "a an",
    }
)

_DENIABLE = frozenset(("absolutes", "invitations", "concessions", "heated", "examples", "reasons"))
# Without it, one hedge in a ten-word text would count as an extreme habit.
_PADDING_WORDS = 30


def locate_habits(text: str) -> dict[str, list[Span]]:
    """Each list's matches, less the denied ones: "not always" is no absolute."""
    return {
        name: [span for span in spans if name not in _DENIABLE or denial_start(text, *span) is None]
        for name, spans in WORDING.locate(text).items()
    }


def rates(words: list[str]) -> list[float]:
    """For each list, its matches per word."""
    counts = WORDING.count(words)
    return [counts[name] / (len(words) + _PADDING_WORDS) for name in WORDING.names]
