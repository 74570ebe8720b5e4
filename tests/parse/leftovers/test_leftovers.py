"""Accounting for words, with the network's marks given by hand."""

import re
from types import SimpleNamespace

import numpy as np
import pytest
from samples import example, plan

from meant.model.graphs import Encoded
from meant.parse.commands.clauses import Clause
from meant.parse.commands.command import Command
from meant.parse.leftovers import account_for_words
from meant.parse.result import Slot
from meant.parse.slots.reader import Reading
from meant.parse.slots.reading import Filled
from meant.text.tags import Cue
from meant.text.words import split_words
from meant.training.plain_words import find_wording

STORY = "hello there my sister was here all week and we talked about the garden and the house"


def reasons(marked, examples=("book a table on [friday](day)",), language="en", asked=()):
    """For the first of two intents. The network takes words in capitals for restrictions."""
    others = example("wake me at [six](time)", "wake")
    made = plan([*(example(text, "book") for text in examples), others], language=language)
    ngrams = SimpleNamespace(scores=lambda forms: [forms == ("book",), 0])
    model = SimpleNamespace(manifest=made.manifest(512), wording=find_wording(made), ngrams=ngrams)
    said = example(marked, "book")
    words = split_words(said.text)
    scores = np.zeros((len(words), len(Cue)), dtype=np.float32)
    scores[:, Cue.RESTRICTION] = [
        9 if re.match("[A-Z]{2}", said.text[w.start : w.end]) else -3 for w in words
    ]
    command = Command(said.text, Clause.whole(words), Encoded(None, None, scores))
    slots = tuple(Slot(s.name, "", s.start, s.end, "", 1.0) for s in said.slots)
    found = account_for_words(model, Filled(command, Reading(slots, 1.0), ()), 0, asked).reading.reasons
    return [(reason.code, said.text[reason.start : reason.end]) for reason in found]


def test_a_restriction_is_accounted_for_by_a_slot_that_the_intent_has_or_that_was_asked_for():
    assert reasons("book a table on [FRIDAY](day)") == []
    assert reasons("book a table EVERY OTHER [FRIDAY](day)") == [("unused_words", "EVERY OTHER")]
    assert reasons("book a table at [SIX](time)") == [("unused_words", "SIX")]
    assert reasons("book a table at [SIX](time)", asked=["time"]) == []


@pytest.mark.parametrize(
    ("language", "later", "plain"),
    [
        ("en", "tomorrow", "now today yesterday"),
        ("de", "Freitag", "jetzt heute gestern"),
        ("es", "mañana", "ahora hoy ayer"),
        ("fr", "demain", "maintenant hier"),
    ],
)
def test_a_later_time_is_left_over_though_the_network_leans_against_it(language, later, plain):
    assert reasons(f"book {later}", language=language) == [("unused_words", later)]
    assert reasons(f"book {plain}", language=language) == []


def test_in_a_story_only_a_condition_counts_far_from_the_request_and_its_slots():
    assert reasons(f"TOMORROW {STORY} so book a table") == []
    assert reasons(f"{STORY} so book a table TOMORROW") == [("unused_words", "TOMORROW")]
    assert reasons(f"i might do [friday](day) {STORY} so book a table") == [("unused_words", "i might")]
    assert reasons(f"if it rains {STORY} so book a table") == [("condition", "if")]


def test_a_guard_word_is_plain_in_a_slot_and_where_the_examples_have_its_kind():
    assert reasons("skip the table") == [("unused_words", "skip")]
    assert reasons("book a table on [skip day](day)") == []
    assert reasons("skip the table", ["cancel the table"]) == []


def test_one_example_among_many_excuses_only_its_own_wording():
    examples = [*(f"book table {number}" for number in range(60)), "book the non stop menu please"]
    assert reasons("book the non stop menu please", examples) == []
    assert reasons("stop the booking", examples) == [("unused_words", "stop")]


@pytest.mark.parametrize(
    ("language", "code", "guarded", "plain"),
    [
        ("en", "condition", "close the window in case it rains", "close the window if that's okay"),
        ("de", "condition", "schließ das Fenster, wenn es regnet", "schließ das Fenster, wenn es geht"),
        ("es", "condition", "cierra la ventana si llueve", "cierra la ventana cuando puedas"),
        ("fr", "condition", "ferme la fenêtre s'il pleut", "ferme la fenêtre s'il te plaît"),
        ("zh", "condition", "如果下雨就关窗", "如果可以的话请关窗"),
        ("en", "unused_words", "I was going to book the table", "I was going to ask you to book the table"),
        ("en", "unused_words", "I might book", "I might as well book"),
        ("de", "unused_words", "soll ich den Tisch buchen", "ich muss den Tisch buchen"),
        ("es", "unused_words", "estoy pensando en reservar", "quiero reservar"),
        ("fr", "unused_words", "j'ai failli réserver", "je veux réserver"),
        ("zh", "unused_words", "我可能要预约", "我要预约"),
        ("de", "unused_words", "Licht aus außer der Lampe", "Licht aus"),
        ("es", "unused_words", "abre todo excepto la puerta", "abre todo"),
        ("fr", "unused_words", "ouvre tout sauf la porte", "ouvre tout"),
        ("zh", "unused_words", "我没预约", "有没有预约"),
        ("de", "cut_off", "buche einen Tisch und", "buche einen Tisch und Stühle"),
    ],
)
def test_each_language_tells_a_guard_from_its_likeness(language, code, guarded, plain):
    assert [found for found, _ in reasons(guarded, language=language)] == [code]
    assert reasons(plain, language=language) == []
