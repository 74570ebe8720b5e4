"""All that a call remembers. It comes back from a client, so nothing in it is taken on trust."""

import json
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue, StrictBool, StrictStr, ValidationError

from meant.errors import MeantError, describe, excerpt
from meant.text.fields import Label, Offset, Text

VERSION = 1
MAX_STATE_BYTES = 500_000
MAX_TASKS = 8
MAX_ITEMS = 100

Asked = Literal[
    "open",  # How can I help?
    "more",  # Anything else?
    "intent",  # Do you want to ...?
    "choice",  # ... or ...?
    "slot",
    "value",  # One value, read back or offered.
    "final",  # The task's `confirm`.
    "which",  # What should I change?
    "act",
    "over",
]
CONFIRMING: tuple[Asked, ...] = ("intent", "value", "final")
READ_BACKS: tuple[Asked, ...] = ("value", "final", "which")


def _few() -> Any:
    return Field(default_factory=list, max_length=MAX_ITEMS)


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Held(_Part):
    """What is known of one slot of a task."""

    value: JsonValue = None
    settled: StrictBool = False
    """Whether the value may be acted on without being read back."""
    pool: list[tuple[JsonValue, Annotated[float, Field(ge=0, le=1000)]]] = _few()
    """The values of all tries, with their weights."""
    refused: list[JsonValue] = _few()
    ruled_out: list[JsonValue] = _few()
    """Ranges in which no value will do."""
    piece: list[Text] = _few()
    """What the start of a code may be, while the rest is awaited."""
    tries: Offset = 0


class Task(_Part):
    intent: Label
    doubt: Literal["intent", "whole"] | None = None
    """`intent` is asked about at once. `whole` needs all of the task to be read back before it is done."""
    rival: Label | None = None
    """The other intent that the caller may have meant."""
    slots: dict[Label, Held] = Field(default_factory=dict)
    declined: list[tuple[Label, dict[Label, JsonValue]]] = _few()
    """Each slot that the program refused, with all the values that the task then had."""
    agreed: StrictBool = False
    """Whether the caller said yes to the whole, and has changed nothing since."""
    singly: StrictBool = False
    """Whether its values are read back one by one, to find which is wrong."""
    turns: Offset = 0

    def held(self, key: str) -> Held:
        return self.slots.setdefault(key, Held())

    def values(self, *, settled: bool = False) -> dict[str, Any]:
        return {k: h.value for k, h in self.slots.items() if h.value is not None and h.settled >= settled}


class Question(_Part):
    kind: Asked
    slot: Label | None = None
    say: StrictStr = ""
    """To say again if the caller asks."""
    has_keys: StrictBool = False
    """Whether it says that 1 is yes and 2 is no. Otherwise they may be a number."""


class State(_Part):
    version: int = VERSION
    asked: Question
    tasks: list[Task] = Field(default_factory=list, max_length=MAX_TASKS)
    """The one under way, and then those that wait."""
    given: dict[Label, JsonValue] = Field(default_factory=dict)
    """Values that the program settled for the whole call."""
    kept: dict[Label, JsonValue] = Field(default_factory=dict)
    """Values such as a tracking number, which the next task may be about too."""
    discussed: dict[Label, JsonValue] = Field(default_factory=dict)
    """The last date or time of each slot, for "the day after"."""
    unwanted: list[Label] = _few()
    """Intents that the caller said no to."""
    acted: Label | None = None
    """The last intent that was done."""
    misses: Offset = 0
    stalls: Offset = 0
    """Turns in a row that brought nothing new. `misses` are those of them that were not understood."""
    waiting: StrictBool = False
    turns: Offset = 0
    now: Text | None = None
    profile: dict[str, Any] = Field(default_factory=dict)
    lists: dict[str, Any] = Field(default_factory=dict)

    @classmethod
    def read(cls, given: Any) -> "State":
        if not isinstance(given, Mapping) or "version" not in given:
            raise MeantError(f"state: should be the `state` of the last turn, not {excerpt(given)}")
        if given["version"] != VERSION:
            raise MeantError(
                f"state: has version {excerpt(given['version'])}, and this release reads {VERSION}"
            )
        try:
            return cls.model_validate_json(_as_json(given))
        except ValidationError as error:
            raise MeantError(f"state: is damaged: {describe(error)}") from None

    def to_dict(self) -> dict[str, Any]:
        return {"version": VERSION, **self.model_dump(mode="json", exclude_defaults=True)}


def _as_json(state: Mapping[str, Any]) -> bytes:
    try:
        content = json.dumps(state, allow_nan=False, ensure_ascii=False, separators=(",", ":")).encode()
    except (TypeError, ValueError, RecursionError) as error:
        raise MeantError(f"state: is not plain JSON: {error}") from None
    if len(content) > MAX_STATE_BYTES:
        raise MeantError(f"state: is past the limit of {MAX_STATE_BYTES:,} bytes")
    return content
