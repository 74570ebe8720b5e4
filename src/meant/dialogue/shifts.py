"""A date or a time that counts from the one under discussion: "the day after", "half an hour later"."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from meant.dialogue.call import Call
from meant.dialogue.hearing import Part, Said, parts
from meant.dialogue.prompts import DIALOGUE
from meant.text.words import split_words
from meant.values.typed import read_text
from meant.values.value import Context

_DAYS = {"day_after": 1, "day_before": -1, "week_after": 7, "week_before": -7}
_SIGNS = {"later": 1, "earlier": -1}
STEPS = (*_DAYS, *_SIGNS)
_MAX_WORDS, _MAX_SECONDS = 6, 1e9


class Shift(NamedTuple):
    key: str
    value: str
    start: int
    end: int
    """Of its words in the result's text."""


def find_shift(call: Call, said: Said) -> Shift | None:
    if not call.state.discussed:
        return None
    found = [part for part in parts(call.language, DIALOGUE, said.result.text) if part.kind in STEPS]
    for key in sorted(call.state.discussed, key=lambda key: key != call.state.asked.slot):
        field = call.fields[key]
        own = [slot for slot in said.result.slots if slot.name == field.name and slot.value]
        for part in found:
            # "The day after tomorrow" and "later than six" count from something else.
            if any(slot.start <= part.end + 1 < slot.end for slot in own):
                continue
            for step, start, end in _steps(part, said.result.text, field.context(call.now)):
                if value := _moved(field.kind, str(call.state.discussed[key]), step):
                    return Shift(key, value, start, end)
    return None


def _steps(part: Part, text: str, context: Context) -> Iterator[tuple[timedelta, int, int]]:
    """At most one: by the phrase itself, or by the longest duration beside it."""
    if part.kind in _DAYS:
        yield timedelta(days=_DAYS[part.kind]), part.start, part.end
        return
    words = split_words(text)
    before = [(word.start, part.start) for word in words if word.end <= part.start][-_MAX_WORDS:]
    after = [(part.end, word.end) for word in words if word.start >= part.end][:_MAX_WORDS]
    for start, end in before + after[::-1]:
        length = read_text("duration", text[start:end], context)
        if length and isinstance(length.value, int | float):
            step = _SIGNS[part.kind or ""] * timedelta(seconds=min(length.value, _MAX_SECONDS))
            yield step, min(start, part.start), max(end, part.end)
            return


def _moved(kind: str | None, value: str, step: timedelta) -> str | None:
    """Days move a date, and less than a day moves a time."""
    try:
        if kind == "datetime":
            return (datetime.fromisoformat(value) + step).isoformat()
        if kind == "date" and not step.seconds:
            return (date.fromisoformat(value) + step).isoformat()
        if kind == "time" and abs(step) < timedelta(days=1):
            return (datetime.combine(date(2000, 1, 2), time.fromisoformat(value)) + step).time().isoformat()
    except (ValueError, OverflowError):
        pass
    return None
