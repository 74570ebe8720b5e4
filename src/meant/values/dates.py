"""Dates, times and ranges, as ISO 8601, relative to the caller's time."""

import re
from calendar import monthrange
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from itertools import product
from typing import NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from meant.errors import excerpt
from meant.reasons import Doubt
from meant.text.fields import SlotType
from meant.values.clock import HALF_DAY_DOUBT, HOUR, PERIODS, Clock, read_clock
from meant.values.days import Days, direction, names_day, read_days
from meant.values.durations import DAY, read_length
from meant.values.phrases import CLOCK_KEYS, MONTHS, Phrase, parse_phrase
from meant.values.tokens import Token, readings
from meant.values.value import Context, Value

Point = date | time
"""A `datetime` is a `date` too."""

ANY_TIME = datetime(2000, 1, 1, tzinfo=UTC)
"""For asking whether text can be read at all."""

# A time with no day is its next occurrence. That is no guess if it falls in these hours.
_WAKING = range(6, 19)
_SKIPPED_DOUBT = Doubt("ambiguous", "the clocks skip this time")
_LENGTH_DOUBT = Doubt("ambiguous", "may be a length of time, and no time of day")
_ZONE = re.compile(r".{1,64}\]")
_RANGE_LINK = re.compile(r"(?<= )(?:until|-|and) ")
_RANGE_START = re.compile(r"\b(?:from|between) ")


class _Interval(NamedTuple):
    start: Point
    end: Point | None = None

    def to_json(self) -> str | dict[str, str]:
        start = self.start.isoformat()
        return start if self.end is None else {"from": start, "to": self.end.isoformat()}


class _Found(NamedTuple):
    intervals: list[_Interval]
    """Likeliest first."""
    doubt: Doubt | None = None


def read_now(now: str | datetime) -> datetime:
    """The caller's time: ISO 8601 with an offset, which a zone in brackets may follow."""
    if isinstance(now, str):
        stamp, bracket, zone = now.strip().partition("[")
        try:
            moment = datetime.fromisoformat(stamp)
            if bracket and moment.tzinfo:
                moment = moment.astimezone(ZoneInfo(zone[:-1] if _ZONE.fullmatch(zone) else ""))
        except (ValueError, OverflowError, OSError, ZoneInfoNotFoundError):
            raise ValueError(
                f"{excerpt(now)} is not a time such as 2027-01-04T22:00:00+01:00, or has an unknown [zone]"
            ) from None
        now = moment
    if not isinstance(now, datetime) or now.utcoffset() is None:
        raise ValueError("needs a date and time with an offset, such as 2027-01-04T22:00:00+01:00")
    return now


def read_moment(kind: SlotType, tokens: Sequence[Token], context: Context) -> Value | None:
    """A value of the type `date`, `time` or `datetime`."""
    for symbols in readings(tokens):
        if found := _point(symbols, kind, context) or next(_ranges(symbols, kind, context), None):
            value, *others = (interval.to_json() for interval in found.intervals)
            return Value(value, tuple(other for other in others if other != value), doubt=found.doubt)
    return None


def _point(symbols: str, kind: SlotType, context: Context) -> _Found | None:
    phrases = parse_phrase(symbols)
    for phrase in phrases:
        if not (found := _resolve(phrase, kind, context)):
            is_dated = len(phrase.get("year", "")) > 2 and "day" in phrase and CLOCK_KEYS.isdisjoint(phrase)
            if is_dated or _is_impossible(phrase):
                return None  # Of a date that does not exist, the day is no year and the year no time of day.
            continue
        if phrase.keys() == {"year"} and kind == "datetime":
            times = [_resolve(other, kind, context) for other in phrases if "compact" in other]
            if times and times[0]:
                return _Found(
                    found.intervals + times[0].intervals, Doubt("ambiguous", "may be a year or a time of day")
                )
        return found
    return None


def _is_impossible(phrase: Phrase) -> bool:
    """Whether it has a day that its month lacks."""
    if phrase.get("month") not in MONTHS or not 28 < int(phrase.get("day", 0)) < 32:
        return False
    year = phrase.get("year", "").replace(" ", "")
    return int(phrase["day"]) > monthrange(int(year or 2000), MONTHS.index(phrase["month"]) + 1)[1]


def is_impossible_date(tokens: Sequence[Token]) -> bool:
    return any(_is_impossible(phrase) for symbols in readings(tokens) for phrase in parse_phrase(symbols)[:1])


def _resolve(phrase: Phrase, kind: SlotType, context: Context) -> _Found | None:
    try:
        return _interpret(phrase, kind, context)
    except (OverflowError, ValueError):  # No such day, or one past the calendar's first or last year.
        return None


