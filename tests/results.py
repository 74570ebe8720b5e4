"""Results and examples with values, written as marked text: `see [friday](day=2027-01-08)`."""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from samples import row

import meant
from meant.evaluation.compare import Comparison
from meant.evaluation.outcomes import OutcomeTable
from meant.parse.result import RankedIntent

RELEASED_MODEL = Path(__file__).parent / "released" / "format-1" / "model"
MARKUP = '<img src=x onerror="document.title=1">'


def _spans(marked):
    """The text, its slots, and those whose name starts with `!`, which are excluded."""
    fields, slots, excluded = row(marked, None), [], []
    for span in fields["slots"]:
        name, given, value = span["name"].partition("=")
        with suppress(ValueError):
            value = json.loads(value)
        span |= {"name": name.lstrip("!"), **({"value": value} if given else {})}
        (excluded if name.startswith("!") else slots).append(span)
    return fields["text"], slots, excluded


def labelled(marked, intent, **more):
    text, slots, excluded = _spans(marked)
    return meant.Example(text, intent, slots, excluded=excluded, **more)


def result(marked, intent, decision="accept", confidence=0.9, **more):
    text, *groups = _spans(marked)
    slots, excluded = (
        tuple(
            meant.Slot(text=(said := text[s["start"] : s["end"]]), confidence=0.9, **{"value": said, **s})
            for s in spans
        )
        for spans in groups
    )
    named, ranking = None if decision == "reject" else intent, (RankedIntent(intent, confidence),)
    return meant.Result(text, named, confidence, decision, slots, ranking, excluded=excluded, **more)


def several(*commands):
    return replace(commands[0], decision="confirm", commands=commands)


def comparison_of(*rows):
    """Each row is an example, the old model's results and the new one's."""
    old, new = ([(row[0], row[side]) for row in rows] for side in (1, 2))
    return Comparison({"text": OutcomeTable("text", old, new)})
