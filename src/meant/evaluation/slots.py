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
    """A found slot answers for one of the example's `labelled` spans, or for all the parts of a choice.

    Only its `value` counts, since a program acts on that: the right one among `alternatives` is a miss.
    """
    missed, extra, left = [], [], list(labelled)
    for one in found:
        if len(parts := _parts(example, left, one)) > 1:
            left = [span for span in left if span not in parts]
        else:
            extra.append(one)
    for span in sorted(left, key=lambda span: not has_scorable_value(example, span)):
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
    # The label of `after three` may leave out the word that makes it a range.
    is_bound = isinstance(slot.value, dict) and None in slot.value.values() and _is_within(words, slot)
    return words in ("", slot.text) or plain(words) == plain(slot.text) or is_bound


def _parts(example: Example, spans: Sequence[Span], slot: Slot) -> list[Span]:
    """`[Thursday](day) or [Friday](day)` and `[four](people) to [six](people)` are each one slot."""
    is_range = isinstance(slot.value, dict)
    values = slot.value.values() if is_range else (slot.value, *slot.alternatives)
    parts = [
        span
        for span in spans
        if span.label == SlotLabel(slot.name, slot.role, slot.group)
        and _is_within(example.text[span.start : span.end], slot)
        and (
            not has_scorable_value(example, span)
            or any(_same_value(span.value, value, bool(example.now)) for value in values)
        )
    ]
    return parts if len(parts) <= len(values) else []


def _is_within(words: str, slot: Slot) -> bool:
    return f" {plain(words)} " in f" {plain(slot.text)} "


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
        return all(_same_value(expected.get(key), found.get(key), zone_is_known) for key in expected | found)
    first, second = _moment(expected), _moment(found)
    if first is None or second is None:
        return plain(expected) == plain(found) != ""
    if isinstance(first, time) and isinstance(second, datetime):
        return first == second.time()
    if isinstance(first, datetime) and isinstance(second, datetime) and not (zone_is_known and first.tzinfo):
        return first.replace(tzinfo=None) == second.replace(tzinfo=None)
    return first == second
