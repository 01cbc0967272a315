"""From a corpus to a fine-tuned network. Only this and what it imports need the `neural` extra."""

import hashlib
import json
from dataclasses import astuple
from pathlib import Path

from echochamber.panels.stance.network import Vocabulary
from echochamber.panels.stance.passages import Case
from echochamber.training.stance.corpus import Corpus
from echochamber.training.stance.fine_tuning import fine_tune
from echochamber.training.stance.lessons import Lesson, lessons_from
from echochamber.training.stance.network import Network
from echochamber.training.stance.news import news_lessons
from echochamber.training.stance.pretrained import STUDENT
from echochamber.training.stance.vocabulary import cut_vocabulary


def learn(corpus: Corpus, checkpoints: Path) -> tuple[Network, bytes]:
    """With its vocabulary. Work on the same corpus goes on from where it stopped."""
    folder = checkpoints / _digest(corpus)
    lessons = _lessons(corpus, folder / "lessons.json")
    pretrained, full = STUDENT.load()
    texts = (part for lesson in lessons for part in lesson.case)
    vocabulary, kept_tokens = cut_vocabulary(full.backend_tokenizer, texts)
    network = Network(pretrained, kept_tokens)
    fine_tune(network, Vocabulary(vocabulary), lessons, folder / "network.pt")
    return network, vocabulary


def _lessons(corpus: Corpus, file: Path) -> list[Lesson]:
    if not file.exists():
        lessons = lessons_from(corpus, news_lessons(corpus.articles))
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(list(map(astuple, lessons))))
    return [Lesson(Case(*case), *rest) for case, *rest in json.loads(file.read_text())]


def _digest(corpus: Corpus) -> str:
    labels = [(debate.id, debate.question, debate.sides.tolist()) for debate in corpus.debates]
    return hashlib.sha256(ascii((corpus.arguments, corpus.articles, labels)).encode()).hexdigest()
