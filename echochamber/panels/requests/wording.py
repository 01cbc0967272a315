"""Word lists for the stories that requests tell and the manners they show."""

import re

from echochamber.panels.negation import denial_start
from echochamber.text.lexicon import Lexicon

WORDING = Lexicon(
    {
        "money": """
            account afford bank bill bills broke budget cash cents debt deposit dollar dollars
            expenses food_stamps funds loan money overdraft overdrawn paid pay pay_check paycheck
            paychecks payday payment poor rent savings
        """,
        "job": """
            boss employed employer employment fired hired interview interviews job jobless jobs
            laid_off shift shifts unemployed unemployment wage wages work worked working
        """,
        "family": """
            babies baby child children dad daughter daughters family father fiance fiancee husband
            kid kids mom mother mum parent parents pregnant son sons toddler wife
        """,
        "study": """
            campus class classes college dorm exam exams finals homework midterms school semester
            student students study studying tuition university
        """,
        "craving": """
            beer bored buddies celebrate celebrating crave craving cravings drinking drunk friend
            friends game hangover hungover movie munchies party stoned
        """,
        "hardship": """
            accident broke_down died disability doctor emergency empty evicted funeral homeless
            hospital injured medical medication passed_away ran_out rough sick stolen struggling
            surgery tight tough unexpected
        """,
        "gratitude": """
            appreciate appreciated appreciation appreciative bless cheers grateful gratitude
            greatful thank thank_you thankful thanks thanks_in_advance thanx thx
        """,
        "reciprocity": """
            give_back in_exchange in_return pass_it_on pay_back pay_forward pay_it_back
            pay_it_forward pay_it_foward pay_this_forward pay_you_back paying_it_forward
            pizza_it_forward reciprocate repay return_the_favor return_the_favour
            return_the_kindness do_the_same_for help_someone_else paid_forward pay_that_forward
            pay_the_favor pay_the_favour pay_them_back paying_it_back paying_you_back
            returning_the_favor returning_the_favour
        """,
        "proof": """
            photo photos pic pics picture pictures proof prove screenshot verification verify
        """,
        "end_in_sight": """
            friday get_paid monday next_month next_week payday thursday til till tomorrow tuesday
            until wednesday saturday sunday end_of_the_month end_of_the_week few_days few_weeks
            get_better improve in_a_month in_a_week in_two_weeks next_year soon this_weekend
        """,
    }
)

# To deny any other word of these lists, as in "no money" or "not until Friday", tells the story.
_TOLD_BY_DENIAL = frozenset(("money", "job", "end_in_sight"))
_TROUBLES = frozenset(
    ("broke", "poor", "debt", "overdrawn", "fired", "jobless", "laid off", "unemployed")
)
_CONTEXT = 120
_STOPS = re.compile(r"[.!]*")


def blank_denials(text: str) -> str:
    """Without what is denied, so that "I will not pay it forward" earns nothing. Offsets stay."""
    deniable = sorted(
        (start, end)
        for name, spans in WORDING.locate(text).items()
        for start, end in spans
        if name not in _TOLD_BY_DENIAL or text[start:end].lower() in _TROUBLES
    )
    # A denial reaches past what it has denied already: "not a student or a parent".
    remaining, kept = list(text), list(text)
    for start, end in deniable:
        first = max(0, start - _CONTEXT)
        nearby = "".join(remaining[first : end + _CONTEXT])
        if (begins := denial_start(nearby, start - first, end - first)) is not None:
            stop = next(_STOPS.finditer(text, end)).end()
            remaining[start:end] = " " * (end - start)
            kept[first + begins : stop] = " " * (stop - first - begins)
    return "".join(kept)
