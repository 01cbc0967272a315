"""A name by which a reader can tell their devices apart."""

from echochamber.store.sessions.devices import Device

# The parser's names for these are not the ones that their owners use.
_USUAL_NAMES = {"Mac OS X": "macOS", "Mobile Safari": "Safari", "Chrome Mobile iOS": "Chrome"}


def device_name(device: Device) -> str:
    agent = device.user_agent or ""
    if device.kind == "earlier":
        return "Token and cookies from version 0.1"
    if device.kind == "browser":
        return _browser(agent) or _product(agent) or "Browser"
    if device.kind == "app":
        return _product(agent) or "App"
    return "REST token"


def _browser(agent: str) -> str:
    # Its rules take a fifth of a second to load.
    import ua_parser

    parts = ua_parser.parse_user_agent(agent), ua_parser.parse_os(agent)
    names = (_USUAL_NAMES.get(part.family, part.family) for part in parts if part)
    return " on ".join(name.removesuffix(" Mobile") for name in names)


def _product(agent: str) -> str:
    """Apps give their own name first, unless they pose as a browser."""
    if agent.startswith("Mozilla/"):
        return _browser(agent)
    return agent.partition("/")[0].partition("(")[0].strip()[:40]
