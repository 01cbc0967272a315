import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from echochamber.errors import InputError
from echochamber.sources.files.lens_inputs import read_axes_table, read_word_list

AXES = "cat,café,2012\n0.5,-0.25,1e-3\n1,0,2\n"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "file.csv"

    def save(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.mark.parametrize(
    "content",
    [
        "the\ncafé\ndon't",
        "The \r\n\r\nCAFÉ\r\ndon't\r\nthe\r\n".encode("utf-8-sig"),
        "the\ncafé\ndon't\n".encode("utf-16"),
        "the\ncafé\ndon't\n".encode("cp1252"),
        '# common words\n"the", café; don\'t # and no more\n',
    ],
)
def test_a_word_list_as_people_save_it(saved, content):
    assert read_word_list(saved(content)) == ["the", "café", "don't"]


@pytest.mark.parametrize("content", ["", "\n \n"])
def test_an_empty_word_list_filters_nothing(saved, content):
    assert read_word_list(saved(content)) == []


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"filter\.txt cannot be read"):
        read_word_list(tmp_path / "filter.txt")


@pytest.mark.parametrize(
    "content",
    [
        AXES,
        AXES.replace("\n", "\r\r\n").encode("utf-8-sig"),
        AXES.replace(",", "\t").encode("utf-16"),
        AXES.replace(",", ";").replace(".", ",").encode("cp1252"),
        "My axes,,\n\n" + AXES.upper().replace("\n", ",\n") + ",,\n",
        AXES.replace("\n", "\n-,-,-\n", 1),
        ",cat,café,2012\n0,0.5,-0.25,1e-3\n1,1,0,2\n",
    ],
)
def test_an_axes_table_as_people_save_it(saved, content):
    words, weights = read_axes_table(saved(content))
    assert words == ["cat", "café", "2012"]
    assert weights.tolist() == [[0.5, -0.25, 0.001], [1, 0, 2]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("cat,dog\n", "needs a row of words, then a row of weights"),
        ("1,2\n3,4\n", "needs a row of words"),
        ("cat,dog\n1,2\n3\n", "line 3: 1 weights for 2 words"),
        ("cat,dog\n1,nan\n3,4\n", "line 2: the weight of 'dog' is 'nan'"),
        ("cat,dog\n1,2\n3,x\n", "line 3: the weight of 'dog' is 'x'"),
        ("cat,,dog\n1,2,3\n", "column 2 has no word"),
    ],
)
def test_a_bad_axes_table_is_refused_with_its_cause(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        read_axes_table(saved(content))


WEIGHTS = st.floats(allow_nan=False, allow_infinity=False)


@given(st.lists(st.lists(WEIGHTS, min_size=2, max_size=2), min_size=1, max_size=4))
def test_weights_are_read_back_exactly(saved, rows):
    file = io.StringIO()
    csv.writer(file).writerows([["nan", "a,b"], *rows])
    words, weights = read_axes_table(saved(file.getvalue()))
    assert (words, weights.tolist()) == (["nan", "a,b"], rows)
