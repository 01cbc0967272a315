"""The names of the thread model's stored figures, and the note that quotes them."""

from echochamber.panels.bundle import Bundle
from echochamber.panels.evaluation import as_percentage, stored_evaluation

AUTHORS = "Authors"
JOINT = "joint accuracy"
MAJORITY = "majority-class rate"
BALANCED = "joint balanced accuracy"
NAMED_AUTHORS = "Authors in camps called pro and con"
LETTERED_AUTHORS = "Authors in camps called A and B, matched to sides"
RANDOM_AUTHORS = "Authors in random camps, matched to sides"


def accuracy_note(bundle: Bundle, *, oriented: bool) -> str:
    figures = {figure.name: figure for figure in stored_evaluation(bundle).figures}
    right = figures.get(f"{NAMED_AUTHORS if oriented else LETTERED_AUTHORS}: {BALANCED}")
    if right is None:
        return "These weights have not been tested on labelled threads of this kind."
    guessing = 0.5 if oriented else figures[f"{RANDOM_AUTHORS}: {BALANCED}"].value
    return (
        f"In forum debates that it had not seen, it put authors in the right camp "
        f"{as_percentage(right)}, counting both camps equally. Guessing scores {guessing:.0%}."
    )
