"""A Lemmy server or community, through the part of API v3 that 0.19 and 1.0 both serve."""

from typing import Any

from echochamber.sources.addresses import outlet_of
from echochamber.sources.fetching.client import HttpClient
from echochamber.sources.records import PostRecord
from echochamber.sources.remote.forums import Forum

_PAGE_POSTS = 50
_LAST_PAGE = 100
_LAST_PAGE_IN_1_0 = 10
_TREE_COMMENTS = 300
_DEEPEST = 50
_RATE_LIMIT_PAUSE = 60.0


class Lemmy(Forum):
    service = "Lemmy"
    most_posts = (_LAST_PAGE_IN_1_0 * _PAGE_POSTS, _LAST_PAGE * _PAGE_POSTS)
    whole_thread = _TREE_COMMENTS

    def __init__(self, spec: str, http: HttpClient) -> None:
        address = spec.removeprefix("lemmy:")
        scheme = "http" if address.startswith("http://") else "https"
        host, _, self._community = address.removeprefix("http://").partition("/")
        super().__init__(spec, f"{host}/c/{self._community}" if self._community else host, http)
        self._api_url = f"{scheme}://{host}/api/v3"

    def _page(self, number: int) -> list[dict[str, Any]]:
        if number >= _LAST_PAGE:
            return []
        choice = {"community_name": self._community} if self._community else {}
        found = self._get("post/list", sort="TopWeek", limit=_PAGE_POSTS, page=number + 1, **choice)
        return [_record(view) for view in found["posts"]]

    def _thread(self, post: PostRecord) -> list[dict[str, Any]]:
        def listed(**choice: int) -> dict[int, dict[str, Any]]:
            found = self._get(
                "comment/list", post_id=post.metadata["lemmy_id"], sort="Top", **choice
            )
            return {view["comment"]["id"]: _comment(view) for view in found["comments"]}

        # One reply holds up to 300 comments, chosen by their place in the tree and not by score.
        comments = listed(max_depth=_DEEPEST)
        if len(comments) >= _TREE_COMMENTS:
            comments |= listed(max_depth=1)
            paged: dict[int, dict[str, Any]] = {}
            for page in range(1, _LAST_PAGE + 1):
                found = listed(limit=_PAGE_POSTS, page=page)
                # Lemmy 1.0 ignores the page, and gives the best 50 again.
                if found.keys() <= paged.keys():
                    break
                paged |= found
            comments |= paged
        return sorted(comments.values(), key=lambda comment: -(comment["points"] or 0))

    def _get(self, route: str, **params: str | int) -> Any:
        url = f"{self._api_url}/{route}"
        response = self._http.get(url, named=url, params={"type_": "All", **params})
        match body := response.json():
            case {"error": "rate_limit_error" as cause}:
                raise response.error(cause, _RATE_LIMIT_PAUSE)
            case {"error": str(cause)}:
                raise response.error(cause)
        response.checked()
        return body


def _record(view: dict[str, Any]) -> dict[str, Any]:
    post, community, counts = view["post"], view["community"], view.get("counts", {})
    home = outlet_of(community["actor_id"])
    return {
        # Every server numbers posts in its own way; ap_id is the same on all of them.
        "id": post["ap_id"],
        "lemmy_id": post["id"],
        "title": post.get("name"),
        "text": post.get("body"),
        "url": post["ap_id"],
        "link_url": post.get("url"),
        "outlet": f"{home}/c/{community['name']}",
        "author": _author(view),
        "published_at": post.get("published"),
        "nsfw": post.get("nsfw") or community.get("nsfw"),
        "points": counts.get("score"),
        "comment_count": counts.get("comments"),
    }


def _comment(view: dict[str, Any]) -> dict[str, Any]:
    comment = view["comment"]
    ancestors = comment["path"].split(".")[:-1]
    return {
        "id": comment["id"],
        "parent_id": ancestors[-1] if ancestors else None,
        "author": _author(view),
        "text": comment.get("content"),
        "points": view.get("counts", {}).get("score"),
        "deleted": comment.get("deleted") or comment.get("removed"),
    }


def _author(view: dict[str, Any]) -> str:
    """A name is unique only on its own server."""
    return f"{view['creator']['name']}@{outlet_of(view['creator']['actor_id'])}"
