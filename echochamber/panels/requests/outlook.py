"""How a request for help is likely to fare."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any, Self

import numpy as np

from echochamber.panels.bundle import Bundle, shipped
from echochamber.panels.cues import Cue
from echochamber.panels.evaluation import as_percentage, stored_figure
from echochamber.panels.legibility import other_language, why_cant_tell
from echochamber.panels.requests.advice import LENGTH_ADVICE, explain
from echochamber.panels.requests.features import RequestText, View, all_columns
from echochamber.panels.requests.model import RECEPTIONS, RequestModel
from echochamber.panels.requests.requester import read_facts

_FEWEST_WORDS = 6
_PERIOD_MARGIN = timedelta(days=30).total_seconds()


@dataclass(frozen=True)
class Reception:
    """The share of upvotes to expect, if the request draws enough votes to tell."""

    label: str
    """The likeliest of the three classes."""
    three_classes: dict[str, float]
    four_classes: dict[str, float]

    @classmethod
    def of(cls, probabilities: Mapping[int, Any]) -> Self:
        three, four = (
            dict(zip(labels, map(float, probabilities[size]), strict=True))
            for size, labels in RECEPTIONS.items()
        )
        return cls(max(three, key=three.__getitem__), three, four)


@dataclass(frozen=True)
class RequestOutlook:
    success: float
    reception: Reception
    cues: list[Cue]
    """Strongest first."""
    advice: list[str]
    """What the request lacks, most helpful first."""
    base_rate: float
    judged_from: str
    """Such as `text alone` or `text and requester`."""
    accuracy_note: str
    cant_tell: str | None = None


def judge_request(
    title: str,
    text: str,
    created_at: datetime | None = None,
    requester: Mapping[str, Any] | None = None,
    bundle: Bundle | None = None,
) -> RequestOutlook:
    """`requester` holds any of the `*_at_request` fields, and its other fields are ignored.

    A date outside the training period is ignored too: it says nothing about that community's mood.
    """
    bundle = bundle or shipped("request")
    model = RequestModel.from_bundle(bundle)
    facts = read_facts({} if requester is None else requester)
    timestamp = _usable_timestamp(created_at, model.period)
    view = View.of(dated=timestamp is not None, personal=not np.isnan(facts).all())
    outlook = partial(
        RequestOutlook,
        base_rate=model.base_rate,
        judged_from=view.value,
        accuracy_note=_accuracy_note(bundle, view),
    )
    request = RequestText.read(title, text)
    if reason := why_cant_tell(f"{title}\n{request.body}", _FEWEST_WORDS):
        advice = [] if other_language(f"{title}\n{text}") else [LENGTH_ADVICE]
        usual = Reception.of(model.class_shares)
        return outlook(model.base_rate, usual, [], advice, cant_tell=reason)

    facts = model.population.complete(facts)
    columns = all_columns(request.measure(), timestamp or 0, model.period, facts)
    forecast = model.forecast(view, columns[None], model.wording(view, request.words))
    reception = Reception.of({size: rows[0] for size, rows in forecast.reception.items()})
    return outlook(float(forecast.success[0]), reception, *explain(model, view, request, columns))


def success_figure_name(view: View) -> str:
    return f"Success AUC, {view.value}"


def reception_figure_name(size: int, method: str) -> str:
    return f"Reception accuracy, {size} classes, {method}"


def _usable_timestamp(moment: datetime | None, period: tuple[float, float]) -> float | None:
    if moment is None:
        return None
    timestamp = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    first, last = period
    return timestamp if first - _PERIOD_MARGIN <= timestamp <= last + _PERIOD_MARGIN else None


def _accuracy_note(bundle: Bundle, view: View) -> str:
    success = stored_figure(bundle, success_figure_name(view))
    reception = stored_figure(bundle, reception_figure_name(3, view.value))
    return (
        f"Shown one request that was granted and one that was not, this picks the right one from "
        f"{view.value} {as_percentage(success)}, where a coin gets 50%. It names the reception "
        f"{as_percentage(reception)}, where a guess gets 33%. It learnt from requests for pizza, "
        "so take it as a rough guide for any other kind."
    )
