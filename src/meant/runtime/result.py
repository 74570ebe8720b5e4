"""What parsing returns."""

from dataclasses import dataclass
from typing import Any, Literal

Decision = Literal["accept", "confirm", "reject"]

ACCEPT_FROM = 0.7
CONFIRM_FROM = 0.3
DIGITS = 4


@dataclass(frozen=True, slots=True)
class Slot:
    """A slot found in a result's text: `result.text[start:end]` is its `text`."""

    name: str
    text: str
    start: int
    end: int
    value: Any
    confidence: float
    role: str | None = None
    group: str | None = None
    type: str | None = None

    def to_dict(self) -> dict[str, Any]:
        content = {key: getattr(self, key) for key in self.__slots__}
        return {key: item for key, item in content.items() if item is not None or key == "value"}


@dataclass(frozen=True, slots=True)
class RankedIntent:
    intent: str
    confidence: float


@dataclass(frozen=True, slots=True)
class Result:
    """A request's answer. On `reject`, `intent` is `None`; `ranking` and `slots` hold the best guess."""

    text: str
    intent: str | None
    confidence: float
    decision: Decision
    slots: tuple[Slot, ...] = ()
    ranking: tuple[RankedIntent, ...] = ()
    warnings: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON values."""
        return {
            "text": self.text,
            "intent": self.intent,
            "confidence": self.confidence,
            "decision": self.decision,
            "slots": [slot.to_dict() for slot in self.slots],
            "ranking": [{"intent": item.intent, "confidence": item.confidence} for item in self.ranking],
            **({"warnings": list(self.warnings)} if self.warnings else {}),
        }


def decide(confidence: float, accept_from: float, slots_are_sure: bool) -> Decision:
    """Doubt about the intent can reject; doubt about a slot only asks for confirmation."""
    if confidence < CONFIRM_FROM:
        return "reject"
    return "accept" if confidence >= accept_from and slots_are_sure else "confirm"
