"""The value of a slot that has a type."""

from datetime import datetime

from meant.data.fields import SlotType
from meant.data.words import word_forms
from meant.values.dates import read_datetime
from meant.values.durations import read_duration
from meant.values.numbers import Number, read_number, read_ordinal

_MOST_WORDS = 24


def read_typed(
    kind: SlotType, text: str, language: str, now: datetime | None
) -> Number | str | dict[str, str] | None:
    """`None` unless the whole text is understood."""
    forms = word_forms(text)
    if len(forms) > _MOST_WORDS:
        return None
    if kind == "number":
        return read_number(forms, language)
    if kind == "ordinal":
        return read_ordinal(forms, language)
    return read_duration(forms) if kind == "duration" else read_datetime(text, now)
