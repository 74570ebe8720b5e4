"""`meant.json`: a model's labels and settings."""

from typing import Any

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
)

from meant.data.examples import SlotLabel
from meant.data.profiles import ProfileField
from meant.model import folder
from meant.model.fixed_slots import FixedSlot
from meant.text.fields import Language, SlotType
from meant.values.settings import SlotSettings

ACCEPT_FROM = 0.8
CONFIRM_FROM = 0.3


class TiedSlots(BaseModel):
    """The slots that one pair of tags stands for, by their positions in the manifest."""

    model_config = ConfigDict(frozen=True)

    usual: NonNegativeInt
    by_intent: dict[int, NonNegativeInt] = {}
    past_comma: float = Field(default=0.0, le=0, allow_inf_nan=False)
    """What a comma adds to the log odds that a value goes on. The network sees no punctuation."""

    @property
    def members(self) -> set[int]:
        return {self.usual, *self.by_intent.values()}

    def slot(self, intent: int) -> int:
        return self.by_intent.get(intent, self.usual)


class Budget(BaseModel):
    """The promise that the thresholds were set to keep."""

    model_config = ConfigDict(frozen=True)

    max_error: float | None = Field(gt=0, lt=1)
    """`None` where the release that set it kept no record of the share."""
    overall: bool
    """Whether a wrong or missed slot is an error too."""

    def __str__(self) -> str:
        share = "" if self.max_error is None else f" of {100 * self.max_error:g}%"
        return f"an error budget{share} for {'whole results' if self.overall else 'intents'}"

    def is_kept_by(self, other: "Budget | None") -> bool:
        """Whether another model's budget promises at least as much."""
        if other is None or self.overall > other.overall:
            return False
        return (other.max_error or 1) <= (self.max_error or 1)


class Manifest(BaseModel):
    model_config = ConfigDict(frozen=True)

    format_version: int = folder.FORMAT_VERSION
    intents: tuple[str, ...] = Field(min_length=1)
    out_of_scope: bool
    """Whether one more class, after the intents, stands for out-of-scope text."""
    overlaps: dict[NonNegativeInt, tuple[NonNegativeInt, ...]] = {}
    """For an intent, the others that have one of its examples too."""
    multi_intents: tuple[tuple[str, ...], ...] = ()
    """The `commands` that examples had, such as Rasa's `a+b`."""
    slots: tuple[SlotLabel, ...]
    tags: tuple[TiedSlots, ...]
    intent_tags: tuple[tuple[NonNegativeInt, ...], ...]
    """For each intent, the positions in `tags` that its examples have."""
    slot_types: dict[str, SlotType]
    open_lists: tuple[str, ...]
    slot_settings: dict[str, SlotSettings] = {}
    language: Language
    accept_from: float = Field(default=ACCEPT_FROM, ge=CONFIRM_FROM, le=1)
    """The `confidence` that `accept` needs. Only a budget for intents puts it above `overall_from`."""
    overall_from: float = Field(default=ACCEPT_FROM, ge=0, le=1)
    """The `overall_confidence` that `accept` needs."""
    budget: Budget | None = None
    profile: tuple[ProfileField, ...]
    max_tokens: int
    config: dict[str, Any]
    """A record of how the model was trained. Parsing does not read it."""
    fixed_slots: tuple[FixedSlot, ...] = ()
    """The slots that no word carries."""
    home_assistant: dict[str, Any] | None = None
    """The `templates` and the `home` of a model that was trained from them."""
    checksums: dict[str, str] = {}
    """Of the folder's other files."""

    def label(self, tag: int, intent: int) -> SlotLabel:
        return self.slots[self.tags[tag].slot(intent)]
