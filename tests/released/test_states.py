"""A dialogue's state that a release stored must open in every later one. Never regenerate these files."""

import json
from pathlib import Path

import pytest

import meant

HERE = Path(__file__).parent


@pytest.mark.parametrize("release", sorted(HERE.glob("dialogue-*")), ids=lambda path: path.name)
def test_a_call_goes_on_from_each_stored_state(release):
    line = meant.Dialogue(meant.load(HERE / "format-2" / "model"), release / "dialogue.toml")
    for step in map(json.loads, (release / "steps.jsonl").read_text(encoding="utf-8").splitlines()):
        turn = line.step(step["state"], **step["event"])
        assert (turn.do, turn.intent) == (step["do"], step["intent"]), step["event"]
