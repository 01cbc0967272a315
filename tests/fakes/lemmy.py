"""Lemmy's API v3, as 0.19 or 1.0 serves it."""

from tests.fakes.server import FakeServer, Reply, page_of

_HOME = "https://lemmy.example"


class FakeLemmy(FakeServer):
    """`posts` have `id`, `name`, and optionally `body`, `url`, `community` and `comments`.

    A comment has `id`, `path` (such as "0.7.9"), `content` and optionally `author`.
    """

    def __init__(self, posts=(), *, routes=None, version="0.19"):
        super().__init__(routes)
        self.version = version
        self.posts = [{"community": "news", "comments": [], **post} for post in posts]

    @property
    def spec(self):
        return f"lemmy:{self.url}"

    def answer(self, request):
        if request.path == "/api/v3/post/list":
            return self._post_list(request.query)
        if request.path == "/api/v3/comment/list":
            [post] = [post for post in self.posts if str(post["id"]) == request.query["post_id"]]
            views = [
                {"comment": one, "creator": _creator(one), "counts": {"score": one.get("score", 1)}}
                for one in self._comments(post["comments"], request.query)
            ]
            return Reply({"comments": views})
        return super().answer(request)

    def _comments(self, comments, query):
        best = sorted(comments, key=lambda one: -one.get("score", 1))
        if "max_depth" not in query:
            page = int(query.get("page", 1)) if self.version == "0.19" else 1
            return page_of(best, page - 1, int(query.get("limit", 10)))
        shallow = [one for one in best if one["path"].count(".") <= int(query["max_depth"])]
        shallow.sort(key=lambda one: one["path"].split(".")[:-1], reverse=self.version == "1.0")
        return shallow[:300]

    def _post_list(self, query):
        community = query.get("community_name")
        posts = [post for post in self.posts if community in (None, post["community"])]
        if community and not posts:
            return Reply({"error": "couldnt_find_community"}, 400)
        if int(query["limit"]) > 50 or int(query["page"]) < 1:
            return Reply({"error": "couldnt_get_posts"}, 400)
        number = min(int(query["page"]), 10 if self.version == "1.0" else 100)
        page = page_of(posts, number - 1, int(query["limit"]))
        return Reply({"posts": [_view(post) for post in page]})


def _view(post):
    return {
        "post": {"ap_id": f"{_HOME}/post/{post['id']}", **post},
        "creator": _creator(post),
        "community": {"name": post["community"], "actor_id": f"{_HOME}/c/{post['community']}"},
        "counts": {"score": 1, "comments": len(post["comments"])},
    }


def _creator(item):
    name = item.get("author", "lurker")
    return {"name": name, "actor_id": f"{_HOME}/u/{name}"}
