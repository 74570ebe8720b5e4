"""The value of a slot that has a type."""

from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any, get_args

from pydantic import ValidationError

from meant.errors import MeantError, describe, excerpt
from meant.lang import languages
from meant.lang.vocabulary import VALUES, load_language
from meant.text.fields import SlotType, check_language, check_text
from meant.values.codes import read_code, read_phone
from meant.values.dates import read_moment, read_now
from meant.values.durations import read_duration
from meant.values.numbers import read_number, read_ordinal
from meant.values.settings import SlotSettings
from meant.values.tokens import Token, tokenise
from meant.values.value import Context, Value

MAX_TOKENS = 24
MAX_SPELT_TOKENS = 100

SPELT_TYPES = ("code", "phone")
MOMENT_TYPES: tuple[SlotType, ...] = ("date", "time", "datetime")
NO_SETTINGS = SlotSettings()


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
        raise MeantError(describe(error, ("when", "between", "pattern"))) from None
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
    if not 0 < len(tokens) <= (MAX_SPELT_TOKENS if kind in SPELT_TYPES else MAX_TOKENS):
        return None
    match kind:
        case "number":
            return read_number(tokens)
        case "ordinal":
            return read_ordinal(tokens)
        case "duration":
            return read_duration(tokens)
        case "code":
            return read_code(tokens, context)
        case "phone":
            return read_phone(tokens, context)
    return read_moment(tokens, kind, context)
