"""Which texts the leaning model may speak about: American politics, and nothing else."""

import numpy as np

from echochamber.text.counts import WordCounts

_AMERICAN = """
aclu bernie biden boehner capitol cdc cia clinton congress congressional
congressman congresswoman cruz daca democrat democratic democrats dems dhs dnc doj epa fbi federal
gop hillary irs kavanaugh mccain mcconnell medicaid medicare mueller nra nsa obama obamacare pelosi
pence pentagon reagan republican republicans rnc romney rubio sanders schumer scotus senate
senator senators trump
"""
_PERHAPS_AMERICAN = "america american americans bush rep sen washington"
_POLITICAL = """
abortion activists administration amendment asylum attorney ballot bipartisan border campaign
candidate candidates capitalism caucus committee conservative conservatives constitution
constitutional court deficit democracy deportation diplomatic discrimination election elections
electoral governor gov government ideology immigrants immigration impeachment inequality justices
lawmakers lawsuit leftist legislation legislative legislature liberal liberals lobbyists mayor
nominee officials partisan policies policy political politicians politics poll polls president
presidential presidency progressive progressives protest protesters protests racial racism reform
regulation regulations rights sanctions secretary shutdown socialism socialist supreme tariffs tax
taxes taxpayers terrorism unconstitutional unemployment vote voter voters votes voting welfare
"""
_WEIGHTS = (
    dict.fromkeys(_AMERICAN.split(), 2)
    | dict.fromkeys(_PERHAPS_AMERICAN.split(), 0)
    | dict.fromkeys(_POLITICAL.split(), 1)
)
_COLUMNS = {word: column for column, word in enumerate(_WEIGHTS)}
_EVIDENCE = np.array(list(_WEIGHTS.values()))
_POINTS_TO_AMERICA = ~np.isin(list(_WEIGHTS), _POLITICAL.split())

_LEAST_EVIDENCE = 3
_SMALLEST_SHARE = 0.012


def about_american_politics(counts: WordCounts) -> np.ndarray:
    """True for texts that use several political words, often enough, one of them American.

    A word list carries over to kinds of text that a trained gate would never have seen.
    """
    terms = counts.over(_COLUMNS)
    return (
        ((terms > 0) @ _EVIDENCE >= _LEAST_EVIDENCE)
        & (terms.sum(axis=1) >= _SMALLEST_SHARE * counts.matrix.sum(axis=1))
        & (terms @ _POINTS_TO_AMERICA > 0)
    )
