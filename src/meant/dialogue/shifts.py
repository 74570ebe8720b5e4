"""A date or a time that counts from the one under discussion: "the day after", "half an hour later"."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from meant.dialogue.call import Call
from meant.dialogue.hearing import Part, Said, parts
from meant.dialogue.prompts import DIALOGUE
from meant.text.words import split_words
from meant.values.typed import read_text

_DAYS = {"day_after": 1, "day_before": -1, "week_after": 7, "week_before": -7}
_SIGNS = {"later": 1, "earlier": -1}
STEPS = (*_DAYS, *_SIGNS)
_MAX_WORDS = 6


class Shift(NamedTuple):
    key: str
    value: str


def find_shift(call: Call, said: Said) -> Shift | None:
    if not call.state.discussed:
        return None
    asked, text = call.state.asked.slot, said.result.text
    found = list(parts(call.language, DIALOGUE, text))
    for key in sorted(call.state.discussed, key=lambda key: key != asked):
        for step in _steps(call, key, said, found):
            if value := _moved(call.fields[key].kind, str(call.state.discussed[key]), step):
                return Shift(key, value)
    return None


def _steps(call: Call, key: str, said: Said, found: list[Part]) -> Iterator[timedelta]:
    slot, text = call.fields[key], said.result.text
    for part in found:
        # "The day after tomorrow" and "later than six" count from something else.
        if any(
            s.name == slot.name and s.value and s.start <= part.end + 1 < s.end for s in said.result.slots
        ):
            continue
        if part.kind in _DAYS:
            yield timedelta(days=_DAYS[part.kind])
        elif part.kind in _SIGNS:
            before = [text[word.start : part.start] for word in split_words(text[: part.start])[-_MAX_WORDS:]]
            rest = text[part.end :]
            after = [rest[: word.end] for word in reversed(split_words(rest)[:_MAX_WORDS])]
            for words in before + after:
                length = read_text("duration", words, slot.context(call.now))
                if length and isinstance(length.value, int | float):
                    yield _SIGNS[part.kind] * timedelta(seconds=min(length.value, 1e9))
                    break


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
