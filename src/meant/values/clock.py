"""Times of day in English, from text whose numbers are already digits."""

from datetime import time

import regex

# Each part of the day, from its first hour to its last.
PERIODS = {"morning": (6, 12), "afternoon": (12, 18), "evening": (18, 24), "night": (18, 24)}

_HOUR = r"(?P<hour>\d\d?|noon|midday|midnight)"
_HALF_DAY = r"(?: oclock)?(?: (?P<half>[ap]) ?m)?"
_ON_THE_CLOCK = regex.compile(
    rf"(?:{_HOUR}(?:(?:[:. ]| oh? 0?(?=\d\b))(?P<minute>(?<=oh? 0?)\d|\d\d))?"
    rf"|(?P<hour>\d\d?)(?P<minute>\d\d)){_HALF_DAY}"
)
_OFF_THE_HOUR = regex.compile(
    rf"(?:(?P<minute>half|(?:a )?quarter|\d\d?)(?: minutes?)? (?P<way>past|after|to|before)|(?P<minute>half))"
    rf" {_HOUR}{_HALF_DAY}"
)
_NAMED = {"noon": 12, "midday": 12, "midnight": 0, "half": 30, "quarter": 15, "a quarter": 15}


def read_clock(text: str, period: str | None = None) -> list[time]:
    """What the text may mean, earliest first: two times for `9`, one for `9 pm`, none if it is no time."""
    match = _ON_THE_CLOCK.fullmatch(text) or _OFF_THE_HOUR.fullmatch(text)
    if not match:
        return []
    said, minutes, half = match["hour"], match["minute"] or "0", match["half"]
    hour, minute = (_NAMED[part] if part in _NAMED else int(part) for part in (said, minutes))
    before = match.groupdict().get("way") in ("to", "before")
    if hour > 23 or minute > 59:
        return []
    # `9 to 5` is a span of hours. Minutes before an hour come in fives, unless they are called minutes.
    if before and (minute > 25 or minute % 5) and "minute" not in text:
        return []

    if said in _NAMED or not 1 <= hour <= 12 or (said.startswith("0") and not half):
        hours = [hour]
    else:
        hours = [hour % 12, hour % 12 + 12]
    if half:
        hours = [h for h in hours if (h >= 12) == (half == "p")]
    if period == "night":
        hours = [h for h in hours if not 6 <= h < 18]
    elif period:
        hours = [h for h in hours if (h >= 12) == (period != "morning")]
    totals = [(60 * h + (-minute if before else minute)) % 1440 for h in hours]
    return sorted(time(*divmod(total, 60)) for total in totals)
