"""The names of the stance model's stored figures, and the notes that quote them."""

from collections.abc import Mapping

from echochamber.panels.evaluation import Figure, as_percentage

SIDE = "Side"
SAME_SIDE = {True: "Same side, with the question", False: "Same side, without the question"}

ACCURACY = "accuracy"
ANSWERED = "share answered"
ACCURACY_WHEN_ANSWERING = "accuracy where it answers"


def stance_note(figures: Mapping[str, Figure]) -> str:
    return _note(figures, SIDE, "named a side for {:.0%} of arguments")


def same_side_note(figures: Mapping[str, Figure], *, with_question: bool) -> str:
    told = "" if with_question else ", without being told the question"
    return _note(figures, SAME_SIDE[with_question], "gave an answer for {:.0%} of pairs" + told)


def _note(figures: Mapping[str, Figure], heading: str, answering: str) -> str:
    right = figures.get(f"{heading}: {ACCURACY_WHEN_ANSWERING}")
    if right is None:
        return "In testing, the model was never sure enough to give this answer."
    answered = answering.format(figures[f"{heading}: {ANSWERED}"].value)
    return (
        f"On debate questions that it had not seen, the model {answered}, and was then right "
        f"{as_percentage(right)}. Guessing scores 50%."
    )
