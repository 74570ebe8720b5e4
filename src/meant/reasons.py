"""Why a result is not accepted, as a code for programs and as prose for people."""

from dataclasses import dataclass, field
from typing import Any, Literal, Self, get_args

Code = Literal[
    "no_words",
    "out_of_scope",
    "interim",
    "negated",
    "several_commands",
    "condition",
    "cut_off",
    "unsure_intent",
    "excluded",
    "correction",
    "no_value",
    "incomplete",
    "ambiguous",
    "range",
    "unused_words",
    "misheard",
    "unsure_slot",
]
CODES: tuple[Code, ...] = get_args(Code)
"""The weightiest first: what forbids the whole command comes before what is wrong with a part."""


class Doubt(str):
    """Prose about a slot or a transcript, which knows its code."""

    code: Code

    def __new__(cls, code: Code, prose: str) -> Self:
        doubt = super().__new__(cls, prose)
        doubt.code = code
        return doubt

    def __reduce__(self) -> tuple[Any, ...]:
        return Doubt, (self.code, str(self))


@dataclass(frozen=True, slots=True)
class Reason:
    """One thing that keeps a result from `accept`."""

    code: Code
    slot: str | None = None
    """The name of the slot that it is about."""
    start: int | None = None
    """Where its words start in the result's text."""
    end: int | None = None
    """Where they end."""
    warning: str = field(default="", compare=False)
    """Its prose among the result's `warnings`, unless a slot's `doubt` has it."""

    def to_dict(self) -> dict[str, Any]:
        """The reason as JSON values."""
        content = {"code": self.code, "slot": self.slot, "start": self.start, "end": self.end}
        return {key: value for key, value in content.items() if value is not None}
