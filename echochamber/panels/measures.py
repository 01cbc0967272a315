"""The measured figures that a model's weights carry, and how the panels quote them."""

from echochamber.panels.bundle import Bundle
from echochamber.panels.evaluation import Evaluation, Figure


def stored_evaluation(bundle: Bundle) -> Evaluation:
    stored = bundle.facts["evaluation"]
    return Evaluation(stored["method"], [Figure(**f) for f in stored["figures"]], stored["lists"])


def stored_figure(bundle: Bundle, name: str) -> Figure:
    return next(figure for figure in stored_evaluation(bundle).figures if figure.name == name)


def as_percentage(figure: Figure) -> str:
    """Such as `67% of the time (likely 64% to 70%)`."""
    return f"{figure.value:.0%} of the time (likely {figure.low:.0%} to {figure.high:.0%})"
