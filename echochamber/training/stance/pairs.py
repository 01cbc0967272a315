"""Pairs of arguments on one question, as many on the same side as on opposite sides."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from echochamber.training.stance.arguments import Argument


def balanced_pairs(arguments: Sequence[Argument]) -> list[tuple[Argument, Argument]]:
    """Each argument with an ally and then an opponent, so any even number of them is balanced."""
    random = Random(0)
    sides: defaultdict[tuple[str, bool | None], list[Argument]] = defaultdict(list)
    for argument in arguments:
        sides[argument.case.question, argument.pro].append(argument)
    pairs = []
    for argument in random.sample(arguments, len(arguments)):
        allies = [a for a in sides[argument.case.question, argument.pro] if a is not argument]
        opponents = sides[argument.case.question, not argument.pro]
        if allies and opponents:
            pairs += [(argument, random.choice(allies)), (argument, random.choice(opponents))]
    return pairs
