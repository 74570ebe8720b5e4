"""Drawing a phrase and saying a value. Both must read back."""

import re
from random import Random
from typing import get_args

import pytest

from meant.lang.vocabulary import load_language
from meant.text.fields import SlotType
from meant.values import typed
from meant.values.dates import read_now
from meant.values.settings import RANGE_TYPES, SlotSettings
from meant.values.typed import draw_phrase, read_text, say_value
from meant.values.value import Context

NOW = read_now("2027-01-06T10:00:00+00:00")
FULL = ["en-GB", "en-US", "de", "es", "fr", "zh"]
POSTCODE = "[A-Z]{1,2}[0-9][A-Z0-9]?[0-9][A-Z]{2}"


def context(language="en-GB", **settings):
    return Context(load_language(language), SlotSettings(**settings), NOW)


def drawn(kind, slot, count=40, **keys):
    rng = Random(0)
    return [draw_phrase(kind, slot, rng, **keys) for _ in range(count)]


@pytest.mark.parametrize("language", [*FULL, "it", "sv"])
def test_a_drawn_phrase_reads_back_at_the_first_try(language, monkeypatch):
    monkeypatch.setattr(typed, "_MAX_DRAWS", 1)
    slots = [(kind, {}) for kind in get_args(SlotType)]
    for kind, settings in [*slots, ("date", {"when": "past"}), ("code", {"pattern": POSTCODE})]:
        slot = context(language, **settings)
        for phrase in drawn(kind, slot) if slot.language.reads(kind) else ():
            assert read_text(kind, phrase, slot), (kind, phrase)


@pytest.mark.parametrize("language", FULL)
@pytest.mark.parametrize("kind", get_args(SlotType))
def test_a_said_value_reads_back(language, kind):
    slot = context(language, **{"between": ["10:00", "21:00"]} if "time" in kind else {})
    phrases = drawn(kind, slot, 12) + drawn(kind, slot, 8 * (kind in RANGE_TYPES), bounded=True)
    for value in (read_text(kind, phrase, slot).value for phrase in phrases):
        said = say_value(kind, value, slot)
        assert read_text(kind, said, slot).value == value, said


@pytest.mark.parametrize("language", FULL)
@pytest.mark.parametrize("kind", RANGE_TYPES)
def test_bounded_phrases_are_ranges(language, kind):
    slot = context(language)
    values = [read_text(kind, phrase, slot).value for phrase in drawn(kind, slot, 20, bounded=True)]
    assert {(value["from"] is None, value["to"] is None) for value in values} == {
        (True, False),
        (False, True),
        (False, False),
    }


def test_drawing_covers_the_type_within_its_settings():
    slot = context(between=["22:00", "03:00"])
    hours = {read_text("time", phrase, slot).value[:2] for phrase in drawn("time", slot, 80)}
    assert hours - {"03"} == {"22", "23", "00", "01", "02"}
    assert {"7", "seven", "12", "twelve"} <= set(drawn("number", context(), 300))
    slot = context(pattern=r"[a-c]{2}-\d{3}")
    codes = {read_text("code", phrase, slot).value for phrase in drawn("code", slot)}
    assert len(codes) > 30
    assert all(re.fullmatch(slot.settings.pattern, code) for code in codes)
    assert drawn("code", context(pattern="é"), 1) == [""]
    assert all("Okoro" in phrase for phrase in drawn("name", context(), names=["okoro"]))


@pytest.mark.parametrize(
    ("language", "kind", "value", "said"),
    [
        ("en-GB", "date", "2027-01-08", "Friday the 8th of January"),
        ("en-US", "date", "2027-01-22", "Friday, January 22nd"),
        ("en-GB", "date", "1985-03-11", "the 11th of March 1985"),
        ("en", "time", {"from": "15:00:00", "to": None}, "after 3 pm"),
        ("en", "time", {"from": "09:30:00", "to": "12:00:00"}, "between 9:30 am and noon"),
        ("en", "duration", 5400, "1 hour and 30 minutes"),
        ("en", "number", {"from": None, "to": 8}, "up to 8"),
        ("en", "code", "QX4471902", "Q X, 4 4 7, 1 9 0 2"),
        ("en", "code", "LS116QT", "L S 1 1, 6 Q T"),
        ("en-GB", "phone", "07911654321", "0 7 9 1 1, 6 5 4, 3 2 1"),
        ("en", "email", "j.smyth74@yahoo.co.uk", "J, dot S M Y T H, 7 4, at yahoo dot co dot uk"),
        ("de", "datetime", "2027-01-08T15:30:00+00:00", "Freitag, 8. Januar um 15 Uhr 30"),
        ("de", "number", -2.5, "minus 2,5"),
        ("es", "time", "13:00:00", "la 1 de la tarde"),
        ("fr", "date", "2027-02-01", "lundi 1er février"),
        ("zh", "datetime", "2027-01-08T15:00:00+00:00", "1月8日星期五下午3点"),
    ],
)
def test_saying(language, kind, value, said):
    assert say_value(kind, value, context(language)) == said


def test_spelling_out():
    assert say_value("name", "Jo Shaw", context(), spell=True) == "Jo Shaw, J O, S H A W"
    assert say_value("code", "BD12", context(), spell=True) == "B for Bravo, D for Delta, 1 2"
    assert say_value("code", "B12", context("de"), spell=True) == "B wie Berta, 1 2"
