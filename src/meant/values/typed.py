"""The value of a slot that has a type."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from functools import lru_cache, partial
from random import Random
from typing import Any, NamedTuple, get_args

from pydantic import ValidationError

from meant.errors import MeantError, describe, excerpt
from meant.lang import languages
from meant.lang.vocabulary import VALUES, load_language
from meant.reasons import Doubt
from meant.text.fields import SlotType, check_language, check_text
from meant.values import codes, durations, emails, names, numbers, phones, spoken_dates
from meant.values.dates import ANY_TIME, read_moment, read_now
from meant.values.ranges import read_range, say_range
from meant.values.settings import MOMENT_TYPES as MOMENT_TYPES
from meant.values.settings import RANGE_TYPES as RANGE_TYPES
from meant.values.settings import SlotSettings
from meant.values.spelling import without_lead
from meant.values.tokens import Token, tokenise
from meant.values.value import Context, Value

MAX_TOKENS = 24
MAX_SPELT_TOKENS = 100

SPELT_TYPES: tuple[SlotType, ...] = ("code", "phone", "name", "email")
NO_SETTINGS = SlotSettings()

_MAX_DRAWS = 30


class _Type(NamedTuple):
    """What is spelt is also said with `spell`, and a name or an address is drawn with words to make it of."""

    read: Callable[[Sequence[Token], Context], Value | None]
    draw: Callable[..., str]
    say: Callable[..., str]


_TYPES: dict[SlotType, _Type] = {
    "number": _Type(numbers.read_number, numbers.draw_number, numbers.say_number),
    "ordinal": _Type(numbers.read_ordinal, numbers.draw_ordinal, numbers.say_ordinal),
    "duration": _Type(durations.read_duration, durations.draw_duration, durations.say_duration),
    "date": _Type(partial(read_moment, "date"), spoken_dates.draw_date, spoken_dates.say_moment),
    "time": _Type(partial(read_moment, "time"), spoken_dates.draw_time, spoken_dates.say_moment),
    "datetime": _Type(partial(read_moment, "datetime"), spoken_dates.draw_datetime, spoken_dates.say_moment),
    "code": _Type(codes.read_code, codes.draw_code, codes.say_code),
    "phone": _Type(phones.read_phone, phones.draw_phone, phones.say_phone),
    "name": _Type(names.read_name, names.draw_name, names.say_name),
    "email": _Type(emails.read_email, emails.draw_email, emails.say_email),
}


def read_value(
    text: str, type: SlotType, *, language: str = "en", now: str | datetime | None = None, **settings: Any
) -> Any:
    """The value that a slot of this type would have for `text`, or `None` unless all of it is understood.

    `now` is the caller's time, as in a request. `settings` are a slot's: `when`, `between` and `pattern`.
    Where the words allow several values, this is the likeliest.
    """
    if not isinstance(text, str) or not isinstance(language, str):
        raise MeantError(f"text and language should be strings, not {excerpt(text)} and {excerpt(language)}")
    if type not in get_args(SlotType):
        raise MeantError(f"unknown type {excerpt(type)}; the types are {', '.join(get_args(SlotType))}")
    try:
        given = SlotSettings(**settings) if settings else NO_SETTINGS
    except ValidationError as error:
        raise MeantError(describe(error, ("when", "between", "pattern", "range"))) from None
    checked = {}
    for name, check, argument in ("text", check_text, text), ("language", check_language, language):
        try:
            checked[name] = check(argument)
        except ValueError as error:
            raise MeantError(f"{name}: {error}") from None
    try:
        moment = None if now is None else read_now(now)
    except ValueError as error:
        raise MeantError(f"now: {error}") from None
    if problems := given.misfits(type) + unreadable(type, checked["language"]):
        raise MeantError("; ".join(problems))
    return read_typed(type, text, checked["language"], moment, given)


@lru_cache(256)
def _readers(kind: SlotType) -> str:
    return ", ".join(code for code in languages(VALUES) if load_language(code).reads(kind))


def unreadable(kind: SlotType, language: str) -> list[str]:
    """Why a type cannot be read in a language, if it cannot."""
    if load_language(language).reads(kind):
        return []
    return [f"the type {kind} is not read in the language {language!r}, but in {_readers(kind)}"]


def read_typed(
    kind: SlotType, text: str, language: str, now: datetime | None, settings: SlotSettings = NO_SETTINGS
) -> Any:
    """As `read_value`, for arguments that have been checked."""
    found = read_text(kind, text, Context(load_language(language), settings, now))
    return found and found.value


def read_text(kind: SlotType, text: str, context: Context) -> Value | None:
    return read_tokens(kind, tokenise(text, context.language, spelt=kind in SPELT_TYPES), context)


def read_tokens(kind: SlotType, tokens: Sequence[Token], context: Context) -> Value | None:
    """`None` unless every token is understood."""
    if len(tokens) > (MAX_SPELT_TOKENS if kind in SPELT_TYPES else MAX_TOKENS):
        return None

    def read(kind: SlotType, tokens: Sequence[Token]) -> Value | None:
        return _TYPES[kind].read(tokens, context) if tokens else None

    if kind in SPELT_TYPES:
        return read(kind, _without_keys(kind, without_lead(tokens), context))
    return read_range(kind, _without_keys(kind, tokens, context), context, read) if tokens else None


def _without_keys(kind: SlotType, tokens: Sequence[Token], context: Context) -> Sequence[Token]:
    """The digits of `DTMF: 1 2 #`, where the keys of one number are no separate numbers."""
    keys = tokens[bool(tokens) and "keypad" in tokens[0].meanings :]
    if keys and "#" in keys[-1].meanings and "#" not in (context.settings.pattern or ""):
        keys = keys[:-1]
    if not keys or len(keys) == len(tokens):
        return tokens
    if kind in SPELT_TYPES or not (digits := "".join(key.text for key in keys)).isdecimal():
        return keys
    return tokenise(digits, context.language)


def why_unread(kind: SlotType, text: str, context: Context) -> Doubt:
    """The doubt of a slot whose text has no value."""
    pattern = context.settings.pattern
    if kind in ("code", "phone"):
        is_begun = any(
            codes.may_go_on(kind, piece, context) for piece in codes.read_piece(kind, text, context)
        )
    else:
        is_begun = kind == "email" and any(read_text(kind, text + end, context) for end in (" com", ".com"))
    if is_begun:
        return Doubt("incomplete", "is only the start of a value")
    return Doubt("no_value", f"is not read as a {kind}" + " that fits the slot's `pattern`" * bool(pattern))


def draw_phrase(
    kind: SlotType, context: Context, rng: Random, *, bounded: bool = False, names: Sequence[str] = ()
) -> str:
    """Words that a caller might say for the slot, with no `at` before them and no unit.

    `bounded` asks for a range, of a type that has them. `names` are words to make names and addresses of.
    It is empty if nothing is found that fits the slot's `pattern`.
    """
    context = replace(context, now=context.now or ANY_TIME)
    draw = partial(_TYPES[kind].draw, context, rng, *[names] * (kind in ("name", "email")))
    bounded, family = bounded and kind in RANGE_TYPES, "moment" if kind in MOMENT_TYPES else "amount"
    speech = context.language.speech
    wording = rng.choice(speech.wordings(family)) if bounded else "{start}"
    # Not every two values are a range, nor is every word a name.
    for _ in range(_MAX_DRAWS):
        phrase = speech.fill(wording, False, start=draw(), end=draw()) if bounded else draw()
        found = read_text(kind, phrase, context)
        if not phrase or (found and isinstance(found.value, dict) == bounded):
            return phrase
    return draw_phrase(kind, context, rng) if bounded else ""


def say_value(kind: SlotType, value: Any, context: Context, *, spell: bool = False) -> str:
    """As a person would say it. `spell` adds a name's letters, or a word to each letter of a code."""
    say = partial(_TYPES[kind].say, context=context)
    if kind in SPELT_TYPES:
        return say(value, spell=spell)
    return (
        say_range(kind, value, context, say)
        if isinstance(value, dict) and kind not in MOMENT_TYPES
        else say(value)
    )
