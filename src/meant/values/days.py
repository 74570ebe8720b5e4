"""Which day, or run of days, a phrase names."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from itertools import islice
from typing import NamedTuple

from dateutil.easter import easter
from dateutil.relativedelta import relativedelta

from meant.reasons import Doubt
from meant.values.durations import DAY, read_length
from meant.values.phrases import CLOCK_KEYS, MONTHS, OFFSETS, STEPS, WEEKDAYS, Phrase
from meant.values.value import Context

# A date that was at most this long ago may be the one that is meant, though the next is the default.
_RECENT = timedelta(92)
# A year of two digits is at most this far ahead.
_YEARS_AHEAD = 20
# Every date has fallen on every weekday within so many years.
_CYCLE = 41
_RUN_MONTHS = {"month": 1, "quarter": 3, "year": 12}

_YEAR_DOUBT = Doubt("ambiguous", "the year was not said")
_WHEN_DOUBT = Doubt("ambiguous", "the year was not said; the slot's `when` can settle it")
_WEEK_DOUBT = Doubt("ambiguous", "may be a week sooner or later")
_BARE_DOUBT = Doubt("incomplete", "the month and the year were not said")
_MIDDLE_DOUBT = Doubt("ambiguous", "is no exact day")
_ORDER_DOUBT = Doubt("ambiguous", "day or month may come first; a region, as in en-GB, settles it")
_WEEKDAY_DOUBT = Doubt("ambiguous", "the weekday does not fit the nearest such date")


class Days(NamedTuple):
    first: date
    last: date | None = None
    """Of a run of days."""
    following: date | None = None
    """The occurrence after it, for a time of day that has gone by."""
    alternatives: Sequence[date] = ()
    doubt: Doubt | None = None


class NoSuchDay(ValueError):
    """The words name no day, or one that needs the caller's time."""


def names_day(phrase: Phrase) -> bool:
    return not CLOCK_KEYS.issuperset(phrase)


