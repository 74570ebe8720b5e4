"""Listed codes and names, found from several hypotheses."""

import pytest

from meant.lang.vocabulary import load_language
from meant.sound.lexicon import Lexicon
from meant.values.entries import check_lists
from meant.values.lists import EntryList
from meant.values.settings import SlotSettings
from meant.values.value import Context

CONTEXT = Context(load_language("en-GB"), SlotSettings(), None)
CODES = ["KT48213", "KD48213", "RB70955", "MX31006", *(f"ZZ{n:05}" for n in range(0, 90_000, 997))]
NAMES = ["Philippa Marsh", "Alexa Stone", "Jon Pryce", "John Price", "Rosalind Okoro"]


def nearest(kind, texts, weights=None, match="sound"):
    entries = check_lists({"slot": CODES if kind == "code" else NAMES})["slot"]
    return EntryList(entries, Lexicon.by_spelling(), "en", match).nearest(kind, texts, CONTEXT, weights)


@pytest.mark.parametrize(
    ("kind", "texts", "value", "code"),
    [
        ("code", ["r b seven oh nine double five"], "RB70955", None),
        ("code", ["r d 70955"], "RB70955", None),
        ("code", ["b 70955"], "RB70955", None),
        ("code", ["and x 3 1 0 0 sex", "m x 3 1 0 0 sex"], "MX31006", None),
        ("code", ["r b 70"], "RB70955", "unsure_slot"),
        ("code", ["r b 70155"], "RB70955", "unsure_slot"),
        ("code", ["k 48213"], "KT48213", "ambiguous"),
        ("code", ["k t 48213", "k d 48213"], "KT48213", "ambiguous"),
        ("name", ["it's Filippa Marsh", "fill a marsh"], "Philippa Marsh", None),
        ("name", ["r o s a l i n d o k o r o"], "Rosalind Okoro", None),
        ("name", ["Alex Stone"], "Alexa Stone", "unsure_slot"),
        ("name", ["Jon Price"], "Jon Pryce", "ambiguous"),
    ],
)
def test_an_entry_is_sure_only_if_it_is_clearly_the_nearest(kind, texts, value, code):
    match = nearest(kind, texts)
    assert value in (match.value, *match.alternatives[: code == "ambiguous"])
    assert (match.doubt and match.doubt.code) == code


def test_weights_settle_between_hypotheses():
    assert nearest("code", ["k t 48213", "k d 48213"], [0.1, 0.9]).value == "KD48213"


def test_what_is_far_from_every_entry_has_none():
    assert nearest("code", ["w w 1"]) is nearest("name", ["Bartholomew Higgins"]) is None
    assert nearest("code", ["", "?"]) is None


def test_match_turns_guessing_off():
    assert nearest("code", ["r d 70955"], match="spelling") is None
    assert nearest("code", ["r d 70955", "r b 70955"], match="spelling").value == "RB70955"
