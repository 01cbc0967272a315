"""The panels, on pasted text."""

from typing import Any

from flask import Blueprint, render_template, request

from echochamber.errors import InputError
from echochamber.http import limits
from echochamber.http.access import library
from echochamber.panels.requests import is_request
from echochamber.panels.stance import common_questions, question_for
from echochamber.schemas.analysis import PastedText
from echochamber.schemas.checking import checked
from echochamber.services.analysis import text_panels

pages = Blueprint("analyze", __name__)


@pages.route("/analyze", methods=["GET", "POST"])
def analyze() -> str:
    comparing, results = "compare" in request.args, {}
    if request.method == "POST":
        limits.count_analysis()
        try:
            pasted = checked(PastedText(), request.form)
            results = _compare(**pasted) if comparing else _judge(**pasted)
        except InputError as error:
            results = {"complaint": str(error)}
    return render_template(
        "analyze.html", comparing=comparing, questions=common_questions(), **results
    )


def _judge(question: str, title: str, text: str, **_: str) -> dict[str, Any]:
    if not question.strip() and (suggested := question_for(title, text)):
        question = suggested.question
    whole = f"{title}\n\n{text}".strip()
    return {
        "question": question,
        "stance": text_panels.stance(library(), question, whole) if question.strip() else None,
        "stance_note": text_panels.stance_note(library()),
        "malleability": text_panels.malleability(library(), text, title),
        "outlook": text_panels.request(library(), text, title) if is_request(title, text) else None,
    }


def _compare(question: str, title: str, text: str, a: str, b: str) -> dict[str, Any]:
    return {
        "same_side": text_panels.same_side(library(), a, b, question.strip()),
        "stance_note": text_panels.stance_note(library()),
        "comparison": text_panels.compare_replies(library(), a, b, title, text),
    }
