"""Matching labelled slots with those found: by value where the example gives one, or else by their words."""

import re
from collections.abc import Sequence
from datetime import date, datetime, time
from typing import Any, NamedTuple

from meant.data.examples import Example, SlotLabel, Span
from meant.evaluation.meanings import plain
from meant.parse.result import Slot

_DAY, _CLOCK = r"\d{4}-\d\d-\d\d", r"\d\d:\d\d(:\d\d(\.\d+)?)?"
_MOMENTS: dict[type[date] | type[time], re.Pattern[str]] = {
    date: re.compile(_DAY),
    time: re.compile(_CLOCK),
    datetime: re.compile(rf"{_DAY}[T ]{_CLOCK}(Z|[+-]\d\d:?\d\d)?"),
}


class SlotMatch(NamedTuple):
    missed: list[Span]
    """Labelled, and not found with the right value or words."""
    extra: list[Slot]
    """Found, and no labelled slot's match."""

    @property
    def is_exact(self) -> bool:
        return not (self.missed or self.extra)


def match_slots(example: Example, labelled: Sequence[Span], found: Sequence[Slot]) -> SlotMatch:
    """Each found slot answers for at most one of the example's `labelled` spans."""
    missed, extra = [], list(found)
    for span in sorted(labelled, key=lambda span: not has_scorable_value(example, span)):
        if slot := next((slot for slot in extra if _fits(example, span, slot)), None):
            extra.remove(slot)
        else:
            missed.append(span)
    return SlotMatch(missed, extra)


def has_scorable_value(example: Example, span: Span) -> bool:
    """Without `now`, nobody can tell which day is meant unless the words name its year."""
    if span.value is None:
        return False
    ends = span.value.values() if isinstance(span.value, dict) else [span.value]
    years = [str(moment.year) for moment in map(_moment, ends) if isinstance(moment, date)]
    if example.now or not years:
        return True
    words = plain(example.text[span.start : span.end]).replace(" ", "")  # "nineteen sixty" is "19 60".
    return any(year in words for year in years)


def _fits(example: Example, span: Span, slot: Slot) -> bool:
    if span.label != SlotLabel(slot.name, slot.role, slot.group):
        return False
    if has_scorable_value(example, span):
        return _same_value(span.value, slot.value, zone_is_known=bool(example.now))
    words = example.text[span.start : span.end]
    return words in ("", slot.text) or plain(words) == plain(slot.text)


def _moment(value: Any) -> date | time | None:
    for kind, pattern in _MOMENTS.items():
        if isinstance(value, str) and pattern.fullmatch(value):
            try:
                return kind.fromisoformat(value)
            except ValueError:
                break
    return None


def _same_value(expected: Any, found: Any, zone_is_known: bool) -> bool:
    """`5` is `"5"`, `"14:00"` is `"14:00:00"`, and a time with no day is that time on any day."""
    if found is None or expected == found:
        return bool(expected == found)
    if isinstance(expected, dict) and isinstance(found, dict):
        return expected.keys() == found.keys() and all(
            _same_value(expected[key], found[key], zone_is_known) for key in expected
        )
    first, second = _moment(expected), _moment(found)
    if first is None or second is None:
        return plain(expected) == plain(found) != ""
    if isinstance(first, time) and isinstance(second, datetime):
        return first == second.time()
    if isinstance(first, datetime) and isinstance(second, datetime) and not (zone_is_known and first.tzinfo):
        return first.replace(tzinfo=None) == second.replace(tzinfo=None)
    return first == second
