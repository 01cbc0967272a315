"""What the store would keep of a pull or an import."""

import io
import json
from dataclasses import dataclass, field

from echochamber.errors import SourceError
from echochamber.sources.files.posts import read_posts
from echochamber.sources.records import LooseComment, PostRecord, Problem


def loopback_only(host):
    """A resolver under which even a broken guard could reach only the tests' own servers."""
    if host == "127.0.0.1" or host.endswith(".test"):
        return ["127.0.0.1"]
    raise OSError("unknown host")


@dataclass
class Pull:
    state: dict
    posts: list = field(default_factory=list)
    problems: list = field(default_factory=list)
    title: str | None = None
    error: SourceError | None = None

    @classmethod
    def of(cls, source, limit, state):
        pull = cls(state)
        try:
            for batch in source.pull(limit, state):
                pull.posts += batch.posts
                pull.problems += map(str, batch.problems)
                pull.title = batch.title
                pull.state = json.loads(json.dumps(batch.state))
        except SourceError as error:
            pull.error = error
        return pull

    @property
    def ids(self):
        return [post.external_id for post in self.posts]


class Import:
    def __init__(self, content, name="posts.csv", **columns):
        data = content.encode() if isinstance(content, str) else content
        results = list(read_posts(io.BytesIO(data), name, columns))
        self.posts = [result for result in results if isinstance(result, PostRecord)]
        self.comments = [result for result in results if isinstance(result, LooseComment)]
        self.problems = [str(result) for result in results if isinstance(result, Problem)]
        self.titles = [post.title for post in self.posts]
