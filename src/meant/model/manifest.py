"""`meant.json`: a model's labels and settings, with one reader for each format version."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    ValidationError,
    field_serializer,
)

from meant.data.examples import SlotLabel
from meant.data.profiles import ProfileField
from meant.errors import MeantError, describe
from meant.model import folder
from meant.model.fixed_slots import FixedSlot
from meant.parse.result import ACCEPT_FROM, CONFIRM_FROM
from meant.text.fields import Language, SlotType
from meant.values.settings import SlotSettings


class TiedSlots(BaseModel):
    """The slots that one pair of tags stands for, by their positions in the manifest."""

    model_config = ConfigDict(frozen=True)

    usual: NonNegativeInt
    by_intent: dict[int, NonNegativeInt] = {}

    @property
    def members(self) -> set[int]:
        return {self.usual, *self.by_intent.values()}

    def slot(self, intent: int) -> int:
        return self.by_intent.get(intent, self.usual)


class Guard(BaseModel):
    """Words that change what a request asks for, such as "cancel" and "delete"."""

    model_config = ConfigDict(frozen=True)

    phrases: tuple[tuple[str, ...], ...]
    intents: tuple[NonNegativeInt, ...]
    """Those in which such words are plain. A command of any other that has one is in doubt."""
    whole_text: bool = False
    """Whether they bear on the text's other commands too, as a condition does."""


def _has_value(wording: tuple[str, ...]) -> tuple[str, ...]:
    if "*" not in wording:
        raise ValueError("should have a * for the value")
    return wording


class Modifier(BaseModel):
    """Words that change the value beside them, such as "before" and "no later than"."""

    model_config = ConfigDict(frozen=True)

    wordings: tuple[Annotated[tuple[str, ...], AfterValidator(_has_value)], ...]
    types: tuple[SlotType, ...]
    plain: tuple[tuple[NonNegativeInt, SlotLabel], ...]
    """The intents and slots whose examples have such words. Any other value of these types is in doubt."""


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
    filler_words: frozenset[str] = frozenset()
    """The words of the fillers, greetings and small talk that it was trained on."""
    hesitations: frozenset[str] = frozenset()
    """Sounds such as "um", which are fillers wherever they stand."""
    negative_words: dict[str, tuple[str, ...]] = {}
    """Each with the words before which it was harmless in those, as "not" is before "sure"."""
    negators: tuple[tuple[str, ...], ...] = ()
    """Words such as "not" and "can't". A plain command that has one is in doubt."""
    negative_intents: tuple[NonNegativeInt, ...] = ()
    """Those whose examples have such words, as a complaint's do."""
    guards: tuple[Guard, ...] = ()
    guard_exceptions: tuple[tuple[str, ...], ...] = ()
    """Phrases in which a guard's words change nothing, such as "if possible"."""
    unfinished: tuple[Guard, ...] = ()
    """Words such as "my" and "but". A text that ends in one was cut off."""
    modifiers: tuple[Modifier, ...] = ()
    slots: tuple[SlotLabel, ...]
    tags: tuple[TiedSlots, ...]
    intent_tags: tuple[tuple[NonNegativeInt, ...], ...]
    """For each intent, the positions in `tags` that its examples have."""
    slot_types: dict[str, SlotType]
    open_lists: tuple[str, ...]
    slot_settings: dict[str, SlotSettings] = {}
    language: Language
    accept_from: float = Field(default=ACCEPT_FROM, ge=CONFIRM_FROM, le=1)
    overall_from: float = Field(default=0.0, ge=0, le=1)
    """The `overall_confidence` that `accept` needs as well."""
    profile: tuple[ProfileField, ...]
    max_tokens: int
    config: dict[str, Any]
    """A record of how the model was trained. Parsing does not read it."""
    fixed_slots: tuple[FixedSlot, ...] = ()
    """The slots that no word carries."""
    home_assistant: dict[str, Any] | None = None
    """The `templates` and the `home` of a model that was trained from them."""
    checksums: dict[str, str] = {}
    """Of the folder's other files. Format 1 has none."""

    @field_serializer("filler_words", "hesitations")
    def _in_order(self, words: frozenset[str]) -> list[str]:
        return sorted(words)

    def label(self, tag: int, intent: int) -> SlotLabel:
        return self.slots[self.tags[tag].slot(intent)]

    def write(self, target: Path) -> None:
        """Complete a folder that has every other file, in the present format."""
        present = {"format_version": folder.FORMAT_VERSION, "checksums": folder.checksums(target)}
        text = self.model_copy(update=present).model_dump_json(indent=1)
        (target / folder.MANIFEST).write_text(text, encoding="utf-8")


def _read_format_1(content: dict[str, Any]) -> Manifest:
    renamed = {"tags": content.get("families"), "intent_tags": content.get("families_of")}
    return Manifest.model_validate(content | renamed)


_READERS: dict[int, Callable[[dict[str, Any]], Manifest]] = {1: _read_format_1, 2: Manifest.model_validate}


def read_manifest(path: Path) -> Manifest:
    content = folder.read_versioned(path)
    if content["format_version"] not in _READERS:
        raise MeantError(
            f"{path}: the model has format {content['format_version']}, and this release of meant "
            f"reads up to {folder.FORMAT_VERSION}; upgrade meant"
        )
    try:
        return _READERS[content["format_version"]](content)
    except ValidationError as error:
        raise MeantError(f"{path / folder.MANIFEST}: {describe(error)}") from None
