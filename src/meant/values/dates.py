"""Dates, times and ranges in English, as ISO 8601, relative to the caller's time."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import regex

from meant.data.words import split_words
from meant.errors import excerpt
from meant.values.clock import PERIODS, read_clock
from meant.values.days import DAY as DAY_PATTERN
from meant.values.days import read_day, read_run
from meant.values.durations import DAY, read_duration
from meant.values.numbers import read_number, to_digits

Point = date | time
"""A `datetime` is a `date` too."""

ANY_TIME = datetime(2000, 1, 1, tzinfo=UTC)
"""For asking whether text can be read at all."""

_ISO_DATE = regex.compile(r"(\d{4}-\d\d-\d\d)")
_SHORTHAND = {"tonight": "today night", "last night": "yesterday night", "the": "", "o clock": "oclock"} | {
    f"this {period}": f"today {period}" for period in PERIODS
}
_SHORT = regex.compile(rf"\b(?:{'|'.join(_SHORTHAND)})\b")
_LINK = r"(?:(?:at|on|in|for|by|around|about) )*"
_DAY = regex.compile(rf"(?<!\S){_LINK}(?P<said>{DAY_PATTERN})(?!\S)")
_PERIOD = regex.compile(rf"(?<!\S){_LINK}({'|'.join(PERIODS)})(?: of)?(?!\S)")
_LEADING = regex.compile(f"^{_LINK}")
_RELATIVE = regex.compile(r"(?:in |after )?(.+?)(?: (from now|later|s time|time|ago))?")
_RANGE = regex.compile(r"(?:from )?(.+) (?:to|until|till|through) (.+)|between (.+) and (.+)")


def read_now(now: str | datetime) -> datetime:
    """The caller's time: ISO 8601 with an offset, which a zone in brackets may follow."""
    if isinstance(now, str):
        stamp, bracket, zone = now.strip().partition("[")
        try:
            moment = datetime.fromisoformat(stamp)
            if bracket and moment.tzinfo:
                moment = moment.astimezone(ZoneInfo(zone[:-1] if zone.endswith("]") else ""))
        except (ValueError, OverflowError, OSError, ZoneInfoNotFoundError):
            raise ValueError(
                f"{excerpt(now)} is not a time such as 2027-01-04T22:00:00+01:00, or has an unknown [zone]"
            ) from None
        now = moment
    if not isinstance(now, datetime) or now.utcoffset() is None:
        raise ValueError("needs a date and time with an offset, such as 2027-01-04T22:00:00+01:00")
    return now


def read_datetime(text: str, now: datetime | None) -> str | dict[str, str] | None:
    """A date, a time or a range. What is ambiguous is its next occurrence; what is partly read, `None`."""
    if regex.search(r"\d ?/ ?\d|\d-\d", _ISO_DATE.sub("", text)):
        return None  # Whether 1/2 or 1-2 is a date, and which, depends on who wrote it.
    parts = _ISO_DATE.split(text)
    words = [w for i, part in enumerate(parts) for w in ([part] if i % 2 else _forms(part))]
    try:
        found = _relative(" ".join(words), now) or _absolute(words, now)
    except (OverflowError, ValueError):  # Past the calendar's first or last year.
        return None
    if isinstance(found, tuple):
        return {"from": found[0].isoformat(), "to": found[1].isoformat()}
    return None if found is None else found.isoformat()


def _forms(text: str) -> list[str]:
    return [word.form for word in split_words(text)]


def _relative(text: str, now: datetime | None) -> Point | None:
    """`in` often lies outside the slot, so a bare duration counts from now too."""
    if now is None or not (match := _RELATIVE.fullmatch(text)):
        return None
    now = now.replace(microsecond=0)
    if text in ("now", "right now"):
        return now
    *count, unit = words = match[1].split()
    if unit == "second" and count not in (["a"], ["one"], ["1"]):  # `twenty second` is a day of the month.
        return None
    way = -1 if match[2] == "ago" else 1
    if months := {"month": 1, "year": 12}.get(unit.removesuffix("s")):
        if not isinstance(number := read_number(tuple(count)), int):
            return None
        year, month = divmod(12 * now.year + now.month + way * number * months, 12)
        last = date(year, month + 1, 1) - timedelta(1)
        return last.replace(day=min(now.day, last.day))
    if (seconds := read_duration(tuple(words))) is None:
        return None
    if seconds % DAY == 0 and unit.startswith(("day", "week", "fortnight")):
        return now.date() + timedelta(seconds=way * seconds)
    return (now.astimezone(UTC) + timedelta(seconds=way * seconds)).astimezone(now.tzinfo)


