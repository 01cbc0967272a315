"""The pages. A view reads the request, calls a service and renders."""

from flask import Flask

from echochamber.web import (
    analyze,
    assets,
    bubble,
    devices,
    lists,
    other_views,
    outlets,
    panels,
    reading,
    settings,
    sign_in,
    sources,
    templating,
    today,
    topics,
    unread,
)


def set_up(app: Flask) -> None:
    templating.set_up(app)
    assets.set_up(app)
    for views in (
        reading,
        panels,
        today,
        unread,
        lists,
        topics,
        bubble,
        analyze,
        settings,
        devices,
        sources,
        outlets,
        other_views,
        sign_in,
    ):
        app.register_blueprint(views.pages)
