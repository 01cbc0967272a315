"""What an address says about a post: which article it is, and who published it."""

import re
from base64 import b64encode
from functools import lru_cache
from urllib.parse import SplitResult, unquote, unquote_to_bytes, urljoin, urlsplit

LONGEST_URL = 2_000

# Names such as `source`, `ref`, `s` or `id` select the article on some sites, so they stay.
_TRACKING_PARAMETER = re.compile(
    r"(?:utm|mc|pk|mtm|at|ns|hsa|wt|itm)[_.].*|.*clid|_ga|_gl|_hsenc|_hsmi|mkt_tok|igshid|[gw]braid"
    r"|cmp|cmpid|intcmp|ncid|ocid|icid|ito|itid|smid|smtyp|hpt|xtor|mbid|sr_share|reflink|ref_src"
    r"|ref_url|guccounter|_r|amp"
)
_TRACKING_PAIR = re.compile(r"(?:ref|src|source|from|via)=(?:rss|feed|twitter|facebook|home).*")
_TRACKING_BY_SITE = {
    "nytimes.com": {"ref", "action", "module", "pgtype", "partner", "emc", "hp"},
    "wsj.com": {"mod"},
    "marketwatch.com": {"mod"},
    "medium.com": {"source"},
    "youtube.com": {"si", "feature"},
}
# A fragment names a post in a single-page app (#/post/7) and on a blog's day page (#a0806).
_NAMING_FRAGMENT = re.compile(
    r"[!/].+|(?!more-|comment|ixzz|axzz|section|fn|cite)[\w-]*\d[\w-]*", re.IGNORECASE
)
_MIRROR_PREFIX = re.compile(r"^(?:www\d?|m|mobile|amp|old(?=\.reddit\.))\.(?=.+\.)")
_INDEX_PAGE = re.compile(r"/(?:index\.(?:html?|php))?$")
_REDDIT_THREAD = re.compile(r"(?:/r/[^/]+)?(/comments/\w+)(?:/[^/]*)?")
_HOST = re.compile(r"[\w.:-]+")
_PLAIN_URL = re.compile(r"https?://[a-z0-9.-]{1,253}(?:/[!\"$-:<-~]{0,1700}(?<!\?))?")
"""Most links. Joining one to a base would leave it as it is, and is slow."""
_IMAGE_PATH = re.compile(r"\.(?:jpe?g|png|gif|webp|avif)$", re.IGNORECASE)
_AUDIO_PATH = re.compile(r"\.(?:mp3|m4a|aac|og[ga]|opus|wav|flac)$", re.IGNORECASE)
_VIDEO_PATH = re.compile(r"\.(?:mp4|m4v|mov|webm|ogv)$", re.IGNORECASE)
_LEMMY_HOST = re.compile(
    r"(?:.*\.)?(?:lemmy|feddit)\..+|lemm\.ee|sh\.itjust\.works|beehaw\.org|programming\.dev"
)
_FORUM_HOST = re.compile(r"(?:.*\.)?(?:imgur\.com|reddit\.com|redd\.it)|news\.ycombinator\.com")


def web_url(link: str, base: str = "") -> str | None:
    """The link as an absolute http(s) address, or None if it is anything else."""
    link = link.strip()
    if not link:
        return None
    if _PLAIN_URL.fullmatch(link):
        return link
    try:
        url = urljoin(base, link) if base else link
    except ValueError:
        return None
    url = url.replace(" ", "%20")
    return url if len(url) <= LONGEST_URL and url.isprintable() and _split(url) else None


def canonical_url(url: str) -> str:
    """A key that is equal for the spellings of one article's address. Not for fetching."""
    parts = _split(url.strip())
    if parts is None:
        return url.strip()
    site = _site(parts)
    port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
    path = _INDEX_PAGE.sub("", _unescape(parts.path))
    if site == "reddit.com" and (thread := _REDDIT_THREAD.fullmatch(path)):
        path = thread[1]
    pairs = [_unescape(pair) for pair in parts.query.split("&") if _selects_content(pair, site)]
    query = "?" + "&".join(sorted(pairs)) if pairs else ""
    fragment = f"#{parts.fragment}" if _NAMING_FRAGMENT.fullmatch(parts.fragment) else ""
    return site + port + path + query + fragment


def outlet_of(url: str) -> str | None:
    """The host of an http(s) address, without `www.` or a mobile prefix."""
    parts = _split(url.strip())
    return _site(parts) if parts else None


def is_image(url: str) -> bool:
    return _IMAGE_PATH.search(url.partition("?")[0]) is not None


def media_kind(url: str) -> str | None:
    """Whether the file's name says "audio" or "video"."""
    path = url.partition("?")[0]
    return "audio" if _AUDIO_PATH.search(path) else "video" if _VIDEO_PATH.search(path) else None


def without_login(url: str) -> str:
    return re.sub(r"^(\w+://)[^/?#]*@", r"\1", url)


def basic_login(url: str) -> str | None:
    """The Authorization header for the name and password in an address."""
    parts = urlsplit(url)
    if parts.username is None:
        return None
    return (
        "Basic " + b64encode(unquote_to_bytes(f"{parts.username}:{parts.password or ''}")).decode()
    )


def is_lemmy(host: str) -> bool:
    """Whether the name alone gives a Lemmy server away. Many have names that do not."""
    return _LEMMY_HOST.fullmatch(host) is not None


@lru_cache(maxsize=1_024)
def is_forum(host: str) -> bool:
    return _FORUM_HOST.fullmatch(host) is not None or is_lemmy(host)


# One address is asked about several times in a row: is it valid, whose is it, what is its key.
@lru_cache(maxsize=64)
def _split(url: str) -> SplitResult | None:
    try:
        parts = urlsplit(url)
        host, _ = parts.hostname, parts.port
    except ValueError:
        return None
    is_web = parts.scheme in ("http", "https") and host and len(host) < 254
    return parts if is_web and _HOST.fullmatch(host or "") else None


def _site(parts: SplitResult) -> str:
    return _MIRROR_PREFIX.sub("", (parts.hostname or "").rstrip("."))


def _selects_content(pair: str, site: str) -> bool:
    name = pair.partition("=")[0].lower()
    return bool(pair) and not (
        _TRACKING_PARAMETER.fullmatch(name)
        or _TRACKING_PAIR.fullmatch(pair.lower())
        or name in _TRACKING_BY_SITE.get(".".join(site.split(".")[-2:]), ())
    )


def _unescape(part: str) -> str:
    """Decode percent escapes, except those whose decoding would change the meaning."""
    if "%" not in part:
        return part
    shielded = re.sub(r"(?i)%(2[356bf]|3[df]|[01]\w)", lambda m: f"%25{m[1].upper()}", part)
    return unquote(shielded, errors="backslashreplace")
