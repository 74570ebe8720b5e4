"""Durations in English, as seconds."""

import regex

from meant.data.words import Forms
from meant.values.numbers import Number, read_number

DAY = 86_400

# Months and years have no fixed length, so they are no durations.
_UNITS = {
    **dict.fromkeys(("second", "seconds", "sec", "secs", "s"), 1),
    **dict.fromkeys(("minute", "minutes", "min", "mins", "m"), 60),
    **dict.fromkeys(("hour", "hours", "hr", "hrs", "h"), 3600),
    **dict.fromkeys(("day", "days"), DAY),
    **dict.fromkeys(("week", "weeks"), 7 * DAY),
    **dict.fromkeys(("fortnight", "fortnights"), 14 * DAY),
}
_LEAD = regex.compile(r"^(?:(?:for|in|after) )?(?:(?:about|around) )?")
_PART = regex.compile(
    rf"(?:and )?(?P<count>.+?) (?P<unit>{'|'.join(_UNITS)})\b(?: and (?P<more>a half|a quarter)(?=$))? ?"
)


def read_duration(forms: Forms) -> Number | None:
    """Units come largest first, as in `an hour and ten minutes`. A bare number is no duration."""
    text = _LEAD.sub("", " ".join(forms))
    seconds, position, above = 0.0, 0, float("inf")
    while part := _PART.match(text, position):
        said = part["count"].replace("a couple of", "two")
        count, unit = read_number(tuple(said.split())), _UNITS[part["unit"]]
        if count is None or count < 0 or unit >= above or regex.search(r"%|°|cent|degree", said):
            return None
        seconds += unit * (count + {"a half": 0.5, "a quarter": 0.25}.get(part["more"], 0))
        position, above = part.end(), unit
    if not position or position < len(text):
        return None
    seconds = round(seconds, 6)
    return int(seconds) if seconds.is_integer() else seconds
