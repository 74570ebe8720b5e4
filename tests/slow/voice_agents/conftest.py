"""These tests need the packages in requirements.txt, and no torch. They call no service."""

import sys
from pathlib import Path

import pytest

import meant

ROOT = Path(__file__).parents[3]
sys.path.insert(0, str(ROOT / "examples"))


@pytest.fixture(scope="session")
def parser():
    return meant.load(ROOT / "tests" / "released" / "format-1" / "model")


@pytest.fixture
def call(parser, tmp_path):
    from phone_line import Call

    script = 'ask.room = "Which room?"\ntasks.lights = {about = "put the lights out", needs = ["room"]}'
    (tmp_path / "dialogue.toml").write_text(script, encoding="utf-8")
    line = meant.Dialogue(parser, tmp_path / "dialogue.toml")
    return Call(line, lambda intent, values: {"done": f"The {values['room']} is dark."})
