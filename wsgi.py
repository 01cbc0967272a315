"""`wsgi:app`, for the `flask` command and for servers such as gunicorn."""

from echochamber.app import create_app

app = create_app()
