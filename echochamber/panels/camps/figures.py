"""The names of the thread model's stored figures, and the note that quotes them."""

from echochamber.panels.bundle import Bundle
from echochamber.panels.evaluation import (
    as_percentage,
    stored_evaluation,
)

UNSEEN_TOPIC = "unseen topic"
SEEN_TOPIC = "within topic"
JOINT = "joint accuracy"
MAJORITY = "majority-class rate"
NO_QUESTION = "accuracy without the question, camps matched to sides"
UNTESTED = "These weights have not been tested on labelled threads with this stance model."


def authors_heading(model: str, scheme: str) -> str:
    return f"Authors, {model}, {scheme}"


def accuracy_note(bundle: Bundle, model: str, *, oriented: bool) -> str:
    figures = {figure.name: figure for figure in stored_evaluation(bundle).figures}
    for scheme in (UNSEEN_TOPIC, SEEN_TOPIC):
        heading = authors_heading(model, scheme)
        if right := figures.get(f"{heading}: {JOINT if oriented else NO_QUESTION}"):
            note = f"In debates it had not seen, it placed authors rightly {as_percentage(right)}."
            if oriented:
                majority = figures[f"{heading}: {MAJORITY}"].value
                note += f" Putting everyone on the commoner side scores {majority:.0%}."
            return note
    return UNTESTED
