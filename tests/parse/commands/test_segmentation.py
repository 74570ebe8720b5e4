from dataclasses import replace

import numpy as np
import pytest

from meant.parse.commands.command import forms_of
from meant.parse.commands.segmentation import find_commands
from meant.text.tags import Cue
from meant.text.words import split_words


def commands(parser, text, marks):
    """`marks` gives some words' cue and its score, beside 0 for keeping them."""
    model, words = parser.model, split_words(text)
    scores = np.full((len(words), len(Cue)), -20, dtype=np.float32)
    scores[:, Cue.KEEP] = 0
    for position, (cue, score) in marks.items():
        scores[position, cue] = score

    class Marking:
        classify = model.graphs.classify

        def encode(self, *inputs):
            return model.graphs.encode(*inputs)._replace(cue_scores=scores)

    tokens, profile = model.featuriser(forms_of(words)), model.schema.encode({})
    found = find_commands(replace(model, graphs=Marking()), text, words, tokens, profile)
    return [" ".join(command.forms) for command in found]


@pytest.mark.parametrize(("mark", "count"), [(",", 2), ("", 1)])
def test_a_comma_tips_a_doubtful_start(parser, mark, count):
    assert len(commands(parser, f"put on jazz music{mark} wake me at nine", {4: (Cue.START, -3)})) == count


def test_clauses_of_one_intent_are_one_command_unless_they_fill_a_slot_twice(parser):
    assert len(commands(parser, "lights off and lights off in the hall", {2: (Cue.JOIN, 1)})) == 1
    assert commands(parser, "play jazz and play rock", {2: (Cue.JOIN, 9)}) == ["play jazz", "play rock"]


def test_a_name_is_not_dropped_as_a_filler(parser):
    assert commands(parser, "please book a train to quito", {5: (Cue.FILLER, 9)})[0].endswith("quito")
