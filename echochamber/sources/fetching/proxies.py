"""The proxy that HTTP_PROXY, HTTPS_PROXY and NO_PROXY choose for an address."""

import socket
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPResponse
from urllib.parse import urlsplit
from urllib.request import getproxies_environment, proxy_bypass

from echochamber.errors import SourceError
from echochamber.sources.addresses import basic_login, web_url, without_login


@dataclass(frozen=True)
class Proxy:
    host: str
    port: int
    headers: dict[str, str]

    def open_tunnel(self, line: socket.socket, host: str, port: int) -> None:
        server = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        headers = "".join(f"{name}: {value}\r\n" for name, value in self.headers.items())
        line.sendall(f"CONNECT {server} HTTP/1.1\r\nHost: {server}\r\n{headers}\r\n".encode())
        with closing(HTTPResponse(line, method="CONNECT")) as reply:
            reply.begin()
        if reply.status != 200:
            raise SourceError(f"the proxy answered {reply.status} when asked for {host}")


def proxy_for(url: str) -> Proxy | None:
    target = urlsplit(without_login(url))
    setting = getproxies_environment().get(target.scheme)
    if not setting or proxy_bypass(target.netloc):
        return None
    address = setting if "://" in setting else f"http://{setting}"
    if not (web_url(address) and address.startswith("http://")):
        raise SourceError(f"{target.scheme.upper()}_PROXY must be an http:// address")
    parts, login = urlsplit(address), basic_login(address)
    headers = {"Proxy-Authorization": login} if login else {}
    return Proxy(parts.hostname or "", parts.port or 80, headers)
