"""The Algolia API of Hacker News."""

from tests.fakes.server import FakeServer, Reply, page_of


class FakeHackerNews(FakeServer):
    """`stories` are items: `id`, `title`, and optionally `url`, `text` and nested `children`."""

    def __init__(self, stories=(), *, routes=None):
        super().__init__(routes)
        self.stories = list(stories)

    def answer(self, request):
        if request.path == "/api/v1/search":
            words = request.query.get("query", "").lower()
            hits = [_hit(story) for story in self.stories if words in story["title"].lower()]
            page, size = int(request.query["page"]), int(request.query["hitsPerPage"])
            return Reply({"hits": page_of(hits[:1000], page, size), "nbHits": len(hits)})
        for story in self.stories:
            if request.path == f"/api/v1/items/{story['id']}":
                return Reply({"children": [], **story})
        return Reply({"error": "Not Found", "status": 404}, 404)


def _hit(story):
    hit = {key: value for key, value in story.items() if key not in ("id", "text", "children")}
    return {
        "objectID": str(story["id"]),
        "story_text": story.get("text"),
        "num_comments": len(story.get("children", [])),
        **hit,
    }
