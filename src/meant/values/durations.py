"""Lengths of time."""

import re
from collections.abc import Sequence
from fractions import Fraction
from random import Random
from typing import NamedTuple

from meant.values.numbers import Number, read_count, say_number, to_json
from meant.values.tokens import Token, readings
from meant.values.value import Context, Value

DAY = 86_400

_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": DAY, "night": DAY, "week": 7 * DAY}
_SECONDS["fortnight"] = 14 * DAY
_MONTHS = {"month": 1, "year": 12, "decade": 120}
_UNIT = "|".join([*_SECONDS, *_MONTHS])
_COUNT = r"(?:(?:[\d.]+|a|and|of|point|half|third|quarter|/|x\d+) )"
_MORE = r"(?:and )?(?:a |1 |3 )?(?:half|quarter) "
LENGTH = rf"(?:{_COUNT}{{0,8}}(?:{_UNIT}) ){{1,5}}(?:{_MORE}|(?:(?<=hour )|(?<=minute ))(?:and )?\d\d? )?"
"""What may be a length, for use in other patterns."""

_PART = re.compile(rf"(?:and )?({_COUNT}*)({_UNIT}) (?:({_MORE})$|(?:and )?(\d\d?) $)?")
_LEAD = re.compile(r"(?:(?:in|after|of|whole|the|a(?= \d)) )*")
_STOPWATCH = re.compile(r"(\d{1,3}):([0-5]\d)(?::([0-5]\d) (?:hour )?| (hour|minute) )")


class Length(NamedTuple):
    months: Fraction
    seconds: Fraction
    in_days: bool
    """Whether it was said in days or longer units, and so leaves the time of day alone."""


def read_length(symbols: str) -> Length | None:
    """Units come largest first, as in `an hour and ten minutes`."""
    months = seconds = Fraction()
    position, size = 0, None
    while part := _PART.match(symbols, position):
        said, unit, more, rest = part.groups()
        count = read_count(said) if said else Fraction(1) if not position and unit != "night" else None
        above, size = size, _SECONDS.get(unit) or 31 * DAY * _MONTHS[unit]
        if count is None or (above and size >= above):
            return None
        if unit == "night" and count.denominator > 1:  # `quarter of night` is part of a time of day.
            return None
        if rest and (unit not in ("hour", "minute") or int(rest) > 59):
            return None
        count += Fraction(int(rest), 60) if rest else read_count((more or "0 ").removeprefix("and ")) or 0
        months += count * _MONTHS.get(unit, 0)
        seconds += count * _SECONDS.get(unit, 0)
        position = part.end()
    if size is None or position < len(symbols):
        return None
    return Length(months, seconds, size >= DAY and seconds % DAY == 0)


def read_duration(tokens: Sequence[Token], _: Context) -> Value | None:
    """In seconds. A bare number is no duration, and nor are months and years, which have no fixed length."""
    for reading in readings(tokens):
        symbols = _LEAD.sub("", reading, count=1).replace("whole ", "")
        if watch := _STOPWATCH.fullmatch(symbols):
            minutes = 60 * int(watch[1]) + int(watch[2])
            return Value(minutes if watch[4] == "minute" else 60 * minutes + int(watch[3] or 0))
        length = read_length(symbols)
        if length and not length.months and (seconds := to_json(round(length.seconds, 6))) is not None:
            return Value(seconds)
    return None


def _counted(count: int | str, unit: str, context: Context, in_words: bool = False) -> str:
    speech = context.language.speech
    return speech.fill(speech.entry("units")[unit][count not in (1, "1")], in_words, n=count)


def draw_duration(context: Context, rng: Random) -> str:
    speech, in_words, size = context.language.speech, rng.random() < 0.5, rng.random()
    if size < 0.15:
        return speech.draw("duration", rng, n=rng.randint(2, 5))
    minutes = _counted(rng.choice([rng.randint(1, 59), 5 * rng.randint(1, 11)]), "minute", context, in_words)
    if size < 0.25:
        return speech.say("and", first=_counted(rng.randint(1, 5), "hour", context, in_words), last=minutes)
    unit, most = rng.choice([("second", 90), ("hour", 12), ("hour", 48), ("day", 14), ("week", 6)])
    return minutes if size < 0.55 else _counted(rng.randint(1, most), unit, context, in_words)


def say_duration(seconds: Number, context: Context) -> str:
    parts, speech = [], context.language.speech
    for unit in ("week", "day", "hour", "minute")[bool(seconds % _SECONDS["week"]) :]:
        count, seconds = divmod(seconds, _SECONDS[unit])
        parts += [_counted(int(count), unit, context)] * bool(count)
    if seconds or not parts:
        parts.append(_counted(say_number(round(seconds, 6), context), "second", context))
    return speech.say("and", first=speech.space.join(parts[:-1]), last=parts[-1]) if parts[1:] else parts[0]
