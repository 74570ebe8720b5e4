"""The tutorial's commands and its client, run as they stand, and whole calls on its model."""

import io
import re

import pytest
from samples import ROOT, TUTORIAL

import meant
from docs.make_reference import PAGE, render
from examples.phone_line import DIALOGUE, Call
from meant.evaluation.calls import play_calls

NOW = "2027-01-04T09:00:00+00:00"


@pytest.fixture
def line(tutorial):
    return meant.Dialogue(meant.load(tutorial[0]), DIALOGUE)


def test_the_commands_print_what_the_tutorial_says(tutorial):
    _, (_, _, parsed, first, _, second, corrected) = tutorial
    assert "[five](people) on [Monday](day)" in parsed
    assert "cancel taken for book" in first
    assert "cancel taken for book" not in second
    assert '[Wednesday](day = "2027-01-06")' in corrected
    assert "[Tuesday]" not in corrected


def test_the_files_are_as_the_tutorial_shows_them():
    files = [
        (DIALOGUE.parent / name).read_text(encoding="utf-8") for name in ("config.toml", "dialogue.toml")
    ]
    assert all(map(str.__contains__, files, re.findall(r"(?s)```toml\n(.*?)```", TUTORIAL)))


def test_the_client_holds_the_call_that_the_tutorial_shows(tutorial, serving, capsys):
    ((client, printed),) = re.findall(r"(?s)```python\n(.*?)```\n\n```text\n(.*?)```", TUTORIAL)
    with serving(tutorial[0], "--dialogue", str(DIALOGUE)) as (_, port):
        exec(client.replace("5005", str(port)), {})
    assert capsys.readouterr().out == printed


def test_the_phone_line_asks_confirms_and_takes_corrections(line):
    call = Call(line)
    for said, answer in [
        ("um hi I'd like to book a table for Tuesday, no sorry, Wednesday", "At what time?"),
        ("when do you open", "from noon. You also wanted to book a table. At what time?"),
        ("eight", "For how many?"),
        ("four", "In what name?"),
        ("Garcia", "A table for 4 on Wednesday"),
        ("not Wednesday, Friday", "A table for 4 on Friday"),
        ("that works", "Eight is full. Would 8:30 pm do?"),
        ("go on then", "You're booked."),
        ("no thanks", "Goodbye."),
    ]:
        assert answer in call.hear(text=said)
    assert call.is_over


def test_a_call_is_held_in_the_terminal(tutorial, run, monkeypatch):
    typed = "cancel my booking\nNovak\nFriday\n/keys x\n\n/keys 1\nbye\nnever read\n"
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    code, out, errors = run("chat", tutorial[0], "--dialogue", DIALOGUE, "--now", NOW)
    assert (code, errors.partition(":")[0]) == (0, "error")
    assert "I didn't hear anything" in out
    assert '[act cancel {"name": "Novak", "day": "2027-01-08"}]' in out
    assert out.endswith("Goodbye.\n")


def test_a_simulated_caller_gets_the_tasks_done_and_finds_a_line_that_does_not(line):
    rows = meant.read_examples(ROOT / "examples" / "booking" / "test.csv")
    calls = play_calls(line, rows)
    assert (calls.calls, calls.wrong_actions) == (9, 0)
    assert calls.done > 75
    mislabelled = play_calls(line, [meant.Example("when do you open", "book")])
    assert (mislabelled.done, mislabelled.wrong_actions) == (0, 100)


def test_a_bare_value_replaces_the_one_ruled_out(tutorial):
    result = meant.load(tutorial[0]).parse("not Friday, Monday", now=NOW)
    assert [[slot.text for slot in found] for found in (result.excluded, result.slots)] == [
        ["Friday"],
        ["Monday"],
    ]


def test_a_refused_task_is_not_dropped_as_a_reason_for_the_next(tutorial):
    parser = meant.load(tutorial[0])
    for text in ("I don't want to cancel, I want to book", "we don't need to cancel we'd like a table"):
        result = parser.parse(text, now=NOW)
        assert result.decision != "accept" or result.intent == "book"
    assert parser.parse("I don't want to be a pain but can I book a table").decision == "accept"


def test_the_reference_is_that_of_the_docstrings():
    assert PAGE.read_text(encoding="utf-8") == render()
