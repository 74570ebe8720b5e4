"""A command that has been understood, before the satellite's area is filled in."""

from dataclasses import dataclass, field
from typing import Any

from meant.home_assistant.grammar import Block
from meant.home_assistant.home import TARGETS

_ANSWERS = ("HassGet", "HassClimateGet", "HassTimerStatus", "HassRespond", "HassNevermind")


@dataclass
class Draft:
    block: Block
    slots: dict[str, Any]
    said: dict[str, str]
    """The words of the slots that words carried."""
    doubts: list[str] = field(default_factory=list)
    is_exact: bool = False
    """Whether the sentence is one of the templates', word for word."""
    has_free_slot: bool = False
    """Whether a slot takes any words, and so may have taken too many."""
    has_stray_words: bool = False
    slots_right: float = 1.0
    """The model's probability of its slots, given the intent."""

    @property
    def intent(self) -> str:
        return self.block.intent

    @property
    def has_target(self) -> bool:
        return any(slot in self.slots for slot in TARGETS)


class Declined(Exception):
    """Nothing is to be done. `key` names one of Home Assistant's error messages, and `about` fills it in."""

    def __init__(self, reason: str, key: str = "no_intent", **about: str) -> None:
        super().__init__(reason)
        self.key, self.about = key, about


def only_answers(intent: str) -> bool:
    return intent.startswith(_ANSWERS)


def is_timer(intent: str) -> bool:
    return intent.startswith("Hass") and "Timer" in intent
