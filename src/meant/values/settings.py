"""What a config may say about a slot's values."""

import re
from typing import Annotated, Literal

import regex
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StrictStr

from meant.errors import excerpt
from meant.text.fields import SlotType

MatchKind = Literal["exact", "spelling", "sound"]

MAX_PATTERN = 500
MOMENT_TYPES: tuple[SlotType, ...] = ("date", "time", "datetime")
RANGE_TYPES: tuple[SlotType, ...] = ("number", "duration", *MOMENT_TYPES)
# The settings that only some types have.
_TYPES: dict[str, tuple[SlotType, ...]]
_TYPES = {"when": ("date", "datetime"), "between": ("time", "datetime"), "pattern": ("code", "phone")}
_TYPES |= {"range": RANGE_TYPES}


def _check_clock(given: object) -> str:
    """TOML has times of its own, so `08:00:00` needs no quotes."""
    if not (parts := re.fullmatch(r"([01]?[0-9]|2[0-3]|24(?=:00)):([0-5][0-9])(?::00)?", str(given))):
        raise ValueError(f'{excerpt(given)} is not a time of day such as "08:00" or "18:30"')
    return f"{parts[1]:0>2}:{parts[2]}"


def _check_pattern(pattern: str) -> str:
    try:
        re.compile(pattern)
        regex.compile(pattern)
    except (re.error, regex.error, OverflowError, RecursionError) as error:
        raise ValueError(f"{excerpt(pattern)} is not a regular expression: {error}") from None
    return pattern


_Clock = Annotated[str, BeforeValidator(_check_clock)]
_Pattern = Annotated[StrictStr, Field(min_length=1, max_length=MAX_PATTERN), AfterValidator(_check_pattern)]


class SlotSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    type: SlotType | None = None
    open: bool | None = None
    """Whether text that is not in the slot's list is its own value."""
    match: MatchKind | None = None
    """The loosest way in which a list's entry may be found. By default, `sound`."""
    when: Literal["future", "past"] | None = None
    """Which way to look for a date that leaves out its year, month or week. By default, `future`."""
    between: tuple[_Clock, _Clock] | None = None
    """The first and last time of day that the slot may hold. It settles am or pm."""
    pattern: _Pattern | None = None
    """A regular expression that the whole of a code or phone number must match."""
    range: bool | None = None
    """Whether the program can take a range here. By default, it can if the examples have one."""

    def misfits(self, kind: SlotType | None) -> list[str]:
        """What is wrong with these settings on a slot of this type."""
        return [
            f"`{key}` is for a slot of type {' or '.join(types)}, and this has {kind or 'no type'}"
            for key, types in _TYPES.items()
            if getattr(self, key) is not None and kind not in types
        ]
