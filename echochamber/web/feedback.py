"""What a page says after a form: that it worked and can be undone, or why it was refused."""

from collections.abc import Mapping, Sequence
from urllib.parse import quote, unquote, urlencode

from flask import current_app, flash, g, request
from werkzeug import Response

from echochamber.errors import EchochamberError
from echochamber.http.forms import WAS
from echochamber.services.reader.preferences import one_line

# Messages travel in the cookie, and browsers drop one of more than 4,096 bytes.
_LONGEST_UNDO = 1500


def announce(text: str, undo: str, fields: Mapping[str, object]) -> None:
    """Say what happened, beside a button that posts `fields` to the address `undo`."""
    fits = len(undo + urlencode(fields)) <= _LONGEST_UNDO
    flash({"text": text, "undo": undo, "fields": fields} if fits else text)  # type: ignore[arg-type]


def refuse(error: EchochamberError, page: str) -> Response:
    """Show the form's page again, with the reason and with all that was typed.

    A redirect would have to carry the typing in the cookie, which is too small for it.
    """
    path, _, query = page.removeprefix(request.script_root).partition("?")
    as_a_get = request.environ | {
        "REQUEST_METHOD": "GET",
        "PATH_INFO": unquote(path, "latin-1"),
        "QUERY_STRING": quote(query, safe="%&=+"),
        "CONTENT_LENGTH": "0",
    }
    form = request.form
    with current_app.request_context(as_a_get):
        g.refused_form = form
        flash(str(error)[:600], "problem")
        shown = current_app.preprocess_request() or current_app.dispatch_request()
        response = current_app.make_response(shown)
    response.status_code = error.status
    return response


def typed(name: str, stored: str | Sequence[str] = "") -> str:
    """A field's text: what was typed if its form was just refused, or else what is stored."""
    form = g.get("refused_form", {})
    if name in form or WAS + name in form:
        return "\n".join(form.getlist(name))
    return stored if isinstance(stored, str) else "\n".join(map(one_line, stored))
