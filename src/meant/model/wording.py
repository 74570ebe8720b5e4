"""What parsing knows of the language's cues, and of the intents in whose examples they are plain."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, NonNegativeInt, field_serializer

from meant.data.examples import SlotLabel
from meant.model.parts import Record
from meant.text.fields import SlotType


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


class Wording(Record):
    filler_words: frozenset[str] = frozenset()
    """The words of the fillers, greetings and small talk that it was trained on."""
    hesitations: frozenset[str] = frozenset()
    """Sounds such as "um", which are fillers wherever they stand."""
    negative_words: dict[str, tuple[str, ...]] = Field(default_factory=dict)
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

    @field_serializer("filler_words", "hesitations")
    def _in_order(self, words: frozenset[str]) -> list[str]:
        return sorted(words)
