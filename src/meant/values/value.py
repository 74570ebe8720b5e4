"""What reading a typed slot is given, and what it gives."""

from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any, Literal, NamedTuple

from meant.lang.vocabulary import Language
from meant.reasons import Doubt
from meant.values.settings import SlotSettings

Measure = Literal["time", "money", "percent", "degree", "person"]


class Value(NamedTuple):
    value: Any
    alternatives: tuple[Any, ...] = ()
    unit: str | None = None
    doubt: Doubt | None = None
    measure: Measure | None = None
    """What the unit is one of, where the language knows it."""


@dataclass(frozen=True, slots=True)
class Context:
    language: Language
    settings: SlotSettings
    now: datetime | None
    since: date | time | None = None
    """The start of the range that this value ends. A `datetime` is a `date` too."""
