"""imgur's galleries, through imgurpython."""

from typing import Any
from urllib.parse import quote

from imgurpython import ImgurClient

from echochamber.sources.comment_trees import walk
from echochamber.sources.fetching.client import HttpClient
from echochamber.sources.records import PostRecord
from echochamber.sources.remote.forums import Forum

_OVER_CAPACITY_PAUSE = 600.0


class Imgur(Forum):
    service = "imgur"

    def __init__(self, spec: str, http: HttpClient, api_url: str, client_id: str) -> None:
        self._gallery, _, self._argument = spec.removeprefix("imgur:").partition("/")
        super().__init__(spec, f"imgur {self._gallery} {self._argument}".strip(), http)
        self._client = _Client(client_id, http, api_url)

    def _page(self, number: int) -> list[dict[str, Any]]:
        items = [vars(model) for model in self._items(number)]
        return [_record(item) for item in items if not item.get("is_ad")]

    def _items(self, page: int) -> list[Any]:
        # The library puts names into paths as they are.
        name = quote(self._argument, safe="")
        match self._gallery:
            case "top":
                return self._client.gallery("top", "top", page, window=name)
            case "random":
                return self._client.gallery_random(page)
            case "tag":
                return self._client.gallery_tag(name, page=page).items or []
            case "r":
                return self._client.subreddit_gallery(name, page=page)
            case "search":
                return self._client.gallery_search(self._argument, sort="top", page=page)
            case section:
                return self._client.gallery(section, page=page)

    def _thread(self, post: PostRecord) -> list[dict[str, Any]]:
        roots = self._client.gallery_item_comments(quote(post.external_id or "", safe=""))
        return [vars(node) | {"children": None} for node in walk(roots, lambda node: node.children)]


class _Client(ImgurClient):
    """The library's own requests have no timeout or retry, and its errors lose the status."""

    def __init__(self, client_id: str, http: HttpClient, api_url: str) -> None:
        self._http = http
        self._api_url = api_url
        super().__init__(client_id, None)

    def get_credits(self) -> None:
        """The constructor would spend a request on this; every reply's headers say the same."""

    def make_request(
        self, method: str, route: str, data: dict[str, str] | None = None, force_anon: bool = False
    ) -> Any:
        response = self._http.get(
            f"{self._api_url}/{route}",
            named=self._api_url,
            params=data,
            headers=self.prepare_headers(),
        )
        match body := response.json():
            case {"data": {"error": {"message": cause} | cause}} | {"errors": [{"detail": cause}]}:
                cause = str(cause).replace(self.client_id, "...")
                if "over capacity" in cause:
                    raise response.error(cause, _OVER_CAPACITY_PAUSE)
                hint = "; check IMGUR_CLIENT_ID" if response.status in (401, 403) else ""
                raise response.error(cause + hint)
        response.checked()
        return body["data"]


def _record(item: dict[str, Any]) -> dict[str, Any]:
    images = item.get("images") or []
    descriptions = dict.fromkeys(part.get("description") for part in [item, *images])
    # Asked for a .jpg, imgur gives a still of any image or video.
    picture = item.get("cover") if item["is_album"] else item["id"]
    link = item.get("link") or ""
    is_picture = link.endswith((".jpg", ".png", ".gif"))
    return {
        "id": item["id"],
        "title": item.get("title"),
        "text": "\n\n".join(filter(None, descriptions)),
        "url": f"https://imgur.com/gallery/{item['id']}",
        "image_url": link if is_picture else picture and f"https://i.imgur.com/{picture}.jpg",
        "author": item.get("account_url"),
        "published_at": item.get("datetime"),
        "tags": [tag["name"] for tag in item.get("tags") or []] or None,
        **{key: item.get(key) for key in ("nsfw", "points", "views", "comment_count")},
    }
