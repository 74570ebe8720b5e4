"""The tutorial's commands and its client, run as they stand, and the dialogue on its model."""

import re
from datetime import datetime

from samples import TUTORIAL

import meant
from docs.make_reference import PAGE, render
from examples.phone_line import call

NOW = datetime.fromisoformat("2027-01-04T09:00:00+00:00")


def test_the_commands_print_what_the_tutorial_says(tutorial):
    _, (_, _, parsed, first, _, second, corrected) = tutorial
    assert "[five](people) on [Monday](day)" in parsed
    assert "cancel taken for book" in first
    assert "cancel taken for book" not in second
    assert '[Wednesday](day = "2027-01-06")' in corrected
    assert "[Tuesday]" not in corrected


def test_the_client_meets_all_three_decisions(tutorial, serving, capsys):
    (client,) = re.findall(r"(?s)```python\n(.*?)```", TUTORIAL)
    with serving(tutorial[0]) as (_, port):
        exec(client.replace("5005", str(port)), {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"\)  # (.*)", client)


def test_the_phone_line_asks_confirms_and_takes_corrections(tutorial):
    script = [
        ("how can I help", "um hi I'd like to book a table for Tuesday, no sorry, Wednesday"),
        ("what time", "when do you open"),
        ("from noon. At what time", "seven"),
        ("how many", "four"),
        ("what name", "Garcia"),
        ("day 2027-01-06, time 19:00:00, people 4, name Garcia", "not Wednesday, Friday"),
        ("2027-01-08", "yes please"),
    ]

    def caller(question):
        if question.startswith("Did you say"):
            return "yes"
        heard, answer = script.pop(0)
        assert heard in question
        return answer

    booking = call(meant.load(tutorial[0]), caller, NOW)
    assert (booking, script) == ({"day": "2027-01-08", "time": "19:00:00", "people": 4, "name": "Garcia"}, [])


def test_a_bare_value_replaces_the_one_ruled_out(tutorial):
    result = meant.load(tutorial[0]).parse("not Friday, Monday", now=NOW)
    assert [[slot.text for slot in found] for found in (result.excluded, result.slots)] == [
        ["Friday"],
        ["Monday"],
    ]


def test_the_reference_is_that_of_the_docstrings():
    assert PAGE.read_text(encoding="utf-8") == render()
