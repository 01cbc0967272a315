"""From a SOURCE to the object that pulls it."""

from dataclasses import dataclass, field

from echochamber.errors import InputError
from echochamber.sources.addresses import web_url
from echochamber.sources.fetching.client import HttpClient
from echochamber.sources.records import Source
from echochamber.sources.specs import canonical_spec


@dataclass(frozen=True)
class SourceSettings:
    """An address of None means the real service."""

    imgur_client_id: str | None = field(default=None, repr=False)
    imgur_api_url: str | None = None
    hn_api_url: str | None = None


def open_source(
    spec: str, http: HttpClient, settings: SourceSettings, *, full_text: bool = False
) -> Source:
    """Nothing is fetched before `pull`. Only the chosen service's libraries are loaded."""
    spec = canonical_spec(spec)
    match spec.partition(":")[0]:
        case "imgur":
            from echochamber.sources.remote.imgur import Imgur

            api_url = _api_url(settings.imgur_api_url or "https://api.imgur.com", "3", "IMGUR")
            return Imgur(spec, http, api_url, _client_id(settings))
        case "hn":
            from echochamber.sources.remote.hackernews import HackerNews

            api_url = _api_url(settings.hn_api_url or "https://hn.algolia.com", "api/v1", "HN")
            return HackerNews(spec, http, api_url)
        case "lemmy":
            from echochamber.sources.remote.lemmy import Lemmy

            return Lemmy(spec, http)
        case _:
            from echochamber.sources.remote.feeds import Feed

            return Feed(spec, http, full_text=full_text)


def _api_url(given: str, version_path: str, service: str) -> str:
    url = web_url(given)
    if url is None:
        raise InputError(f"{service}_API_URL must be an http(s) address")
    return f"{url.rstrip('/').removesuffix(f'/{version_path}')}/{version_path}"


def _client_id(settings: SourceSettings) -> str:
    client_id = (settings.imgur_client_id or "").strip()
    if not (client_id and client_id.isascii() and client_id.isprintable()):
        raise InputError(
            "imgur needs a client ID in IMGUR_CLIENT_ID; hn:top, Lemmy and feeds need no key"
        )
    return client_id
