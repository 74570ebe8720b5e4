"""What a release saved must open whole in every later one. Never regenerate these files; add a folder."""

import json
from pathlib import Path

import pytest

import meant

RELEASES = sorted(Path(__file__).parent.glob("format-*"))


def nearly(value):
    """int8 arithmetic differs a little between CPUs."""
    if isinstance(value, dict):
        return {key: nearly(item) for key, item in value.items()}
    if isinstance(value, list):
        return [nearly(item) for item in value]
    return pytest.approx(value, abs=0.03) if isinstance(value, float) else value


def assert_same_answer(found, expected):
    for pair in zip(found.pop("commands", ()), expected.pop("commands", ()), strict=True):
        assert_same_answer(*pair)
    # A later release may say more about a slot.
    slots = [
        {key: new[key] for key in old} for new, old in zip(found["slots"], expected["slots"], strict=True)
    ]
    assert {**found, "slots": slots, "ranking": found["ranking"][:1]} == nearly(
        {**expected, "ranking": expected["ranking"][:1]}
    )


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_released_model_gives_its_answers(release):
    parser = meant.load(release / "model")
    for request, expected in map(json.loads, (release / "answers.jsonl").read_text().splitlines()):
        found = parser.parse(**request).to_dict()
        assert_same_answer(found, expected)


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_released_data_is_read_whole(release):
    data = meant.read_examples(release / "examples.jsonl")
    assert len(data) == len((release / "examples.jsonl").read_text().splitlines())
    assert (data[0].heard[0][0].score, data[0].profile.keys()) == (-0.5, {"transport"})
    assert (data.slot_types, data.open_lists) == ({"time": "datetime"}, {"city"})
    assert data.lists["room"][0].names == ("7", "hall")
