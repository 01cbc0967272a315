"""imgur's API v3, serving the same posts in every gallery."""

import re

from tests.fakes.server import FakeServer, Reply, page_of


class FakeImgur(FakeServer):
    """`posts` have the API's field names, and their tree under `comments`.

    Set `quota` to the number of requests left. Clients are told to wait `reset` seconds after that.
    """

    client_id = "fake-client-id"

    def __init__(self, posts=(), *, page_size=60, quota=None, reset=3600, routes=None):
        super().__init__(routes)
        self.posts = list(posts)
        self.page_size = page_size
        self.quota = quota
        self.reset = reset

    def answer(self, request):
        if request.headers["Authorization"] != f"Client-ID {self.client_id}":
            return _error("Invalid client_id", 403)
        if self.quota is None:
            return self._serve(request.path)
        if self.quota:
            self.quota -= 1
            reply = self._serve(request.path)
        else:
            reply = Reply({"errors": [{"code": "429", "detail": "Too Many Requests"}]}, 429)
        reply.headers = {
            "X-RateLimit-ClientRemaining": self.quota,
            "X-RateLimit-ClientReset": self.reset,
        }
        return reply

    def _serve(self, path):
        if thread := re.fullmatch(r"/3/gallery/(\w+)/comments/\w+", path):
            for post in self.posts:
                if post["id"] == thread[1]:
                    return _data([_with_children(c) for c in post.get("comments", [])])
        elif gallery := re.fullmatch(r"/3/gallery/(\w+)/.+/(\d+)", path):
            page = page_of(self.posts, int(gallery[2]), self.page_size)
            items = [{"is_album": False, **post, "comments": None} for post in page]
            if gallery[1] != "t":
                return _data(items)
            tag = {"name": "tag", "followers": 1, "following": False, "total_items": len(items)}
            return _data({**tag, "items": items})
        return _error("Unable to find an image with the id", 404)


def _with_children(comment):
    return {**comment, "children": [_with_children(c) for c in comment.get("children", [])]}


def _data(data):
    return Reply({"data": data, "success": True, "status": 200})


def _error(message, status):
    return Reply({"data": {"error": message}, "success": False, "status": status}, status)
