import pytest

from echochamber.errors import InputError
from echochamber.sources.sides import parse_side


@pytest.mark.parametrize(
    ("written", "side"),
    [("Left", -1), ("lean left", -0.5), ("Centre-right", 0.5), ("0,25", 0.25), ("unknown", None)],
)
def test_every_interface_takes_the_same_words(run, admin, written, side):
    run("sources", "add", "https://paper.example/feed", "--leaning", written)
    admin.post("/sources", {"source": "https://blog.example/feed", "leaning": written})
    [added] = admin.post("/posts", {"items": [{"title": "Rents", "leaning": written}]})["items"]
    assert [source["leaning"] for source in admin.get("/sources")["items"][:2]] == [side, side]
    assert admin.get(f"/posts/{added['id']}")["leaning"] == side


@pytest.mark.parametrize("written", ["sideways", 2, "inf", True])
def test_anything_else_is_refused(written):
    with pytest.raises(InputError, match="lean left"):
        parse_side(written)
