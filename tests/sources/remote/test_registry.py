import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from echochamber.errors import InputError
from echochamber.sources.remote.registry import SourceSettings, open_source
from echochamber.sources.specs import canonical_spec


@pytest.mark.parametrize(
    ("typed", "spec"),
    [
        (" Imgur:TOP ", "imgur:top/week"),
        ("imgur:search/cats  AND dogs", "imgur:search/cats AND dogs"),
        ("https://imgur.com/t/Cats", "imgur:tag/cats"),
        ("imgur.com/r/pics/", "imgur:r/pics"),
        ("https://imgur.com/search?q=red+panda", "imgur:search/red panda"),
        ("https://news.ycombinator.com/", "hn:top"),
        ("https://hn.algolia.com/?q=rust", "hn:search/rust"),
        ("https://news.ycombinator.com/rss", "https://news.ycombinator.com/rss"),
        ("https://lemmy.world/c/News", "lemmy:lemmy.world/news"),
        ("lemmy:https://forum.example/c/news@lemmy.ml", "lemmy:forum.example/news@lemmy.ml"),
        ("lemmy:http://forum.example:8536/", "lemmy:http://forum.example:8536"),
        ("old.reddit.com/r/science/top?t=week", "https://www.reddit.com/r/science/top/.rss?t=week"),
        ("https://Me:Secret@Blog.Example", "https://Me:Secret@blog.example/"),
        ("Blog.Example", "https://blog.example/"),
        ("feed://blog.example/RSS#top", "https://blog.example/RSS"),
    ],
)
def test_a_source_has_one_spelling(client, typed, spec):
    assert open_source(typed, client(), SourceSettings("key")).spec == spec


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        ("imgur:top/decade", "imgur:top/day"),
        ("imgur:tag/..", "imgur:tag/NAME"),
        ("hn:search/", "hn:search/WORDS"),
        ("lemmy:", "lemmy:HOST"),
        ("file:///etc/feeds", "a feed's or site's address"),
        ("cats", "hn:top"),
    ],
)
def test_a_bad_source_is_refused_with_the_valid_forms(typed, hint):
    with pytest.raises(InputError, match=hint):
        canonical_spec(typed)


def test_imgur_without_a_key_points_to_sources_that_need_none(client):
    with pytest.raises(InputError, match=r"IMGUR_CLIENT_ID.*hn:top"):
        open_source("imgur:hot", client(), SourceSettings())


@given(
    st.sampled_from(["", "imgur:tag/", "hn:search/", "lemmy:", "http://", "https://imgur.com/"]),
    st.text("aB1./:@?#=%[ é", max_size=12),
)
def test_the_one_spelling_is_its_own_spelling(prefix, rest):
    try:
        spec = canonical_spec(prefix + rest)
    except InputError:
        return
    assert canonical_spec(spec) == spec


def test_importing_a_file_loads_no_network_or_number_library():
    modules = "echochamber.sources.files.posts, echochamber.sources.remote.registry"
    code = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    heavy = {"feedparser", "trafilatura", "requests", "urllib3", "dateparser", "numpy", "lxml"}
    assert heavy.isdisjoint(loaded)
