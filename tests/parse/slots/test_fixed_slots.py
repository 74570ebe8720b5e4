"""Slots that no word carries."""

import json

import pytest
from samples import row, write_jsonl

import meant
from meant.check.trainable import require_trainable
from meant.data.examples import Span

ROOMS = "hall", "kitchen", "bedroom", "garage"
KINDS = {"lights off in the {}": "light", "darken the {}": "light", "stop the fan in the {}": "fan"}


def rows():
    for room in ROOMS:
        marked = f"[{room}](room)"
        for text, domain in KINDS.items():
            found = row(text.format(marked), "off")
            yield found | {"slots": [*found["slots"], {"name": "domain", "value": domain}]}
        yield row(f"everything off in the {marked}", "off")
        yield row(f"how warm is the {marked}", "ask")


def test_they_are_learnt_returned_and_scored(train, tmp_path):
    write_jsonl(path := tmp_path / "rows.jsonl", rows())
    examples = meant.read_examples(path)
    torn = [meant.Example("kill it", "off", [Span("domain", 0, 0, one)]) for one in ("light", "fan")]
    parser = train([*examples, *torn] * 3, spoken=False, calibrate=False)

    def fixed(text):
        return [(slot.name, slot.value, slot.doubt) for slot in parser.parse(text).slots if not slot.text]

    assert fixed("darken the hall") == [("domain", "light", None)]
    assert fixed("stop the fan in the garage") == [("domain", "fan", None)]
    assert fixed("everything off in the hall") == fixed("how warm is the hall") == []
    slot = parser.parse("darken the hall").to_dict()["slots"][0]
    assert (slot["text"], slot["start"], slot["end"]) == ("", 0, 0)

    unsure = parser.parse("kill it")
    assert (unsure.decision, len(unsure.slots[0].alternatives)) == ("confirm", 1)
    assert "no word carries it" in unsure.slots[0].doubt

    assert meant.evaluate(parser, examples).to_dict()["text"]["overall"] == 100
    write_jsonl(path, [json.loads(json.dumps(one).replace('"fan"}', '"light"}')) for one in rows()])
    assert meant.evaluate(parser, meant.read_examples(path)).to_dict()["text"]["overall"] == 80


def test_they_are_written_back_without_offsets(tmp_path, run):
    write_jsonl(path := tmp_path / "rows.jsonl", rows())
    assert json.loads(run("convert", path)[1].splitlines()[0])["slots"][0] == {
        "name": "domain",
        "value": "light",
    }


def test_offsets_that_were_forgotten_are_pointed_out(tmp_path, caplog):
    lost = [
        {"text": f"to the {room}", "intent": "go", "slots": [{"name": "room", "value": room}]}
        for room in ROOMS
    ]
    write_jsonl(path := tmp_path / "rows.jsonl", lost)
    require_trainable(meant.read_examples(path), [], meant.Config())
    assert "rows.jsonl:1: slot 'room' has no `start` and `end`" in caplog.text
    write_jsonl(path, [{"text": "go", "intent": "go", "slots": [{"name": "room"}]}])
    with pytest.raises(meant.MeantError, match="start: this key is missing"):
        meant.read_examples(path)