def _interpret(phrase: Phrase, kind: SlotType, context: Context) -> _Found | None:
    has_clock, period = "hour" in phrase or "compact" in phrase, phrase.get("period")
    if has_clock and (kind == "date" or "bare" in phrase):
        return None
    if not has_clock and (not phrase or "meridiem" in phrase or (period and period not in PERIODS)):
        return None
    length = read_length(phrase["length"]) if "length" in phrase else None
    if phrase.keys() == {"now"} or (length and not length.in_days):
        if length and length.months:
            return None
        return _after(phrase, direction(phrase) * float(length.seconds) if length else 0, kind, context)
    clock = read_clock(phrase, context.language, context.settings.between) if has_clock else None
    if has_clock and not clock:
        return None
    if kind == "time" or (
        context.now is None and not names_day(phrase) and not isinstance(context.since, date)
    ):
        return _time_of_day(phrase, clock, kind, context)

    days = read_days(phrase, context) if names_day(phrase) else None
    if days and days.last and (clock or period):
        return None
    if days and phrase.get("edge") and not clock and not period and _is_one_day(phrase):
        if phrase["edge"] != "end":
            return None
        clock = Clock([DAY - 1], Doubt("ambiguous", "is no exact time")) if kind == "datetime" else None
    if clock:
        return _on_day(clock, days, phrase, context)
    if period and kind == "datetime":
        return _part_of_day(period, days, context)
    if not days:
        return None
    others = [_Interval(day) for day in days.alternatives]
    return _Found([_Interval(days.first, days.last), *others], days.doubt)


def _is_one_day(phrase: Phrase) -> bool:
    return phrase.get("run") == "day" or not phrase.keys().isdisjoint({"offset", "weekday", "day", "holiday"})


def _after(phrase: Phrase, seconds: float, kind: SlotType, context: Context) -> _Found | None:
    """`in` often lies outside the slot, so a bare length counts from now too."""
    rest = {key: text for key, text in phrase.items() if key not in ("length", "shift", "now")}
    if rest:
        linked = phrase.get("shift") in ("after", "before", "from") and "hour" in rest
        base = _resolve(rest, "datetime", context) if linked else None
    else:
        base = _Found([_Interval(context.now.replace(microsecond=0))]) if context.now else None
    if not base or (kind == "date" and seconds):
        return None
    moments = [_add(one.start, seconds) for one in base.intervals if isinstance(one.start, datetime)]
    points = [one.date() if kind == "date" else one.time() if kind == "time" else one for one in moments]
    doubt = _LENGTH_DOUBT if kind == "time" and phrase.keys() == {"length"} else base.doubt
    return _Found(list(map(_Interval, points)), doubt) if points else None


def _add(moment: datetime, seconds: float) -> datetime:
    """Time as it passes, which is not as the clock shows it on the night that summer time starts or ends."""
    if not moment.tzinfo:
        return moment + timedelta(seconds=seconds)
    return (moment.astimezone(UTC) + timedelta(seconds=seconds)).astimezone(moment.tzinfo)


