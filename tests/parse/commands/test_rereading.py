from dataclasses import replace

import numpy as np
import pytest

from meant.parse.commands.clauses import meant_or_not, split_clauses
from meant.parse.commands.command import Command, forms_of
from meant.parse.commands.rereading import reread
from meant.text.tags import Cue
from meant.text.words import split_words


def doubts(model, text, cue=None):
    """The codes before and after. The tagger gives `cue` two chances in five at the word in capitals."""
    words, profile = split_words(text), model.schema.encode({})
    scores = np.full((len(words), len(Cue)), -20, dtype=np.float32)
    scores[:, Cue.KEEP] = 0
    if cue:
        scores[[word.isupper() for word in text.split()], cue] = -0.4
    (clause,) = split_clauses(words, meant_or_not(scores), [0] * len(words))
    command = Command(text, clause, model.graphs.encode(model.featuriser(forms_of(words)), profile))
    return tuple(
        one.clause.doubt and one.clause.doubt.code for one in (command, reread(model, command, profile))
    )


@pytest.fixture
def slotless(parser):
    manifest = parser.model.manifest
    tags = ((),) * len(manifest.intent_tags)
    return replace(parser.model, manifest=manifest.model_copy(update={"intent_tags": tags}))


def test_a_second_command_is_noticed_though_the_tagger_saw_no_join(parser):
    assert doubts(parser.model, "turn off the hall lights and wake me at nine") == (None, "several_commands")
    assert doubts(parser.model, "set an alarm for nine and wake me at nine") == (None, None)


@pytest.mark.parametrize(
    ("word", "cue", "code"), [("AND", Cue.JOIN, "several_commands"), ("NO", Cue.REPAIR, "correction")]
)
def test_saying_one_thing_twice_needs_no_question_where_it_has_no_slots(parser, slotless, word, cue, code):
    twice = f"turn off the hall lights {word} lights off in the hall"
    assert doubts(slotless, twice, cue) == (code, None)
    assert doubts(parser.model, twice, cue) == (code, code)
    assert (
        doubts(slotless, f"turn off the hall lights please turn off the lights {word} play jazz", cue)[1]
        == code
    )


def test_a_negation_or_an_exclusion_is_never_cleared(slotless):
    text = "turn off the hall lights NOT lights off in the hall"
    assert [doubts(slotless, text, cue)[1] for cue in (Cue.NEGATION, Cue.EXCLUSION)] == [
        "negated",
        "correction",
    ]


def test_the_level_of_the_traffic_makes_no_command_of_a_remark(parser):
    lenient = replace(parser.model, selector=parser.model.selector.model_copy(update={"level": 50.0}))
    assert doubts(lenient, "turn off the hall lights and quiz vex zebu") == (None, None)
