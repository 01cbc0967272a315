"""Signing a browser in as the admin."""

from flask import Blueprint, flash, render_template, request, url_for
from werkzeug import Response

from echochamber.http import guesses
from echochamber.http.access import adopt, current_browser, is_admin, library, sign_in_as_admin
from echochamber.services.library import admin
from echochamber.services.reader import browsers
from echochamber.text.phrasing import counted
from echochamber.web.templating import see

pages = Blueprint("sign_in", __name__)


@pages.get("/sign-in")
def show() -> str:
    return render_template("sign_in.html")


@pages.get("/sign-in/<code>")
def by_link(code: str) -> Response:
    if admin.redeem_sign_in_code(library(), code):
        _sign_in()
    elif not is_admin():
        flash("This link has been used. `flask token` prints a new one.", "problem")
    return see(url_for("sources.show"))


@pages.post("/sign-in")
def by_token() -> Response | tuple[str, int]:
    if not guesses.is_admin_token(request.form.get("token", "").strip()):
        return render_template("sign_in.html", refused=True), 403
    _sign_in()
    return see(url_for("sources.show"))


@pages.post("/sign-out")
def sign_out() -> Response:
    if is_admin() and (browser := current_browser()):
        adopt(browsers.sign_out(library(), browser))
    flash("This browser is no longer the admin. It shares your reading until Settings unlinks it.")
    return see(url_for("reading.home"))


def _sign_in() -> None:
    if left_behind := sign_in_as_admin().left_behind:
        flash(
            "This browser's reading has joined the admin's. It was shared with "
            f"{counted(left_behind, 'other device')}, which you can link again under Settings."
        )
