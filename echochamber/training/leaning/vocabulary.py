"""Model-written word lists that steer training towards viewpoint and away from mastheads."""

_LEFT_FRAMING = """
aca affordable baseless billionaires climate conservative conservatives conspiracy corporate
corporations denial deniers equity extremist falsely gop inequality latino lgbt lgbtq lies
marginalized misogyny nationalist organizers progressive racism racist reproductive sexist
suppression supremacist supremacy systemic trans undocumented vulnerable wealthy xenophobic
"""
_RIGHT_FRAMING = """
abortionist alien aliens amnesty bias blasted bureaucracy bureaucrats coercion democrat dems elites
entitlement entitlements faith freedom god hoax homosexual illegal illegals infanticide islamic
islamist jihadist left leftist leftists leftwing liberal liberals liberty mainstream mandates
marxist mob obamacare patriots radical regime rioters slammed socialism socialist taxpayer
taxpayers unborn woke
"""
FRAMING = dict.fromkeys(_LEFT_FRAMING.split(), -1) | dict.fromkeys(_RIGHT_FRAMING.split(), 1)
"""Words that one side uses for things, or for the other side. A few large outlets are too few
to learn them from, so the weights start from them."""

_PAGE_FURNITURE = """
abc ad ads advertisement advertisements afp ap associated below caller caption cbs chronicle click
cnn content continue contributed copyright daily editing editor email enlarge epoch et examiner
file follow form fox getty guardian highlights hill image images inbox inc journal link links
loading nbc newsletter newsletters nyt original photo photos post print published read reading
related reporting reserved rights share sign stories story subscribe subscription times toggle
transcript twitter updated urgent usa video videos watch watched www â
"""
PAGE_FURNITURE = frozenset(_PAGE_FURNITURE.split())
