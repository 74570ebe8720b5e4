"""Making the dates and times of one command agree: a time falls on its day, and an end follows its start."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time
from itertools import combinations
from typing import Any

from meant.reasons import Doubt
from meant.text.fields import SlotType
from meant.values.dates import ANY_TIME
from meant.values.mentions import ends_range, is_link, is_period
from meant.values.tokens import AT, Token, tokenise
from meant.values.typed import read_tokens
from meant.values.value import Context, Value

MAX_MOMENTS = 12
"""In one command. Each is compared with every other."""

# What developers call the two ends of a range, in a slot's name or role.
_STARTS = {
    "start",
    "begin",
    "from",
    "in",
    "checkin",
    "first",
    "pickup",
    "outbound",
    "depart",
    "departure",
    "arrival",
}
_ENDS = {"end", "finish", "stop", "to", "until", "out", "checkout", "last", "dropoff", "return", "inbound"}
_STAY_STARTS, _STAY_ENDS = {"arrive", "arrival", "arriving"}, {"leave", "leaving", "depart", "departure"}
# A date that replaces another may well come before it.
_CHANGES = {"old", "new", "current", "original", "previous"}
_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")


@dataclass(eq=False)
class Moment:
    """A slot of the type `date`, `time` or `datetime` that has a value."""

    label: str
    """Its name, role and group."""
    kind: SlotType
    start: int
    end: int
    context: Context
    value: Value
    tokens: Sequence[Token]

    @property
    def point(self) -> date | time:
        """Where it starts."""
        value = self.value.value
        text = value["from"] or value["to"] if isinstance(value, dict) else value
        kind = datetime if "T" in text else time if ":" in text else date
        return kind.fromisoformat(text)

    @property
    def is_time(self) -> bool:
        """Whether it is a time of day with no day of its own."""
        context = replace(self.context, now=None)
        has_day = any("today" in meaning for token in self.tokens for meaning in token.meanings)
        return not has_day and read_tokens("time", self.tokens, context) is not None

    @property
    def has_clock(self) -> bool:
        return isinstance(self.value.value, str) and isinstance(self.point, datetime)

    def doubt(self, reason: str) -> None:
        self.value = self.value._replace(doubt=self.value.doubt or Doubt("ambiguous", reason))


def agree(text: str, moments: Sequence[Moment]) -> None:
    """Change the values of those that depend on another. They are given in the order of the text."""
    if not 1 < len(moments) <= MAX_MOMENTS:
        for moment in moments[MAX_MOMENTS:]:
            moment.doubt("is one of too many dates and times")
        return
    times = [moment for moment in moments if moment.is_time]
    days = [moment for moment in moments if moment not in times]
    clocks = [moment for moment in times if not all(is_period(t) or is_link(t) for t in moment.tokens)]
    periods = [moment for moment in times if moment not in clocks]
    for first, second in combinations(days, 2):
        _order(text, first, second)
    for moment in times:
        day = _nearest(text, moment, days)
        # In `from Friday at ten until two`, the start is a day and a time in one.
        if not (day and day.has_clock and _order(text, day, moment)):
            _join(moment, day, _nearest(text, moment, periods) if moment in clocks else None)
    for first, second in combinations(clocks, 2):
        if _nearest(text, first, days) is _nearest(text, second, days):
            _order(text, first, second)


def _between(text: str, one: Moment, other: Moment) -> list[Token]:
    return tokenise(text, one.context.language, min(one.end, other.end), max(one.start, other.start))


def _nearest(text: str, moment: Moment, others: Sequence[Moment]) -> Moment | None:
    """In `3 on Monday to 4 on Friday`, the 4 is Friday's. A birthday is no appointment's day."""

    def distance(other: Moment) -> tuple[bool, bool, int]:
        gap = _between(text, moment, other)
        is_parted = any(ends_range(token) and "at" not in token.meanings for token in gap)
        return other.context.settings.when == "past" != moment.context.settings.when, is_parted, len(gap)

    return min(others, key=distance, default=None)


def _join(moment: Moment, day: Moment | None, period: Moment | None) -> None:
    """Read the time again, with the words of its day and of its part of the day."""
    beside = [token for other in (day, period) if other for token in other.tokens]
    if not beside:
        return
    settings = moment.context.settings.model_copy(update={"when": day and day.context.settings.when})
    context = replace(moment.context, settings=settings, since=day.context.since if day else None)
    if moment.kind == "time":
        context = replace(context, now=context.now or ANY_TIME)
    joined = read_tokens("datetime", [*beside, AT, *moment.tokens], context)
    has_period = any(map(is_period, beside)) and not any(map(is_period, moment.tokens))
    if not joined:
        if day and moment.kind == "datetime":
            moment.doubt(f"is on no one day of {day.label}")
        elif has_period and not read_tokens(
            "time", [*filter(is_period, beside), AT, *moment.tokens], context
        ):
            moment.doubt("is not in the part of the day that was said")
        return
    if (
        day
        and moment.context.now
        and isinstance(joined.value, str)
        and joined.value[:10] in day.value.alternatives
    ):
        # At eleven on a Monday, `Monday` at `ten am` is next week's.
        day.value = day.value._replace(value=joined.value[:10], alternatives=(day.value.value,))
    if moment.kind == "datetime":
        moment.value = joined
    elif moment.value.alternatives or has_period:
        clock, *others = map(_clock, (joined.value, *joined.alternatives))
        others = [other for i, other in enumerate(others) if other not in (clock, *others[:i])]
        # `between` may have ruled out the hour that the part of the day calls for.
        is_refused = joined.doubt and joined.doubt.code == "no_value"
        doubt = joined.doubt if is_refused else moment.value.doubt if others else None
        moment.value = Value(clock, tuple(others), doubt=doubt)


def _clock(value: Any) -> Any:
    """A `datetime`, or a range of them, without the day."""
    if isinstance(value, dict):
        return {end: _clock(one) for end, one in value.items()}
    return value and value.rpartition("T")[2][:8]


def _order(text: str, first: Moment, second: Moment) -> bool:
    """If they are the ends of a range, read the end again from its start. Returns whether they are."""
    if (name_words(first.label) | name_words(second.label)) & _CHANGES:
        return False
    if _are_ends(second.label, first.label):
        first, second = second, first
    is_named, link = _are_ends(first.label, second.label), _link(text, first, second)
    if not is_named and not link:
        return False
    start, before = first.point, second.value
    since = start.time() if isinstance(start, datetime) and second.kind == "time" else start
    context = replace(second.context, since=since)
    if isinstance(start, date) or second.kind == "time":
        second.context, second.value = context, read_tokens(second.kind, second.tokens, context) or before
    # `from Friday to Wednesday` is a stay, or a change of day.
    is_stay = is_named or not link or link.meanings == ("until",) or "by" in link.meanings
    if _is_before(second.point, start):
        second.doubt(f"comes before {first.label}")
    elif not is_stay and type(second.point) is date and before.value != second.value.value:
        second.value = second.value._replace(alternatives=(before.value,))
        second.doubt(f"may come before {first.label}")
    return True


def _is_before(end: date | time, start: date | time) -> bool:
    """Times of day have no order, as a range may run past midnight."""
    if isinstance(end, time) or isinstance(start, time):
        return False
    if isinstance(end, datetime) and isinstance(start, datetime):
        return (end.tzinfo is None) == (start.tzinfo is None) and end <= start
    return end.toordinal() < start.toordinal()


def name_words(label: str) -> set[str]:
    return {word.lower() for word in _NAME_WORD.findall(label)}


def _are_ends(first_label: str, second_label: str) -> bool:
    """Whether the names are those of a start and its end, as `date` and `return_date` are."""
    first, second = name_words(first_label), name_words(second_label)
    # A guest arrives and then leaves, but a train's times run the other way.
    if first & _STAY_STARTS and second & _STAY_ENDS and "time" not in first:
        return True
    return bool(second & _ENDS) and not first & _ENDS and (bool(first & _STARTS) or first < second)


def _link(text: str, first: Moment, second: Moment) -> Token | None:
    """The word such as `until` that the second comes straight after."""
    gap = [token for token in _between(text, first, second) if token.meanings not in (("the",), ("about",))]
    is_linked = first.start < second.start and gap and (ends_range(gap[-1]) or gap[-1].meanings == ("-",))
    return gap[-1] if is_linked else None