def read_days(phrase: Phrase, context: Context) -> Days:
    """Raises `ValueError` or `OverflowError` where there is no such day."""
    said = {
        key: text for key, text in phrase.items() if key not in CLOCK_KEYS and key not in ("named", "bare")
    }
    if "first" in said:
        return _in_either_order(said, context)
    if "length" in said:
        return _shifted(said, context)
    if edge := said.pop("edge", None):
        days = _Calendar(said, context, whole_runs=True).find()
        last = days.last or days.first
        day = {"start": days.first, "middle": days.first + (last - days.first) // 2, "end": last}[edge]
        return Days(day, doubt=_MIDDLE_DOUBT if edge == "middle" and days.last else days.doubt)
    if said.keys() == {"step"} and "period" in phrase:  # `last night`
        said = {"run": "day", "run_step": said["step"]}
    is_bare = (
        phrase.keys() == {"bare", "day"} and context.settings.when == "past"
    )  # Often part of a birthday.
    days = _Calendar(said, context).find()
    return days._replace(doubt=_BARE_DOUBT) if is_bare else days


def _in_either_order(said: dict[str, str], context: Context) -> Days:
    """The language's order, unless only the other gives a date, or one that falls on the weekday."""
    numbers = [said.pop(key).replace(" ", "") for key in ("first", "other")]
    language, found = context.language, []
    for day, month in (numbers, numbers[::-1])[:: 1 if language.day_first else -1]:
        with suppress(NoSuchDay):
            found.append(read_days({**said, "day": day, "month": month}, context))
    if not found:
        raise NoSuchDay
    usual, other = found[0], found[-1]
    usual_fits, other_fits = (days.doubt != _WEEKDAY_DOUBT for days in (usual, other))
    if other_fits and not usual_fits:
        return other._replace(doubt=_WEEKDAY_DOUBT) if language.order_settled else other
    if language.order_settled or usual.first == other.first or usual_fits != other_fits:
        return usual
    return usual._replace(alternatives=[other.first], doubt=_ORDER_DOUBT)


def direction(phrase: Phrase) -> int:
    return -1 if phrase.get("shift", phrase.get("stretch")) in ("ago", "back", "before", "last") else 1


def _shifted(said: dict[str, str], context: Context) -> Days:
    """`in 3 days`, `2 weeks after Easter`, `Wednesday in a week`."""
    way, word, length = direction(said), said.pop("shift", None), read_length(said.pop("length"))
    if not length or not length.in_days or length.months.denominator > 1:
        raise NoSuchDay
    shift = relativedelta(months=way * int(length.months), days=way * int(length.seconds // DAY))
    said.pop("now", None)
    if said.keys() == {"stretch"}:  # `the last 3 months`
        today = read_days({"offset": "today"}, context).first
        return Days(min(today, today + shift), max(today, today + shift))
    if (
        not word
        and said
        and (length.months or length.seconds % (7 * DAY) or said.keys() - {"weekday", "offset"})
    ):
        raise NoSuchDay  # Only weeks need no link, as in `a week on Friday`.
    if word == "from" and not said:
        said = {"offset": "today"}
    weekday = (
        said.pop("weekday")
        if "weekday" in said and (len(said) > 1 or word in ("in", "ago", "back"))
        else None
    )
    if weekday and said.keys() == {"step"}:
        said, weekday = {**said, "weekday": weekday}, None
    base = read_days(said or {"offset": "today"}, context)
    if base.last and "year" not in said:
        raise NoSuchDay
    day = base.first + shift
    if not weekday:
        return Days(day, alternatives=[other + shift for other in base.alternatives], doubt=base.doubt)
    in_week = day + timedelta(WEEKDAYS.index(weekday) - day.weekday())
    if in_week < day and word == "in" and not length.months:
        return Days(in_week + timedelta(7), alternatives=[in_week], doubt=_WEEK_DOUBT)
    return Days(in_week, doubt=base.doubt)


def _nth_weekday(first: date, last: date, nth: int, weekday: int) -> date:
    """The last one is number -1."""
    if nth < 0:
        return last - timedelta((last.weekday() - weekday) % 7)
    if (day := first + timedelta((weekday - first.weekday()) % 7 + 7 * (nth - 1))) > last:
        raise NoSuchDay
    return day


def _months(year: int, month: int, count: int = 1) -> tuple[date, date]:
    first = date(year, month, 1)
    return first, first + relativedelta(months=count, days=-1)


def _holiday(rule: str, year: int) -> date:
    """`12-25`, `easter+1`, or `11-thursday-4`, to which `+1` may be added. The last weekday is `-last`."""
    if rule.startswith("easter"):
        return date.fromordinal(easter(year).toordinal() + int(rule.removeprefix("easter") or 0))
    rule, _, later = rule.partition("+")
    month, day, *nth = rule.split("-")
    if not nth:
        return date(year, int(month), int(day))
    number = -1 if nth == ["last"] else int(nth[0])
    return _nth_weekday(*_months(year, int(month)), number, WEEKDAYS.index(day)) + timedelta(int(later or 0))


class _Calendar:
    """Takes what it uses out of `said`. Whatever is left was not understood."""

    def __init__(self, said: dict[str, str], context: Context, whole_runs: bool = False) -> None:
        self._said, self._context, self._whole_runs = said, context, whole_runs or "nth" in said
        self._when = context.settings.when
        since = context.since
        self._since = date(since.year, since.month, since.day) if isinstance(since, date) else None

    @property
    def _today(self) -> date:
        if self._context.now is None:
            raise NoSuchDay
        return self._context.now.date()

    def find(self) -> Days:
        said = self._said
        weekday = WEEKDAYS.index(said.pop("weekday")) if "weekday" in said else None
        if "offset" in said or said.get("run") == "day":
            step = OFFSETS[said.pop("offset")] if "offset" in said else self._run_step(said.pop("run"))
            days = Days(self._today + timedelta(step))
        elif said.get("run") in ("week", "weekend"):
            days = self._week(weekday)
        elif said.keys() - {"step"}:
            days = self._dated(weekday)
        elif weekday is not None:
            days = self._weekday(weekday)
        else:
            raise NoSuchDay
        if said or (weekday is not None and (days.last or days.first.weekday() != weekday)):
            raise NoSuchDay
        return days

    def _run_step(self, run: str) -> int:
        if "run_step" not in self._said and not self._whole_runs and run != "weekend":
            raise NoSuchDay
        return STEPS[self._said.pop("run_step", "this")]

    def _week(self, weekday: int | None) -> Days:
        """A week starts on Monday."""
        run, today = self._said.pop("run"), self._today
        if "run_step" not in self._said and self._said.keys() & {"day", "holiday"}:  # `the week of May 5`
            today, self._whole_runs = self._dated(None).first, True
        coming = self._said.get("run_step") == "coming" and run == "weekend" and today.weekday() < 5
        monday = today + timedelta(7 * (self._run_step(run) - coming) - today.weekday())
        if weekday is not None:
            return Days(monday + timedelta(weekday))
        return Days(monday + timedelta(5 * (run == "weekend")), monday + timedelta(6))

    def _weekday(self, weekday: int) -> Days:
        word, week = self._said.pop("step", None), timedelta(7)
        if self._since and not word:
            same_day = type(self._context.since) is not date and self._since.weekday() == weekday
            day = self._since + timedelta((weekday - self._since.weekday() - 1) % 7 + 1 - 7 * same_day)
            return Days(day, following=day + week)
        today, step = self._today, STEPS[word or "this"]
        ahead = weekday - today.weekday()
        by_week = today + timedelta(ahead) + step * week
        if word and self._context.language.steps_by_week:
            return Days(by_week)
        if not step:
            way = -1 if self._when == "past" else 1
            day = today + way * timedelta(way * ahead % 7)
            return Days(
                day, following=day + way * week, alternatives=[day + way * week] * (not ahead and not word)
            )
        way = 1 if step > 0 else -1
        day = today + way * timedelta(way * ahead % 7 or 7) + (step - way) * week
        if word == "following" or (word == "next" and by_week != day == today + timedelta(1)):
            # Whoever means tomorrow mostly says so.
            return Days(by_week, alternatives=[day if day != by_week else day + week], doubt=_WEEK_DOUBT)
        # `next Friday` may also be the one of next week.
        return Days(day, alternatives=[by_week] * (by_week != day and word != "coming"))

    def _year(self, digits: str) -> int:
        year = int(digits := digits.replace(" ", ""))
        if len(digits) > 2:
            return year
        latest = self._today.year + {"past": 0, "future": 99, None: _YEARS_AHEAD}[self._when]
        return latest - (latest - year) % 100

    def _dated(self, weekday: int | None) -> Days:
        """A day of a month, a holiday, a month or a year. What was left out is the next that fits."""
        said = self._said
        year = self._year(said.pop("year")) if "year" in said else None
        name = said.pop("month", None)
        month = name and (MONTHS.index(name) + 1 if name in MONTHS else int(name))
        months = 1 if name or "day" in said else 12
        if said.get("run") == "month" and "day" in said and "run_step" not in said:  # `the 1st of the month`
            del said["run"]
        if run := said.pop("run", None):
            if year or (run != "year" and (name or "holiday" in said)):
                raise NoSuchDay
            size = _RUN_MONTHS[run]
            first = self._today + relativedelta(
                months=size * self._run_step(run) - (self._today.month - 1) % size
            )
            year = first.year
            if run != "year":
                month, months = first.month, size
        rule, nth, day = said.pop("holiday", None), said.pop("nth", None), said.pop("day", None)
        counted = said.pop("counted", None)
        if month == 0 or (day and not month and (year or run)) or not (rule or day or month or year):
            raise NoSuchDay

        def in_month(year: int, month: int) -> tuple[date, date | None]:
            if rule or day:
                return _holiday(rule, year) if rule else date(year, month, int(day or 0)), None
            first, last = _months(year, month, months)
            if not nth:
                return first, last
            number = -1 if nth == "last" else int(nth[0])
            if counted == "day":
                return last if number < 0 else first + timedelta(number - 1), None
            return _nth_weekday(first, last, number, WEEKDAYS.index(counted or "")), None

        if year:
            if "step" in said:
                raise NoSuchDay
            try:
                return Days(*in_month(year, month or 1))
            except ValueError:
                raise NoSuchDay from None
        return self._recurring(in_month, month or (1 if rule else None), weekday)

    def _recurring(
        self, in_month: Callable[[int, int], tuple[date, date | None]], month: int | None, weekday: int | None
    ) -> Days:
        """With a `month` it comes round each year, and without one each month."""
        word = self._said.pop("step", None)
        step, start = STEPS[word or "this"], self._today if word or not self._since else self._since
        way = -1 if step < 0 or (not step and self._when == "past" and not self._since) else 1

        def occurrences(way: int, strictly: bool) -> Iterator[tuple[date, date | None]]:
            for ahead in range(_CYCLE):
                year, index = divmod(
                    12 * start.year + start.month - 1 + way * ahead * (12 if month else 1), 12
                )
                with suppress(ValueError):
                    first, last = in_month(year, month or index + 1)
                    is_on = first <= start <= (last or first)
                    if (not strictly) if is_on else (first > start) == (way > 0):
                        yield first, last

        found = list(islice(occurrences(way, bool(step)), max(0, abs(step) - 1), max(2, abs(step))))
        if not found:
            raise NoSuchDay
        first, last = found[0]
        other = next(occurrences(-way, True), found[0])[0]
        if weekday is not None and first.weekday() != weekday:
            if word:  # `next Friday` is not years away.
                raise NoSuchDay
            if other.weekday() == weekday and not self._when:
                return Days(other, alternatives=[first], doubt=_WEEKDAY_DOUBT)
            fitting = next((day for day, _ in occurrences(way, False) if day.weekday() == weekday), first)
            return Days(fitting, last, alternatives=[first], doubt=_WEEKDAY_DOUBT)
        following = found[-1][0]
        if word or weekday is not None or self._since or last:
            return Days(first, last, following if not month else None)
        if month and self._when == "past":
            return Days(first, alternatives=[following], doubt=_YEAR_DOUBT)
        if month and not self._when and first != start and start - other <= _RECENT:
            return Days(first, alternatives=[other], doubt=_WHEN_DOUBT)
        return Days(first, following=None if month else following)
