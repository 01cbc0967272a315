from concurrent.futures import ThreadPoolExecutor

import pytest

from echochamber.errors import ModelError
from echochamber.panels.bundle import shipped
from echochamber.panels.stance import (
    DEFAULT_NEURAL_MODEL,
    NeuralStance,
    judge_many,
    judge_stance,
    neural_available,
)
from echochamber.training.stance.trainer import train
from tests.panels.stance.word_encoder import WordEncoder

QUESTION = "Should we keep parks?"
PRAISE = "Parks are wonderful and help us"

needs_torch = pytest.mark.skipif(not neural_available(), reason="needs the `neural` extra")


@pytest.fixture(scope="module")
def head(argument_file):
    return train([argument_file], NeuralStance("hub/words", load=WordEncoder))


def test_a_trained_head_judges_a_new_question(head):
    model = NeuralStance("hub/words", head, load=WordEncoder)
    stances = judge_many(model, QUESTION, [PRAISE, "Parks are dreadful and hurt us"])
    assert [(s.label, s.model) for s in stances] == [("pro", "neural"), ("con", "neural")]


def test_the_sentence_with_the_most_attention_is_highlighted(head):
    model = NeuralStance("hub/words", head, load=WordEncoder)
    stance = judge_stance(model, QUESTION, f"{PRAISE}. We love wonderful parks! Parks are big.")
    assert stance.sentences == ["We love wonderful parks!"]


def test_threads_share_one_load_and_one_encoding_of_each_prompt(head):
    loaded = []

    def load(name):
        loaded.append(WordEncoder(name))
        return loaded[-1]

    model = NeuralStance("hub/words", head, load=load)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: judge_stance(model, QUESTION, PRAISE), range(8)))
    (encoder,) = loaded
    assert len(encoder.seen) == len(set(encoder.seen))


def test_the_cache_forgets_the_oldest_prompts(head, monkeypatch):
    monkeypatch.setattr("echochamber.panels.stance.neural._CACHED_PROMPTS", 2)
    encoder = WordEncoder("words")
    model = NeuralStance("words", head, load=lambda _: encoder)
    for text in (PRAISE, "Parks are dreadful", PRAISE):
        judge_stance(model, QUESTION, text)
    assert [premise for premise, _ in encoder.seen].count(PRAISE) == 4


def test_a_head_fits_the_same_model_in_a_folder(head):
    model = NeuralStance("some/folder/words", head, load=WordEncoder)
    assert judge_stance(model, QUESTION, PRAISE).label == "pro"


def test_a_head_refuses_another_model(head):
    with pytest.raises(ModelError, match="trained for hub/words and does not fit hub/other"):
        judge_stance(NeuralStance("hub/other", head, load=WordEncoder), QUESTION, PRAISE)


def test_the_bundled_models_weights_are_refused():
    with pytest.raises(ModelError, match="not for the neural stance model"):
        NeuralStance("hub/words", shipped("stance"))


@needs_torch
def test_a_folder_without_a_model_is_one_clear_line(tmp_path):
    with pytest.raises(ModelError, match=r"^Cannot load the model [^\n]+\Z"):
        judge_stance(NeuralStance(str(tmp_path)), QUESTION, PRAISE)


@needs_torch
def test_the_real_model_reads_arguments_that_never_name_the_subject():
    pro = "Killers forfeit their own lives, and executing them gives grieving families justice."
    con = "Capital punishment kills innocent prisoners and does not deter murder."
    model = NeuralStance(DEFAULT_NEURAL_MODEL)
    texts = [f"I read the paper today. {pro}", f"{con} I read the paper today. \ud83d"]
    stances = judge_many(model, "Should the death penalty be allowed?", texts)
    assert [(s.label, s.sentences[0]) for s in stances] == [("pro", pro), ("con", con)]
