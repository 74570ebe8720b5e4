import re

import numpy as np
import pytest

from meant.parse.commands.clauses import MAX_COMMANDS, meant_or_not, split_clauses
from meant.text.tags import Cue
from meant.text.words import split_words

MARKS = dict(zip(("", "f", "r", "n", "x", "X", "j", "s", "t"), Cue, strict=True))


def clauses(marked, tags=()):
    """`don/n t/n play` has two words of negation. In `and/j?`, the tagger thinks a join the less likely."""
    found = re.findall(r"(\w+)/?(\w?)(\??)", marked)
    scores = np.zeros((len(found), len(Cue)), dtype=np.float32)
    for row, (_, mark, unsure) in zip(scores, found, strict=True):
        row[MARKS[mark]] = 10
        row[Cue.KEEP] += 10.4 * bool(unsure)
    words = split_words(" ".join(word for word, *_ in found))
    return split_clauses(words, meant_or_not(scores), tags or [0] * len(found))


@pytest.mark.parametrize(
    ("marked", "commands"),
    [
        ("um/f play rock/r no/r jazz thanks/f", ["play jazz"]),
        ("play jazz and/j then/j um/f call mum", ["play jazz", "call mum"]),
        ("play jazz call/s mum", ["play jazz", "call mum"]),
        ("and/j play jazz and/j", ["play jazz"]),
        ("play jazz tomorrow/t", ["play jazz tomorrow"]),
        ("never/n mind/n", ["never mind"]),
    ],
)
def test_commands_keep_the_words_that_were_meant(marked, commands):
    assert [" ".join(word.form for word in clause.words) for clause in clauses(marked)] == commands


@pytest.mark.parametrize(
    ("marked", "tags"),
    [
        ("play hip hop no/r jazz", [0, 1, 2, 0, 1]),
        ("play hip hop/r no/r jazz", [0, 1, 2, 0, 1]),
        ("play rock/r i/r beg/r? pardon/r jazz", ()),
    ],
)
def test_a_repair_that_is_marked_in_part_is_taken_whole_but_not_for_sure(marked, tags):
    (clause,) = clauses(marked, tags)
    assert ([word.form for word in clause.words], clause.risk > 0.3) == (["play", "jazz"], True)


def test_a_command_that_is_taken_back_for_good_is_not_left_standing():
    assert clauses("play jazz scrap/r that/r")[0].negated
    assert clauses("play/r jazz/r oh/r scrap/r that/r")[0].risk == 1


def test_a_negation_belongs_to_its_own_command():
    first, second = clauses("play jazz but/j never/n call mum")
    assert (first.negated, second.negated, second.start, second.end) == (False, True, 14, 28)


@pytest.mark.parametrize(
    ("marked", "doubt"),
    [
        ("hardly/n? play jazz", "negated"),
        ("play jazz plus/j? call mum", "several_commands"),
        ("play rock/r? er/r jazz", "correction"),
        ("play jazz actually/r leave it", "correction"),
        ("play anything/x but/x that", "correction"),
    ],
)
def test_a_likely_other_reading_is_a_risk(marked, doubt):
    (clause,) = clauses(marked)
    assert clause.risk > 0.3
    assert clause.doubt.code == doubt


def test_commands_past_the_limit_stay_in_the_last():
    found = clauses(" and/j ".join(["play jazz"] * 25))
    assert [clause.risk > 0.5 for clause in found] == [False] * (MAX_COMMANDS - 1) + [True]
    assert len(found[-1].words) == 2 * 16
