"""Labelled examples as the requests that a client would send. All that scores a model asks through these."""

from collections.abc import Iterable, Sequence
from typing import Any

from meant.data.examples import Example
from meant.data.hypotheses import Hypothesis
from meant.parse.parser import Parser

STAND_IN_NOW = "2027-01-06T10:00:00+00:00"
"""For a row that has no `now`. A client sends its time, and without one no relative date is accepted.

It is a morning in the middle of a week, and fixed, so that scores do not move with the clock.
"""


def request_for(
    parser: Parser, example: Example, hypotheses: Sequence[Hypothesis] | None = None
) -> dict[str, Any]:
    """For one recording's `hypotheses`, or else for the typed text."""
    said = {"text": example.text} if hypotheses is None else {"hypotheses": hypotheses}
    expect = example.expect
    # An intent that training never saw counts as wrong, and is no error for being expected too.
    if expect and example.intent == expect.intent not in (None, *parser.intents):
        expect = None
    return {**said, "profile": example.profile, "expect": expect, "now": example.now or STAND_IN_NOW}


def requests_for(parser: Parser, examples: Iterable[Example]) -> list[tuple[Example, dict[str, Any]]]:
    """What the model would get in service: each recording's transcripts, or the text of a row with none."""
    return [(e, request_for(parser, e, heard)) for e in examples for heard in e.heard or [None]]