def _absolute(words: list[str], now: datetime | None) -> Point | tuple[Point, Point] | None:
    text = to_digits(" ".join(_SHORT.sub(lambda m: _SHORTHAND[m[0]], " ".join(words)).split()), "en")
    single = read_run(_LEADING.sub("", text), now and now.date()) or _moment(text, now)
    if single is not None and not text.startswith("from "):
        return single
    return _range(text, now)


def _range(text: str, now: datetime | None) -> tuple[Point, Point] | None:
    match = _RANGE.fullmatch(text)
    if not match:
        # The day may come first, as in `tomorrow from 9 to 5`.
        day = _DAY.match(text)
        rest = text[day.end() :].strip() if day else ""
        return _range(f"{rest} {day['said']}", now) if day and rest.startswith("between ") else None
    first, second = (regex.sub(r"\bfrom ", "", part) for part in match.groups() if part)
    day, end_day = _DAY.search(first), _DAY.search(second)
    if end_day and not day and end_day[0] != second:  # In `9 to 5 tomorrow` the day is both ends'.
        first, second, end_day = f"{first} {end_day['said']}", _without(second, end_day), None
    start = _moment(first, now)
    # In `2 to 4 pm` the start is in the afternoon too, and in `9 to 5 pm` it is not.
    starts = [start]
    if half := regex.search(r" [ap] ?m$", second):
        clock = _DAY.sub("", first).strip()
        starts += [_moment(first.replace(clock, clock + mark), now) for mark in (" am", " pm") if clock]
    spans = [span for start in starts if (span := _until(start, second, end_day is not None, now))]
    if half and now:
        spans.sort(key=lambda span: _length(*span))
    return spans[0] if spans else None


def _length(start: Point, end: Point) -> timedelta:
    return end - start if isinstance(start, date) and isinstance(end, date) else timedelta()


def _until(start: object, text: str, has_day: bool, now: datetime | None) -> tuple[Point, Point] | None:
    """The end is the next that fits after the start."""
    if isinstance(start, time):
        end = _moment(text, None)
        return (start, end) if isinstance(end, time) else None
    if not isinstance(start, date):
        return None
    since = start if isinstance(start, datetime) else datetime.combine(start, time())
    # `tomorrow` is still the caller's tomorrow.
    end = _moment(text, now, since) if has_day else _moment(text, since)
    return (start, end) if isinstance(end, date) and type(end) is type(start) and end > start else None


def _without(text: str, match: regex.Match[str] | None) -> str:
    return " ".join((text[: match.start()] + text[match.end() :]).split()) if match else text


def _moment(
    text: str, now: datetime | None, since: datetime | None = None
) -> Point | tuple[Point, Point] | None:
    """A day, a part of the day and a clock time, each optional and in any order."""
    day, today = _DAY.search(text), now and now.date()
    rest = _without(text, day)
    part = _PERIOD.search(rest)
    period, clock = part[1] if part else None, _LEADING.sub("", _without(rest, part))
    days = (
        read_day(day["said"], today) if day else [today + timedelta(n) for n in (-1, 0, 1)] if today else []
    )
    times = read_clock(clock, period) if clock else []
    if (day and not days) or (clock and not times) or not (day or period or clock):
        return None
    if not days:
        return times[0] if len(times) == 1 else None
    if not clock and not period:
        return next((d for d in days if not since or d > since.date()), None)

    def at(day: date, hours: float) -> datetime:
        """By way of UTC, a time that the change to summer time skips becomes one that exists."""
        local = datetime.combine(day, time(), now.tzinfo if now else None) + timedelta(hours=hours)
        return local.astimezone(UTC).astimezone(local.tzinfo) if local.tzinfo else local

    since = since or now
    if period and not clock:
        spans = [(at(d, PERIODS[period][0]), at(d, PERIODS[period][1])) for d in days]
        return next((span for span in spans if not since or span[1] > since), spans[-1])
    # `tonight at 1` and `midnight on Friday` come at the end of their day.
    late = period == "night" or "midnight" in clock
    moments = [at(d, t.hour + t.minute / 60 + 24 * (late and t.hour < 6)) for d in days for t in times]
    if since is None or now is None:
        return moments[0] if len(moments) == 1 else None
    return next((moment for moment in moments if moment > since), moments[-1] if len(times) == 1 else None)
