import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from meant.evaluation.metrics import word_error_rate
from meant.sound.mishearing import Mishearer
from meant.sound.pronunciations import build_lexicon
from meant.text.tags import WordSpan, to_spans, to_tags
from meant.text.words import word_forms

WORDS = word_forms("wake wait me up at nine night the weather whether in oslo to day today play a tune")


def mishearer(words=WORDS):
    return Mishearer(build_lexicon(Counter(words)), Counter(words), {})


def heard(one, text, rate=0.3):
    rng = random.Random(0)
    return Counter(one.text(text, rate, rng) for _ in range(2000))


def test_words_are_swapped_split_merged_dropped_and_added():
    found = heard(mishearer(), "The weather, today")
    assert {"The whether, today", "The , today"} <= found.keys()
    assert any(len(word_forms(text)) == 4 and "The weather," in text and "today" in text for text in found)
    assert "today" in heard(mishearer(), "to day")
    assert "in to" in heard(mishearer(), "into")


def test_the_rate_is_about_the_word_error_rate():
    text = "wake me up at nine in oslo today"
    assert word_error_rate((text, one) for one in heard(mishearer(), text, 0.2).elements()) == pytest.approx(
        20, abs=4
    )
    assert list(heard(mishearer(), text, 0.0)) == [text]


def test_chinese_goes_by_pinyin_and_other_languages_by_spelling():
    found = heard(mishearer(word_forms("关灯 观 等 吃")), "关灯")
    assert min(found["观灯"], found["关等"]) > 5 * found["关吃"]
    assert (
        heard(mishearer(word_forms("licht nicht ausschalten")), "licht ausschalten")["nicht ausschalten"] > 50
    )


def test_real_confusions_are_learnt():
    one = mishearer()
    assert "in arse low" not in heard(one, "in oslo")
    one.learn([(word_forms("rain in oslo"), word_forms("rain in arse low"))] * 5)
    assert heard(one, "in oslo")["in arse low"] > 100


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(WORDS), st.integers(0, 4)), min_size=1, max_size=12), st.randoms())
def test_slots_keep_their_order_and_lie_within_the_sentence(tagged, rng):
    forms, tags = zip(*tagged, strict=True)
    spans = to_spans(tags)
    words, carried = mishearer().with_slots(forms, spans, 0.5, rng)
    assert words
    assert to_spans(to_tags(carried, len(words))) == carried
    remaining = iter(span.slot for span in spans)
    assert all(span.slot in remaining for span in carried)


def test_a_slot_stays_on_its_words():
    one, rng = mishearer(), random.Random(0)
    one.learn([(("oslo",), ("arse", "low"))] * 50)
    for _ in range(300):
        words, spans = one.with_slots(("weather", "in", "oslo", "today"), [WordSpan(0, 2, 3)], 0.3, rng)
        if "arse" in words:
            assert [words[span.start : span.stop] for span in spans] == [("arse", "low")]
