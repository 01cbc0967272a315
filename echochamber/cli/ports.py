"""Choosing a port on which the address that we print reaches us, and no other program."""

import errno
import socket
import sys

import click

USUAL_PORT = 5000

_LAST_PORT = 65535
_REACHED_AS_LOCALHOST = ("localhost", "127.0.0.1", "0.0.0.0", "::", "*")
# Windows answers "access denied" for a port that a program or the system has reserved.
_TAKEN = (errno.EADDRINUSE, errno.EACCES)


class CannotListenError(click.ClickException):
    def __init__(self, host: str, port: int, error: Exception) -> None:
        cause = getattr(error, "strerror", None) or error
        super().__init__(
            f"Cannot listen on {host} port {port}: {cause}. Choose another with --port."
        )


def web_address(host: str, port: int) -> str:
    name = "localhost" if host in _REACHED_AS_LOCALHOST else host
    return f"http://{f'[{name}]' if ':' in name else name}:{port}"


def first_free(host: str) -> int:
    free = (port for port in range(USUAL_PORT, _LAST_PORT + 1) if not _conflict(host, port))
    return next(free, USUAL_PORT)


def require_free(host: str, port: int) -> None:
    """On macOS and Windows, the server's own bind can succeed on a port that is taken."""
    if error := _conflict(host, port):
        raise CannotListenError(host, port, error)


def _conflict(host: str, port: int) -> OSError | None:
    addresses = [host]
    if host in _REACHED_AS_LOCALHOST:
        # A browser may try either of these for "localhost".
        addresses += ["127.0.0.1", "::1"]
        # Only Linux counts a listener on every interface, such as AirPlay, against those two.
        if sys.platform != "linux":
            addresses += ["0.0.0.0", "::"]
    for address in addresses:
        try:
            _try_binding(address, port)
        except OSError as error:
            # Other errors, as on a machine without IPv6, do not mean that the port is taken.
            if error.errno in _TAKEN:
                return error
    return None


def _try_binding(address: str, port: int) -> None:
    """It never listens, so nothing can connect."""
    with socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET) as probe:
        # Connections left from our last run must not count. On Windows the option means "steal".
        if sys.platform != "win32":
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        probe.bind((address, port))
