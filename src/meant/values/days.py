"""Days and runs of days in English, from text whose numbers are already digits."""

import calendar
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from itertools import islice

import regex

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTHS = (
    *("jan(?:uary)?", "feb(?:ruary)?", "mar(?:ch)?", "apr(?:il)?", "may", "june?", "july?", "aug(?:ust)?"),
    *("sep(?:t|tember)?", "oct(?:ober)?", "nov(?:ember)?", "dec(?:ember)?"),
)
_OFFSETS = {"day before yesterday": -2, "yesterday": -1, "today": 0, "tomorrow": 1, "day after tomorrow": 2}
_STEPS = {"last": -1, "this": 0, "next": 1}

_WEEKDAY = f"(?P<weekday>{'|'.join(_WEEKDAYS)})"
_MONTH = f"(?P<month>{'|'.join(_MONTHS)})"
_SUFFIX = " ?(?:st|nd|rd|th)"
_NUMBER = rf"(?P<number>\d\d?)(?:{_SUFFIX})?"
# A year said in two halves, as in `twenty twenty seven`, is told from a time by its century.
_YEAR = r"(?: (?P<year>(?:19|20) ?\d\d))?"
DAY = "|".join(
    (
        r"(?P<iso>\d{4}-\d\d-\d\d)",
        f"(?P<offset>{'|'.join(_OFFSETS)})",
        rf"(?:{_WEEKDAY} )?(?:(?:{_MONTH} {_NUMBER}|{_NUMBER} (?:of )?{_MONTH}){_YEAR}"
        rf"|(?P<number>\d\d?){_SUFFIX})",
        f"{_WEEKDAY} (?:of )?(?P<week>last|this|next) week|(?P<week>last|this|next) week (?:on )?{_WEEKDAY}",
        f"(?:(?P<step>last|next|this coming|this|coming) )?{_WEEKDAY}",
    )
)
_DAY = regex.compile(DAY)
_RUN = regex.compile(rf"(?:(?P<step>last|this|next) )?(?P<unit>weekend|week|month|year)|{_MONTH}{_YEAR}")


def read_day(text: str, today: date | None) -> list[date]:
    """The next few days that the text may mean, earliest first. Only a full date needs no `today`."""
    match = _DAY.fullmatch(text)
    if not match:
        return []
    if match["iso"] or match["number"]:
        # A weekday only checks the date. If it does not fit, one of the two was misheard.
        days = list(islice(_dated(match, today), 1 if match["weekday"] else 2))
        return [day for day in days if match["weekday"] in (None, _WEEKDAYS[day.weekday()])]
    if today is None:
        return []
    if match["offset"]:
        return [today + timedelta(_OFFSETS[match["offset"]])]
    ahead = _WEEKDAYS.index(match["weekday"]) - today.weekday()
    if match["week"]:
        return [today + timedelta(ahead + 7 * _STEPS[match["week"]])]
    if match["step"] == "last":
        return [today - timedelta(-ahead % 7 or 7)]
    if match["step"] in ("next", "coming", "this coming"):
        return [today + timedelta(ahead % 7 or 7)]
    return [today + timedelta(ahead % 7 + later) for later in (0, 7)]


def _month(name: str) -> int:
    return next(number for number, pattern in enumerate(_MONTHS, 1) if regex.fullmatch(pattern, name))


def _dated(match: regex.Match[str], today: date | None) -> Iterator[date]:
    """The dates that fit the numbers, in order. Only a named year can lie in the past."""
    with suppress(ValueError):
        if match["iso"]:
            yield date.fromisoformat(match["iso"])
        elif match["year"]:
            yield date(int(match["year"].replace(" ", "")), _month(match["month"]), int(match["number"]))
    if match["iso"] or match["year"] or today is None:
        return
    # The 29th of February can be eight years away.
    for ahead in range(97):
        year, month = divmod(12 * today.year + today.month - 1 + ahead, 12)
        if not match["month"] or _month(match["month"]) == month + 1:
            with suppress(ValueError):
                if (day := date(year, month + 1, int(match["number"]))) >= today:
                    yield day


def read_run(text: str, today: date | None) -> tuple[date, date] | None:
    """The first and last day of `next week`, `this weekend` or `March`. A week starts on Monday."""
    match = _RUN.fullmatch(text)
    if not match:
        return None
    if match["year"]:
        return _whole_month(int(match["year"].replace(" ", "")), _month(match["month"]) - 1)
    if today is None or not (match["step"] or match["month"] or match["unit"] == "weekend"):
        return None
    if match["month"]:
        month = _month(match["month"])
        return _whole_month(today.year + (month < today.month), month - 1)
    step = _STEPS[match["step"] or "this"]
    if match["unit"] == "month":
        return _whole_month(today.year, today.month - 1 + step)
    if match["unit"] == "year":
        return date(today.year + step, 1, 1), date(today.year + step, 12, 31)
    sunday = today + timedelta(6 - today.weekday() + 7 * step)
    return sunday - timedelta(1 if match["unit"] == "weekend" else 6), sunday


def _whole_month(year: int, months: int) -> tuple[date, date]:
    year, month = divmod(12 * year + months, 12)
    return date(year, month + 1, 1), date(year, month + 1, calendar.monthrange(year, month + 1)[1])
