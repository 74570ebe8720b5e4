"""Drawing and saying dates and times."""

from datetime import date, datetime, time, timedelta
from functools import partial
from random import Random
from typing import Any

from meant.values.clock import HOUR, opening_hours
from meant.values.dates import ANY_TIME
from meant.values.durations import DAY
from meant.values.ranges import say_range
from meant.values.value import Context

_DAYTIME = ("06:00", "23:00")
# Minutes, each as often as people say it.
_MINUTES = (*[0] * 10, *[30] * 4, 15, 15, 45, 45, 10, 20, 25, 35, 40, 50, 55)
_LIFETIME = 90 * 365
# A date that is further ahead is said with its year.
_NEAR = timedelta(300)


def _clock_fields(clock: time, context: Context) -> dict[str, Any]:
    periods = context.language.speech.entry("periods")
    period = periods[max((hour for hour in periods if int(hour) <= clock.hour), key=int)]
    hours = {"H": clock.hour, "h": clock.hour % 12 or 12, "next": clock.hour % 12 + 1}
    return hours | {"m": clock.minute, "meridiem": "pm" if clock.hour >= 12 else "am", "period": period}


def _day_fields(day: date, context: Context) -> dict[str, Any]:
    entry = context.language.speech.entry
    words = {"weekday": entry("weekdays")[day.weekday()], "month": entry("months")[day.month - 1]}
    return words | {"d": day.day, "M": day.month, "y": day.year}


def draw_time(context: Context, rng: Random) -> str:
    speech = context.language.speech
    first, length = opening_hours(
        context.settings.between or rng.choice([*[_DAYTIME] * 9, ("00:00", "24:00")])
    )
    seconds = (first + rng.randint(0, length)) // HOUR * HOUR + 60 * rng.choice(_MINUTES)
    seconds = min(max(seconds, first), first + length) % DAY
    clock = time(seconds // HOUR, seconds // 60 % 60)
    fields, key = _clock_fields(clock, context), f"time_{clock.minute}"
    if 0 < clock.minute < 10:
        return f"{clock:%H:%M}"
    if not clock.minute and not clock.hour % 12 and rng.random() < 0.5:
        return speech.say("noon" if clock.hour else "midnight")
    is_round = speech.wordings(key) and (not clock.minute or rng.random() < 0.6)
    return speech.draw(key if is_round else "time", rng, **fields)


def draw_date(context: Context, rng: Random) -> str:
    """Most dates in the past that a line asks for are birthdays."""
    speech, today, size = context.language.speech, (context.now or ANY_TIME).date(), rng.random()
    is_past = context.settings.when == "past"
    way = -1 if is_past else 1
    if size >= (0.7 if is_past else 0.05):
        key = "date" if rng.random() < 0.6 else "past" if is_past else "future"
        day = today + way * timedelta(rng.randint(1, rng.choice([27, 360])))
        return speech.draw(key, rng, **_day_fields(day, context))
    day, in_words = (
        today + way * timedelta(rng.randint(1, _LIFETIME if is_past else 1000)),
        rng.random() < 0.5,
    )
    wording = speech.wordings("year")[0] if in_words and 1910 <= day.year < 2000 else "{y}"
    year = speech.fill(wording, in_words, y=day.year, yy=day.year % 100)
    return speech.fill(
        rng.choice(speech.wordings("full_date")), in_words, year=year, **_day_fields(day, context)
    )


def draw_datetime(context: Context, rng: Random) -> str:
    size, speech = rng.random(), context.language.speech
    if size < 0.6:
        return (draw_date if size < 0.3 else draw_time)(context, rng)
    day = speech.draw(context.settings.when or "future", rng, weekday=rng.choice(speech.entry("weekdays")))
    day = rng.choice([day, rng.choice(speech.entry("weekdays"))])
    return speech.draw("datetime", rng, day=day, time=draw_time(context, rng))


def _say_time(clock: time, context: Context) -> str:
    key = "time" if clock.minute else {0: "midnight", 12: "noon"}.get(clock.hour, "hour")
    key = "midnight" if clock == time(23, 59, 59) else key
    return context.language.speech.say(key, **_clock_fields(clock, context))


def _say_day(day: date, context: Context) -> str:
    language, today = context.language, context.now and context.now.date()
    is_near = today and today <= day <= today + _NEAR and context.settings.when != "past"
    key = "date" if is_near else "full_date"
    if language.region and not language.day_first and language.speech.entry(f"{key}_month_first"):
        key += "_month_first"
    return language.speech.say(key, **_day_fields(day, context))


def say_moment(value: str | dict[str, Any], context: Context) -> str:
    """A date, a time or both, or a range of them. The day of a range within one day is said once."""
    speech = context.language.speech
    if isinstance(value, dict):
        days = {end.partition("T")[0] for end in value.values() if end}
        if len(days) > 1 or "T" not in (value["from"] or value["to"]):
            return say_range("datetime", value, context, partial(say_moment, context=context))
        times = say_moment({key: end and end[11:19] for key, end in value.items()}, context)
        return speech.say("day_and_range", day=say_moment(days.pop(), context), time=times)
    if "T" in value:
        moment = datetime.fromisoformat(value)
        return speech.say(
            "datetime", day=_say_day(moment.date(), context), time=_say_time(moment.time(), context)
        )
    if ":" in value:
        return _say_time(time.fromisoformat(value), context)
    return _say_day(date.fromisoformat(value), context)
