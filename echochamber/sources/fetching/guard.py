"""Which addresses a connection may reach."""

import ipaddress
import socket
from collections.abc import Callable, Sequence

from echochamber.errors import SourceError

Resolver = Callable[[str], Sequence[str]]
"""From a host name to its IP addresses."""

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
    try:
        addresses = resolve(host)
    except (OSError, UnicodeError):
        addresses = ()
    if not addresses:
        raise SourceError(f"{host} was not found; check the address and the network")
    if not may_be_private and not all(map(is_public, addresses)):
        raise SourceError(f"{host} is a private address, and only one that an admin names may be")
    return addresses
