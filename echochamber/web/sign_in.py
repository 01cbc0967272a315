"""Signing a browser in as the admin."""

from flask import Blueprint, current_app, flash, render_template, request, url_for
from werkzeug import Response

from echochamber.http.access import is_admin, library, sign_in_as_admin, sign_out_as_admin
from echochamber.services.library import admin
from echochamber.web.templating import see

pages = Blueprint("sign_in", __name__)


@pages.get("/sign-in/<code>")
def by_link(code: str) -> Response:
    if admin.redeem_sign_in_code(library(), code):
        sign_in_as_admin()
    elif not is_admin():
        flash("This link has been used. `flask token` prints a new one.", "problem")
    return see(url_for("sources.show"))


@pages.post("/sign-in")
def by_token() -> Response | tuple[str, int]:
    if not admin.same_secret(
        request.form.get("token", "").strip(), current_app.config["ADMIN_TOKEN"]
    ):
        return render_template("sign_in.html", refused=True), 403
    sign_in_as_admin()
    return see(url_for("sources.show"))


@pages.post("/sign-out")
def sign_out() -> Response:
    sign_out_as_admin()
    flash("This browser is no longer the admin.")
    return see(url_for("reading.home"))
