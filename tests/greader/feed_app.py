"""A feed app that sends whatever it is told to."""

from tests.linking import log_in

STATE = "user/-/state/com.google/"
ALL, READ, STARRED = (STATE + name for name in ("reading-list", "read", "starred"))
ITEM = "tag:google.com,2005:reader/item/"


class FeedApp:
    def __init__(self, api):
        made = api.post("/apps")
        self.username, self.password = made["username"], made["password"]
        self.token = log_in(api.target, self.username, self.password).text.split("Auth=")[1].strip()
        self.client = api.target.test_client()

    def send(self, method, path, status=200, **options):
        headers = {"Authorization": f"GoogleLogin auth={self.token}"}
        reply = self.client.open(f"/reader/api/0/{path}", method=method, headers=headers, **options)
        assert reply.status_code == status, reply.text
        return reply.json if reply.is_json else reply.text

    def get(self, path, status=200, **query):
        return self.send("GET", path, status, query_string=query or None)

    def post(self, path, status=200, **form):
        return self.send("POST", path, status, data=form)

    def ids(self, s=ALL, **query):
        return [int(one["id"]) for one in self.get("stream/items/ids", s=s, **query)["itemRefs"]]

    def unread(self, s=ALL):
        return set(self.ids(s, xt=READ))

    def items(self, *ids):
        return self.post("stream/items/contents", i=list(ids))["items"]

    def counts(self):
        return {one["id"]: one["count"] for one in self.get("unread-count")["unreadcounts"]}

    def feeds(self):
        return {one["id"]: one for one in self.get("subscription/list")["subscriptions"]}
