"""What a release saved must open whole in every later one. Never regenerate these files; add a folder."""

import json
from pathlib import Path

import pytest

import meant

RELEASES = sorted(Path(__file__).parent.glob("format-*"))


def meaning(answer):
    """The intents and slots. A later release may be more or less sure of them, and say more about a slot."""

    def slots(key):
        return [
            [slot[part] for part in ("name", "text", "start", "end", "value")] for slot in answer.get(key, ())
        ]

    commands = [meaning(command) for command in answer.get("commands", ())]
    return (
        answer["text"],
        answer["intent"],
        answer.get("negated"),
        slots("slots"),
        slots("excluded"),
        commands,
    )


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_released_model_and_its_copy_give_its_intents_and_slots(release, tmp_path):
    parser = meant.load(release / "model")
    parser.model.save(tmp_path / "copy")
    copy = meant.load(tmp_path / "copy")
    for request, expected in map(json.loads, (release / "answers.jsonl").read_text().splitlines()):
        assert meaning(parser.parse(**request).to_dict()) == meaning(expected)
        assert copy.parse(**request) == parser.parse(**request)
    assert parser.parse("lights off in the hall").decision == "accept"


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_released_data_is_read_whole(release):
    data = meant.read_examples(release / "examples.jsonl")
    assert len(data) == len((release / "examples.jsonl").read_text().splitlines())
    assert (data[0].heard[0][0].score, data[0].profile.keys()) == (-0.5, {"transport"})
    assert (data.slot_types, data.open_lists) == ({"time": "datetime"}, {"city"})
    assert data.lists["room"][0].names == ("7", "hall")
