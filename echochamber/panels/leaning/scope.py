"""Which texts the leaning model may speak about: American politics, and nothing else."""

import numpy as np

from echochamber.text.counts import WordCounts

_AMERICAN_POLITICS = """
aclu bernie biden boehner capitol cdc cia clinton congressional congressman congresswoman cuomo
daca desantis dhs dnc doj fauci fbi filibuster gop hillary irs kamala kavanaugh maga mccain
mcconnell medicaid mueller newsom nra nsa obama obamacare ocasio pelosi pence pentagon reagan
republicans rnc romney rubio schumer scotus trump
"""
_MOSTLY_AMERICAN_POLITICS = "cruz democrat democrats dems gov rep republican sanders sen vance"
_AMERICAN_PLACES = """
alabama alaska america american americans arizona arkansas california carolina chicago colorado
connecticut dakota delaware florida hawaii idaho illinois indiana iowa kansas kentucky louisiana
maine maryland massachusetts michigan minneapolis minnesota mississippi missouri montana nebraska
nevada ohio oklahoma oregon pennsylvania tennessee texas u utah vermont virginia washington
wisconsin wyoming
"""
"""The "u" is what is left of "U.S."."""
_SHARED_INSTITUTIONS = """
congress democratic epa federal governor medicare senate senator senators supreme
"""
_POLITICAL = """
abortion activists administration amendment asylum attorney ballot bipartisan border campaign
candidate candidates capitalism caucus committee conservative conservatives constitution
constitutional court deficit democracy deportation diplomatic discrimination election elections
electoral government ideology immigrants immigration impeachment inequality justices
lawmakers lawsuit leftist legislation legislative legislature liberal liberals lobbyists mayor
nominee officials partisan policies policy political politicians politics poll polls president
presidential presidency progressive progressives protest protesters protests racial racism reform
regulation regulations rights sanctions secretary shutdown socialism socialist tariffs tax
taxes taxpayers terrorism unconstitutional unemployment vote voter voters votes voting welfare
"""
_FOREIGN = """
aap abuja afd africa albanese alberta anc argentina australia australian australians belfast
berlin bjp bolsonaro brazil brazilian brexit britain british britons brussels bundestag canada
canadian canadians canberra cdu centre chancellor commons crore csu dail defence delhi downing
dublin duterte dáil england farage fdp fein france french féin gandhi german germans germany
holyrood india indian ireland irish italian italy japan japanese kenya kenyan labour lakh lib lok
london lula macron malaysia manila marcos melbourne merkel merz mexican milei minister ministers
mla mlas modi mp mps nairobi ndp nhs nigeria nigerian nsw ontario ottawa pakistan parliament
parliamentary philippine philippines poilievre poland polish premier programme province provinces
provincial quebec queensland sabha scholz scotland scottish seoul sinn snp spain spd starmer
stormont sunak sweden sydney taiwan taoiseach tinubu tories tory trudeau uk wales westminster
zealand
"""
_KINDS = (
    _AMERICAN_POLITICS,
    _MOSTLY_AMERICAN_POLITICS,
    _AMERICAN_PLACES,
    _SHARED_INSTITUTIONS,
    _POLITICAL,
    _FOREIGN,
)
_KIND_OF = {word: kind for kind, words in enumerate(_KINDS) for word in words.split()}
_COLUMNS = {word: column for column, word in enumerate(_KIND_OF)}
_IS_OF_KIND = np.eye(len(_KINDS), dtype=np.float32)[list(_KIND_OF.values())]

_LEAST_POLITICAL = 3
_SMALLEST_SHARE = 0.012
_FOREIGN_WEIGHT = 2.5


def about_american_politics(counts: WordCounts) -> np.ndarray:
    """True for texts with several political words, often enough, and more American than foreign.

    A word list carries over to kinds of text that a trained gate would never have seen.
    """
    terms = counts.over(_COLUMNS)
    named, mostly, places, shared, political, foreign = (terms @ _IS_OF_KIND).T
    # Other countries have Democrats, and others have senates, so it takes both to place a text.
    american = 2 * named + places + (mostly + shared.clip(max=1)) / 2
    return (
        (terms.sign() @ (_IS_OF_KIND @ [2, 2, 0, 2, 1, 0]) >= _LEAST_POLITICAL)
        & (named + mostly + shared + political >= _SMALLEST_SHARE * counts.matrix.sum(axis=1))
        & (american >= 1 + _FOREIGN_WEIGHT * foreign)
    )