def _as_time(seconds: int) -> time:
    return time(seconds // HOUR % 24, seconds // 60 % 60, seconds % 60)


def _time_of_day(phrase: Phrase, clock: Clock | None, kind: SlotType, context: Context) -> _Found | None:
    """With no day. `this evening` and `tonight` name one only in passing."""
    days = {key: text for key, text in phrase.items() if key not in CLOCK_KEYS}
    if days and ("period" not in phrase or days not in ({"offset": "today"}, {"step": "this"})):
        return None
    if not clock:
        first, last = PERIODS[phrase["period"]]
        interval = _Interval(_as_time(HOUR * first), _as_time(min(HOUR * last, DAY - 1)))
        return _Found([interval]) if kind == "time" else None
    if isinstance(since := context.since, time) and clock.doubt == HALF_DAY_DOUBT:
        start = HOUR * since.hour + 60 * since.minute
        clock = Clock([min(clock.seconds, key=lambda seconds: (seconds - start - 1) % DAY)])
    if kind == "date" or (kind == "datetime" and clock.doubt == HALF_DAY_DOUBT):
        return None
    return _Found([_Interval(_as_time(seconds)) for seconds in clock.seconds], clock.doubt)


def _wall(day: date, seconds: int, context: Context) -> datetime:
    zone = context.now.tzinfo if context.now else None
    return datetime.combine(day, time(), zone) + timedelta(seconds=seconds)


def _order(point: Point) -> float:
    """Two times in one zone compare by the clock, which runs twice through an hour each autumn."""
    if isinstance(point, time):
        return HOUR * point.hour + 60 * point.minute + point.second
    if not isinstance(point, datetime):
        return DAY * point.toordinal()
    return (point if point.tzinfo else point.replace(tzinfo=UTC)).timestamp()


def _candidates(days: Days | None, context: Context) -> tuple[list[date], datetime | None, int]:
    """The days to try in order, the moment that the value should lie beyond, and in which direction."""
    since = context.since if isinstance(context.since, datetime) else None
    way = -1 if context.settings.when == "past" and not since else 1
    start = since or context.now
    if days:
        return [days.first, *filter(None, [days.following])], start, way
    if start is None:
        raise ValueError("needs the caller's time")
    return [start.date() + timedelta(way * ahead) for ahead in (-1, 0, 1, 2)], start, way


def _on_day(clock: Clock, days: Days | None, phrase: Phrase, context: Context) -> _Found:
    tried, start, way = _candidates(days, context)
    if phrase.get("offset") == "today" and min(clock.seconds) >= DAY:  # `tonight at 2`, said at one
        tried.insert(0, tried[0] - timedelta(1))
    is_end = isinstance(context.since, datetime)

    def first_beyond(seconds: int) -> datetime | None:
        for wall in (_wall(day, seconds, context) for day in tried):
            # A skipped time moves on an hour, so a range's end is judged by the clock too.
            if start is None or (is_end and wall > start):
                return wall
            for moment in (wall, wall.replace(fold=1))[:: 1 if is_end else way]:
                if way * (_order(moment) - _order(start)) > 0:
                    return moment
        return None

    walls, doubt = list(filter(None, map(first_beyond, clock.seconds))), clock.doubt
    if not walls:
        walls = [_wall(days.first if days else tried[0], seconds, context) for seconds in clock.seconds]
    elif doubt == HALF_DAY_DOUBT and (len(walls) == 1 or not days):
        walls.sort(key=lambda wall: way * _order(wall))
        if is_end:
            walls = walls[:1]
        if is_end or walls[0].hour in _WAKING or (len(walls) == 1 and walls[0].hour >= _WAKING[0]):
            doubt = None
    if days:
        shown = walls[0].date() - days.first
        walls += [walls[0] + (day - days.first) for day in days.alternatives if shown.days <= 1]
    moments = [_add(wall, 0) for wall in walls]
    if moments[0].time() != walls[0].time():
        doubt = doubt or _SKIPPED_DOUBT
    return _Found(list(map(_Interval, moments)), (days and days.doubt) or doubt)


def _part_of_day(period: str, days: Days | None, context: Context) -> _Found:
    tried, start, way = _candidates(days, context)
    spans = [[_add(_wall(day, HOUR * hour, context), 0) for hour in PERIODS[period]] for day in tried]
    span = next((s for s in spans if not start or way * (_order(s[way > 0]) - _order(start)) > 0), spans[0])
    return _Found([_Interval(*span)], days and days.doubt)


def _ranges(symbols: str, kind: SlotType, context: Context) -> Iterator[_Found]:
    for link in _RANGE_LINK.finditer(symbols):
        before, after = symbols[: link.start()], symbols[link.end() :]
        if (link[0] == "and ") != ("between " in before) and link[0] != "until ":
            continue
        for first, second in product(
            parse_phrase(_RANGE_START.sub("", before, count=1)), parse_phrase(after)
        ):
            if "bare" in first and "bare" in second:  # `Friday between six and eight` is a day and its hours.
                continue
            if found := _range(*_share(dict(first), dict(second)), kind, context):
                yield found


def _share(first: dict[str, str], second: dict[str, str]) -> tuple[Phrase, Phrase]:
    """What is said once may be both ends', as in `9 to 5 tomorrow` and `the 5th to the 8th of May`."""
    if not names_day(first) and "hour" in second:
        first |= {key: second.pop(key) for key in list(second) if key not in CLOCK_KEYS}
    elif "day" in first and "day" in second and "month" not in first:
        first |= {key: second[key] for key in ("month", "year", "run", "run_step") if key in second}
    elif "month" in first and "year" in second and "weekday" not in first:
        first.setdefault("year", second["year"])
    return first, second


def _range(first: Phrase, second: Phrase, kind: SlotType, context: Context) -> _Found | None:
    """The end is the next that fits after the start."""
    if context.now is None and kind == "datetime" and not names_day(first) and not names_day(second):
        kind = "time"
    if not (starts := _resolve(first, kind, context)):
        return None
    intervals = []
    for start, _ in starts.intervals:
        since = start
        if starts.doubt == _SKIPPED_DOUBT and isinstance(start, datetime):
            since = start - timedelta(hours=1)
        if not (ends := _resolve(second, kind, replace(context, since=since))):
            continue
        end = ends.intervals[0].end or ends.intervals[0].start
        if type(end) is type(start) and (isinstance(end, time) or _order(end) >= _order(start)):
            intervals.append((_Interval(start, end), ends.doubt))
    if not intervals:
        return None
    doubt = starts.doubt
    if len(intervals) > 1 and "hour" in first and not first.keys() & {"meridiem", "period"}:
        hours = _resolve({key: text for key, text in second.items() if key in CLOCK_KEYS}, "time", context)
        if hours and not hours.doubt:  # In `2 to 4 pm` the start is in the afternoon too.
            intervals = [min(intervals, key=lambda found: _span(found[0]))]
            doubt = None if doubt == HALF_DAY_DOUBT else doubt
        elif not names_day(first):
            intervals.sort(key=lambda found: getattr(found[0].start, "hour", 0) not in range(7, 19))
    return _Found([interval for interval, _ in intervals], doubt or intervals[0][1])


def _span(interval: _Interval) -> float:
    seconds = _order(interval.end or interval.start) - _order(interval.start)
    return seconds % DAY if seconds < 0 else seconds
