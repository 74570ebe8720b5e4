import pytest
from scripted import FILE, Phone, Scripted

import meant


@pytest.fixture(scope="session")
def line(tmp_path_factory):
    (path := tmp_path_factory.mktemp("dialogue") / "dialogue.toml").write_text(FILE, encoding="utf-8")
    return meant.Dialogue(Scripted(), path)


@pytest.fixture
def call(line):
    return Phone(line)


@pytest.fixture
def booking(call):
    """At the last question of a booking for four, on Friday at seven."""
    turn = call.say("four on Friday at seven", intent="book", people="four", day="Friday", time="seven")
    assert turn.say == "4 on Friday the 8th of January at 7 pm. Shall I book it?"
    return call


@pytest.fixture
def tracking(line):
    """Asked for a code."""
    return Phone(line, intent="track")
