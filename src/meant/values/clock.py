"""Times of day, as seconds from the start of the day. Past 24 hours is the night that follows it."""

from typing import NamedTuple

from meant.lang.vocabulary import Language
from meant.reasons import Doubt
from meant.values.durations import DAY
from meant.values.phrases import Phrase

HOUR = 3600

PERIODS = {"dawn": (0, 6), "morning": (6, 12), "midday": (12, 14), "afternoon": (12, 18)}
"""Each part of the day, from its first hour to its last."""
PERIODS |= {"evening": (18, 24), "night": (18, 24)}

# With a part of the day, a time on the twelve-hour clock falls in the twelve hours from this one.
_WINDOWS = {"dawn": 0, "morning": 0, "midday": 8, "noon": 8, "afternoon": 11.5}
_WINDOWS |= {"evening": 15, "night": 18, "midnight": 18}
# With nothing to go by, people mean the reading that lies in these hours.
_DAYTIME = range(7 * HOUR, 19 * HOUR)
_HOURS = {"noon": 12, "midnight": 24}
_MINUTES = {"half": 30, "quarter": 15, "3 quarter": 45}

HALF_DAY_DOUBT = Doubt("ambiguous", "am or pm was not said; the slot's `between` can settle it")
_HALF_DOUBT = Doubt("ambiguous", "half before or after the hour; a region, as in en-GB, settles it")


class Clock(NamedTuple):
    seconds: list[int]
    """What the words may mean, likeliest first."""
    doubt: Doubt | None = None


def _number(symbols: str) -> int:
    return _MINUTES.get(symbols) or int(symbols.replace(" ", ""))


def _past_the_hour(phrase: Phrase, minute: int, language: Language) -> int | None:
    """In seconds, and negative for a time before the hour."""
    if toward := phrase.get("toward", "").strip():
        if language.half != "before" and (toward != "half" or "way" in phrase):
            return None
        minute = _MINUTES[toward] - 60 * (language.half == "before")
    second = int(phrase.get("second", 0))
    off = _number(phrase.get("off", "0"))
    if minute > 59 or second > 59 or off > 59:
        return None
    # `9 to 5` is a span of hours. Minutes before an hour come in fives, unless they are called minutes.
    if phrase.get("way") == "to" and "minutes" not in phrase and not toward and (off > 25 or off % 5):
        return None
    return 60 * (minute + (off if phrase.get("way") in ("past", "after") else -off)) + second


def read_clock(phrase: Phrase, language: Language, between: tuple[str, str] | None) -> Clock | None:
    if compact := phrase.get("compact", "").replace(" ", ""):
        said, minute = compact[:-2], int(compact[-2:])
    else:
        said, minute = phrase["hour"], _number(phrase.get("minute", "0"))
    hour, past = _HOURS.get(said) or int(said), _past_the_hour(phrase, minute, language)
    if past is None or hour > 24 or (hour == 24 and past >= HOUR):
        return None
    on_24_hours = (
        said in _HOURS or not 1 <= hour <= 12 or said[0] == "0" or compact in ("1000", "1100", "1200")
    )
    if not (clock := _placed(phrase, hour, past, on_24_hours)):
        return None
    if between:
        clock = _within(clock, between)
    if "toward" in phrase and language.half == "unsettled":
        return Clock([*clock.seconds, (clock.seconds[0] - HOUR) % DAY], clock.doubt or _HALF_DOUBT)
    return clock


def _placed(phrase: Phrase, hour: int, past: int, on_24_hours: bool) -> Clock | None:
    """Which half of the day it is in."""
    meridiem, period = phrase.get("meridiem"), phrase.get("period")
    exact, early = HOUR * hour + past, (HOUR * hour + past) % (12 * HOUR)
    window = int(HOUR * _WINDOWS[period]) if period else 0
    if period == "night" and phrase.get("offset") == "today":  # `tonight at 5`
        window -= HOUR
    if meridiem:
        if hour > 12 and (meridiem == "pm") == (hour == 24):
            return None
        exact = (HOUR * (hour % 12 + 12 * (meridiem == "pm")) + past) % DAY
        if period and (exact >= 12 * HOUR if not window else 6 * HOUR <= exact < min(window, 12 * HOUR)):
            return None
        return Clock([exact + DAY * (window > 12 * HOUR and exact < 6 * HOUR)])
    if not period:
        if on_24_hours:
            return Clock([exact % DAY if exact < 0 else exact])
        return Clock(sorted([early, early + 12 * HOUR], key=lambda s: s not in _DAYTIME), HALF_DAY_DOUBT)
    if 12 < hour < 24:
        return Clock([exact]) if window else None
    if hour == 12 and not past and period == "morning":
        return Clock([0, 12 * HOUR], HALF_DAY_DOUBT)
    return Clock([window + (early - window) % (12 * HOUR)])


def opening_hours(between: tuple[str, str]) -> tuple[int, int]:
    """Their start and their length. They may run past midnight, as a night shift's do."""
    first, last = (HOUR * int(end[:2]) + 60 * int(end[3:]) for end in between)
    return first, last - first if last >= first else last - first + DAY


def _within(clock: Clock, between: tuple[str, str]) -> Clock:
    first, length = opening_hours(between)
    inside = [seconds for seconds in clock.seconds if (seconds - first) % DAY <= length]
    if not inside:
        return Clock(clock.seconds, Doubt("no_value", f"is not between {between[0]} and {between[1]}"))
    return Clock(inside, clock.doubt if len(inside) > 1 else None)
