"""Reading slots with no model: the markup in a text stands in for the tagger."""

from collections import Counter
from functools import cache
from types import SimpleNamespace

import numpy as np
from samples import example

from meant.model.crf import SlotDecoder
from meant.model.manifest import Manifest
from meant.model.usage import Usage
from meant.parse.slots.reader import SlotReader
from meant.sound.pronunciations import build_lexicon
from meant.text.tags import covered_words
from meant.text.words import split_words
from meant.values.dates import read_now
from meant.values.entries import check_lists

MONDAY = read_now("2027-01-04T11:00:00+01:00[Europe/Oslo]")


@cache
def lexicon():
    return build_lexicon(Counter(["the"]))


def reader(slots, lists=None, language="en", uses=None):
    """`slots` gives each name its type or its settings. Both intents have them all."""
    slots = {name: given if isinstance(given, dict) else {"type": given} for name, given in slots.items()}
    count = len(slots)
    manifest = Manifest(
        intents=("first", "second"),
        out_of_scope=False,
        slots=[(name, None, None) for name in slots],
        tags=[{"usual": i} for i in range(count)],
        intent_tags=[range(count)] * 2,
        slot_types={name: given["type"] for name, given in slots.items() if given.get("type")},
        open_lists=[name for name, given in slots.items() if given.get("open")],
        slot_settings=slots,
        language=language,
        profile=(),
        max_tokens=64,
        config={},
    )
    size = 2 * count + 1
    decoder = SlotDecoder(np.zeros((2, size)), np.zeros(size), np.zeros((size, size)), np.zeros(size))
    parts = {"lexicon": lexicon(), "words": {}, "lists": check_lists(lists), "usage": Usage(slots=uses or {})}
    parts["wording"] = SimpleNamespace(filler_words={"please"})
    return SlotReader(SimpleNamespace(manifest=manifest, decoder=decoder, **parts))


def read(marked, slots, lists=None, language="en", now=MONDAY, margin=12.0, intent=0, uses=None):
    """`margin` is how far the tagger prefers each word's tag to any other."""
    row = example(marked, "first")
    words = split_words(row.text)
    scores = np.zeros((len(words), 2 * len(slots) + 1))
    scores[:, 0] = margin
    for span in row.slots:
        covered = covered_words(words, span.start, span.end)
        for i in covered:
            scores[i, 0], scores[i, 2 * list(slots).index(span.name) + 1 + (i > covered.start)] = 0, margin
    reading = reader(slots, lists, language, uses).read(row.text, words, scores, intent, now)
    assert all(row.text[slot.start : slot.end] == slot.text for slot in reading.slots)
    return reading


def is_sure(reading):
    return not reading.reasons and not any(slot.doubt for slot in reading.slots)


def values(reading):
    return {slot.name: slot.value for slot in reading.slots}
