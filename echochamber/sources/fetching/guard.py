"""Which addresses a connection may reach."""

import ipaddress
import re
import socket
from collections.abc import Callable, Sequence

from echochamber.errors import SourceError
from echochamber.sources.fetching.responses import PassingError

Resolver = Callable[[str], Sequence[str]]
"""From a host name to its IP addresses."""

_LOCAL_NAME = re.compile(
    r"(?:^[^.]*|\.(?:local|localhost|localdomain|internal|intranet|lan|home|corp|arpa|svc|\d\w*))\.?$"
)
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


def resolve_by_dns(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        if ip.is_site_local:
            return False
        # These IPv6 forms only carry an IPv4 address, which is where the packets end up.
        translated = ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else None
        ip = ip.ipv4_mapped or ip.sixtofour or translated or ip
    return ip.is_global and not (ip.is_multicast or ip.is_reserved)


def addresses_of(host: str, resolve: Resolver, *, may_be_private: bool) -> Sequence[str]:
    """The addresses to dial. Dialling exactly these leaves no second look-up to tamper with."""
    addresses = _look_up(host, resolve)
    if not addresses:
        raise PassingError(f"{host} was not found; check the address and the network")
    if not may_be_private and not all(map(is_public, addresses)):
        raise _private(host)
    return addresses


def check_for_proxy(host: str, resolve: Resolver) -> None:
    """Behind a proxy there may be no DNS for outside names, and then the name has to tell."""
    addresses = _look_up(host, resolve)
    if not all(map(is_public, addresses)) or (not addresses and _LOCAL_NAME.search(host)):
        raise _private(host)


def _look_up(host: str, resolve: Resolver) -> Sequence[str]:
    try:
        return resolve(host)
    except (OSError, UnicodeError):
        return ()


def _private(host: str) -> SourceError:
    return SourceError(f"{host} is a private address, and only one that an admin names may be")
