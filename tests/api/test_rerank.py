import pytest
from hypothesis import given
from hypothesis import strategies as st

from echochamber.services.lenses import fitting
from echochamber.services.shelves.rerank import Item, rerank
from tests.helpers import add, new_reader, picks, post, posts

HISTORY = [{"text": post("rent", n)["text"], "leaning": "left"} for n in range(3)]
CANDIDATES = [
    {"id": "same", "text": post("rent", 5)["text"], "leaning": "left"},
    {"id": "away", "text": post("space", 6)["text"], "leaning": "right"},
    {"id": 7, "text": post("rent", 7)["text"], "leaning": 1, "outlet": "other.example"},
]


def order(api, **body):
    return [item["id"] for item in api.post("/rerank", {"candidates": CANDIDATES} | body)["items"]]


def test_bridge_leads_with_the_other_side_and_ends_off_topic(api):
    assert order(api, history=HISTORY, strategy="bridge") == [7, "same", "away"]


def test_distance_leads_with_another_subject_and_stores_nothing(api):
    assert order(api, history=[one["text"] for one in HISTORY], limit=1) == ["away"]
    assert api.get("/posts")["total"] == 0


def test_a_bad_candidate_is_named(api):
    reply = api.post("/rerank", {"candidates": [CANDIDATES[0], {"id": 1}]}, status=422)
    assert "candidates.1.text" in reply["message"]


TEXTS = st.lists(
    st.sampled_from(["rent", "lease", "orbit", "senate", "vote", "the"]), max_size=5
).map(" ".join)
ITEMS = st.builds(
    Item, TEXTS, outlet=st.sampled_from([None, "a", "b"]), leaning=st.none() | st.floats(-1, 1)
)


@pytest.mark.parametrize("strategy", ["distance", "bridge"])
@given(st.lists(ITEMS, max_size=5), st.lists(ITEMS, max_size=8))
def test_every_candidate_comes_back_once_with_falling_scores(strategy, history, candidates):
    ranked = rerank(history, candidates, strategy)
    scores = [one.score for one in ranked]
    assert sorted(one.index for one in ranked) == list(range(len(candidates)))
    assert scores == sorted(scores, reverse=True)
    assert all(0 <= score <= 1 for score in scores)


@pytest.mark.parametrize("strategy", ["distance", "bridge"])
def test_it_gives_the_shelfs_own_scores_and_reasons(library, strategy):
    records = [record | {"leaning": (-1) ** n} for n, record in enumerate(posts())]
    ids = add(library, records)
    fitting.ensure_a_lens(library)
    read, *unread = (
        Item(f"{r['title']}\n{r['text']}", r["id"], None, r["leaning"]) for r in records
    )
    shelved = picks(library, new_reader(library, ids[read.id]), strategy, 4, vary=False)
    ranked = rerank([read], unread, strategy, 4, lens=library.catalogs.get().lens)
    assert [(one.id, one.reason, pytest.approx(one.score, abs=1e-4)) for one in ranked] == [
        (pick.post.external_id, pick.reason, pick.score) for pick in shelved
    ]
