"""What reading a typed slot is given, and what it gives."""

from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any, NamedTuple

from meant.lang.vocabulary import Language
from meant.values.settings import SlotSettings


class Value(NamedTuple):
    value: Any
    alternatives: tuple[Any, ...] = ()
    unit: str | None = None
    doubt: str | None = None


@dataclass(frozen=True, slots=True)
class Context:
    language: Language
    settings: SlotSettings
    now: datetime | None
    since: date | time | None = None
    """The start of the range that this value ends. A `datetime` is a `date` too."""
