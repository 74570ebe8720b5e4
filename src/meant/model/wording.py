"""What parsing knows of the language's cues, and of the intents in whose examples they are plain."""

from functools import cached_property
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, field_serializer

from meant.model.parts import Record
from meant.text.fields import Language
from meant.text.words import Forms

Phrases = tuple[Annotated[Forms, Field(min_length=1)], ...]
Scope = Literal["command", "clause", "text", "end"]
"""Where words count: among those that were meant; in the fillers around them too; in the text's other
commands too, as a condition does; or only as its last words.
"""


class Guard(BaseModel):
    """Words of one kind that change what a request asks for, such as "cancel" and "delete"."""

    model_config = ConfigDict(frozen=True)

    phrases: Phrases
    intents: tuple[NonNegativeInt, ...]
    """Those in which such words are plain."""
    scope: Scope = "clause"


class Wording(Record):
    language: Language = "en"
    """That of the cues, which may have been guessed."""
    filler_words: frozenset[str] = frozenset()
    """The words of the fillers, greetings and small talk that it was trained on."""
    hesitations: frozenset[str] = frozenset()
    """Sounds such as "um", which are fillers wherever they stand."""
    negative_words: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """Each with the words before which it was harmless in those, as "not" is before "sure"."""
    joins: Phrases = ()
    """Words such as "and", after which another command may start."""
    guards: tuple[Guard, ...] = ()
    guard_exceptions: Phrases = ()
    """Phrases in which a guard's words change nothing, such as "if possible"."""

    @cached_property
    def guards_from(self) -> dict[str, list[tuple[Forms, Guard]]]:
        """By a phrase's first word."""
        found: dict[str, list[tuple[Forms, Guard]]] = {}
        for guard in self.guards:
            for phrase in guard.phrases:
                found.setdefault(phrase[0], []).append((phrase, guard))
        return found

    @field_serializer("filler_words", "hesitations")
    def _in_order(self, words: frozenset[str]) -> list[str]:
        return sorted(words)
