"""Examples that are not plain commands."""

from samples import example, home, plan

from meant.text.tags import Cue

BOTH = example(
    "lights off in the [hall](room) and then play [rock and roll](genre)",
    "music",
    commands=["music", "lights"],
)


def test_several_commands_are_cut_where_they_part_whatever_the_labels_order():
    made = plan([*home(each=6), BOTH])
    parts = [
        (made.labels.intents[row.intent], row.typed.forms, len(row.typed.spans)) for row in made.rows[-2:]
    ]
    assert parts == [
        ("lights", ("lights", "off", "in", "the", "hall"), 1),
        ("music", ("play", "rock", "and", "roll"), 1),
    ]
    assert made.spoken[0].typed.cues == [0] * 5 + [Cue.JOIN] * 2 + [0] * 4
    assert made.manifest(64).multi_intents == (("music", "lights"),)


def test_without_cues_they_are_one_intent_as_in_rasa():
    assert "music+lights" in plan([*home(each=6), BOTH], spoken=False).labels.intents


def test_a_negated_example_teaches_the_cue_and_not_the_intent(caplog):
    negated = [example(text, "music", negated=True) for text in ("never play jazz", "skip playing jazz")]
    made = plan([*home(each=6), *negated])
    assert len(made.rows) == 30
    assert [(row.typed.cues, row.teaches_intent) for row in made.spoken] == [([Cue.NEGATION, 0, 0], False)]
    assert "'skip playing jazz': the cue is not among" in caplog.text
