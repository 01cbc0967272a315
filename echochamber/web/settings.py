"""A reader's preferences and data."""

from typing import Any

from flask import Blueprint, current_app, flash, jsonify, render_template, request, session, url_for
from itsdangerous import BadData, URLSafeTimedSerializer
from werkzeug import Response

from echochamber.errors import InputError, NotFoundError
from echochamber.http.access import adopt, current_reader, library
from echochamber.http.forms import uploaded
from echochamber.http.limits import acting_reader
from echochamber.schemas.checking import checked
from echochamber.schemas.reader import OutletChoice, PreferenceChanges, QuestionChoice
from echochamber.services.reader import browsing, preferences, sessions, visiting
from echochamber.sources.sides import parse_side
from echochamber.text.phrasing import counted
from echochamber.web.templating import back, see

pages = Blueprint("settings", __name__)

HANDOVER_MINUTES = 15


@pages.get("/settings")
def show(handover: str | None = None) -> str:
    return render_template(
        "settings.html",
        languages=browsing.languages(library()),
        dismissed=browsing.marked(library(), current_reader(), "dismissed"),
        handover=handover,
        minutes=HANDOVER_MINUTES,
    )


@pages.post("/preferences")
def change() -> Response:
    try:
        preferences.set_preferences(
            library(), acting_reader(), **checked(PreferenceChanges(), _chosen())
        )
    except (InputError, NotFoundError) as error:
        flash(str(error)[:500], "problem")
    else:
        if "confirm" in request.form:
            flash("Saved.")
    return back()


@pages.post("/preferences/outlet")
def choose_for_outlet() -> Response:
    choice = checked(OutletChoice(), request.args.to_dict() | request.form.to_dict())
    if choice["choice"] == "mute":
        preferences.mute_outlet(library(), acting_reader(), choice["outlet"])
        flash(f"{choice['outlet']} is muted. Settings can bring it back.")
    else:
        preferences.set_outlet_side(
            library(), acting_reader(), choice["outlet"], parse_side(choice["choice"])
        )
    return back()


@pages.post("/preferences/question")
def keep_question() -> Response:
    choice = checked(QuestionChoice(), request.form)
    question = choice["question"].strip()
    if question:
        preferences.keep_question(library(), acting_reader(), question, kept="post_id" in choice)
    if "post_id" not in choice:
        return back()
    return see(url_for("reading.post", post_id=choice["post_id"], question=question, panels=1))


@pages.post("/history")
def upload_history() -> Response:
    name, stream = uploaded()
    tally = visiting.import_history(library(), acting_reader(), stream, name)
    flash(
        f"{counted(tally.matched, 'link')} matched stored posts, {tally.private:,} count by "
        f"title and outlet, and {tally.repeated:,} were there already."
    )
    for problem in tally.problems[:3]:
        flash(problem[:300], "problem")
    return see(url_for("bubble.bubble"))


@pages.post("/history/clear")
def start_over() -> Response:
    visiting.start_over(library(), acting_reader())
    flash("Your history is cleared.")
    return see(url_for("reading.home"))


@pages.post("/feed")
def set_feed() -> Response:
    sessions.set_feed(library(), acting_reader(), enabled="off" not in request.form)
    return see(url_for(".show", _anchor="feed"))


@pages.get("/my-data.json")
def export() -> Response:
    response = jsonify(visiting.export(library(), current_reader()))
    response.headers["Content-Disposition"] = "attachment"
    return response


@pages.post("/my-data/delete")
def erase() -> Response:
    if current_reader().id is not None:
        sessions.erase(library(), current_reader())
    session.pop("reader", None)
    flash("Everything stored about you is deleted.")
    return see(url_for("reading.home"))


@pages.post("/settings")
def hand_over() -> str:
    return show(url_for(".carry_on", code=_signer().dumps(acting_reader().key), _external=True))


@pages.route("/carry-on/<code>", methods=["GET", "POST"])
def carry_on(code: str) -> Response | str:
    """It asks first, or any site could link a visitor into a session that it can read."""
    try:
        reader = sessions.by_key(library(), _signer().loads(code, max_age=60 * HANDOVER_MINUTES))
    except BadData:
        reader = None
    if reader is None:
        raise NotFoundError("This link has expired. Make a new one under Settings.")
    if request.method != "POST":
        return render_template("carry_on.html")
    adopt(reader)
    return see(url_for("reading.home"))


def _chosen() -> dict[str, Any]:
    """The form's fields as the REST call has them. Later fields override earlier ones."""
    form = request.form
    chosen: dict[str, Any] = {name: values[-1] for name, values in form.lists()}
    for name in chosen.keys() & {"muted_words", "muted_outlets"}:
        # An outlet's name may have a comma in it.
        lines = chosen[name].replace(",", "\n") if name == "muted_words" else chosen[name]
        entries = map(str.strip, lines.splitlines())
        chosen[name] = list(dict.fromkeys(filter(None, entries)))
    for name in chosen.keys() & {"x_axis", "y_axis"}:
        # A choice from the list reads "3: tax, cuts ↔ court, judge".
        number, _, words = chosen[name].partition(":")
        chosen[name] = (
            number if "↔" in words else chosen[name].strip() or {"x": "1", "y": "2"}[name[0]]
        )
    if "languages" in chosen:
        chosen["languages"] = list(filter(None, form.getlist("languages")))
    return chosen | ({"x_axis": "1", "y_axis": "2"} if "reset" in form else {})


def _signer() -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(current_app.config["SECRET_KEY"], salt="carry on")
