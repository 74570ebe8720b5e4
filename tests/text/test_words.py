"""Words, tags, and slots carried to a transcript."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from meant.text.alignment import align, carry_slots
from meant.text.tags import WordSpan, legal_moves, to_spans, to_tags
from meant.text.words import split_words, word_forms

seeded = settings(derandomize=True, deadline=None)
sentences = st.lists(st.sampled_from(["a", "at", "nine", "night", "me"]), max_size=7)


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        ("Turn off, desk lamp.", "turn off desk lamp"),
        ("周五在上海ABC开会", "周 五 在 上 海 abc 开 会"),
        ("mom’s list", "mom s list"),
        ("9:30 p. m. on B.B.C.", "9:30 pm on bbc"),
        ("set it to -3.5° or 75%", "set it to -3.5 ° or 75 %"),
        ("Radio-4", "radio 4"),
        ("14 - 6, 14/6 and 14 / -6", "14 - 6 14 / 6 and 14 / -6"),
        ("25/12/1960 or 555-0142", "25 12 1960 or 555 0142"),
        ("–5 or 2²", "-5 or 2 2"),
        ("cre\u0300me ＡＢ", "crème ab"),
        ("बत्ती बंद करो", "बत्ती बंद करो"),
        ("👩‍👧 ...", ""),
    ],
)
def test_word_forms(text, forms):
    assert word_forms(text) == tuple(forms.split())


@seeded
@given(st.text())
def test_words_lie_in_order_within_the_text(text):
    words = split_words(text)
    assert all(word.form and 0 <= word.start < word.end <= len(text) for word in words)
    assert all(first.end <= second.start for first, second in pairwise(words))


@seeded
@given(st.lists(st.integers(0, 6), min_size=1, max_size=12))
def test_any_tags_give_runs_whose_tags_are_legal_and_give_them_back(tags):
    runs = to_spans(tags)
    mended = to_tags(runs, len(tags))
    may_start, may_follow = legal_moves(3)
    assert to_spans(mended) == runs
    assert may_start[mended[0]]
    assert all(may_follow[move] for move in pairwise(mended))


@seeded
@given(sentences, sentences)
def test_alignment_uses_every_word_once_and_in_order(said, heard):
    pairs = align(said, heard)
    for side, words in enumerate((said, heard)):
        assert [pair[side] for pair in pairs if pair[side] is not None] == list(range(len(words)))


@seeded
@given(st.data(), sentences, sentences)
def test_carried_slots_lie_in_order_within_the_transcript(data, said, heard):
    runs = to_spans([data.draw(st.integers(0, 4)) for _ in said])
    assert carry_slots(runs, said, said) == runs
    edges = [edge for run in carry_slots(runs, said, heard) or () for edge in (run.start, run.stop)]
    assert [0, *edges, len(heard)] == sorted([0, *edges, len(heard)])


@pytest.mark.parametrize(
    ("heard", "carried"),
    [
        ("wait me at have past nine please", [WordSpan(0, 3, 6)]),
        ("me at half past nine please", [WordSpan(0, 2, 5)]),
        ("wake me at half er past nine please", [WordSpan(0, 3, 7)]),
        ("wake me at please", []),
        ("wake me athalf past nine please", None),
    ],
)
def test_carrying_a_slot(heard, carried):
    said = word_forms("wake me at half past nine please")
    assert carry_slots([WordSpan(0, 3, 6)], said, heard.split()) == carried
