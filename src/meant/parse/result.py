"""What parsing returns."""

from dataclasses import dataclass, field
from typing import Any, Literal

from meant.model.selector import Evidence
from meant.reasons import Doubt, Reason

Decision = Literal["accept", "confirm", "reject"]
Reply = Literal["yes", "no", "repeat", "wait", "agent", "dont_know", "goodbye"]

DIGITS = 4


@dataclass(frozen=True, slots=True)
class Slot:
    """A slot found in a result's text: `result.text[start:end]` is its `text`."""

    name: str
    text: str
    start: int
    end: int
    value: Any
    """The text, or what it reads as under the slot's type or list. `None` where nothing fits."""
    confidence: float
    """The probability that exactly these words are this slot."""
    role: str | None = None
    group: str | None = None
    type: str | None = None
    match: Literal["exact", "spelling", "sound"] | None = None
    """How its list entry was found."""
    alternatives: tuple[Any, ...] = ()
    """Other values that the words may mean, likeliest first."""
    unit: str | None = None
    """The words that came with a number."""
    doubt: Doubt | None = None
    """Why this slot keeps the result from `accept`."""
    support: tuple[float, ...] = field(default=(), repr=False, compare=False)
    """The share of the hypotheses' weight that `value` and each of `alternatives` has."""

    def to_dict(self) -> dict[str, Any]:
        """The slot as JSON values."""
        content = {key: getattr(self, key) for key in self.__slots__ if key != "support"}
        content["alternatives"] = list(self.alternatives) or None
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
    """The probability that the intent is right."""
    decision: Decision
    slots: tuple[Slot, ...] = ()
    ranking: tuple[RankedIntent, ...] = ()
    """Up to five intents, each with its `intent` and `confidence`, best first."""
    warnings: tuple[str, ...] = ()
    overall_confidence: float | None = None
    """The probability that the intent and every slot are right."""
    negated: bool = False
    """Whether the speaker said not to do the intent."""
    excluded: tuple[Slot, ...] = ()
    """Slots that the speaker ruled out."""
    commands: tuple["Result", ...] = ()
    """A result for each command, where the text holds several."""
    start: int | None = None
    """Where one of `commands` starts in the text."""
    end: int | None = None
    """Where it ends."""
    id: str | int | float | None = None
    """The request's."""
    reasons: tuple[Reason, ...] = ()
    """Why it is not accepted, the weightiest first."""
    reply: Reply | None = None
    """What the words are, or begin with, where they answer the dialogue itself."""
    evidence: Evidence | None = field(default=None, repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON values."""
        optional = {
            "overall_confidence": self.overall_confidence,
            "reasons": [reason.to_dict() for reason in self.reasons] or None,
            "reply": self.reply,
            "negated": self.negated or None,
            "excluded": [slot.to_dict() for slot in self.excluded] or None,
            "commands": [command.to_dict() for command in self.commands] or None,
            "start": self.start,
            "end": self.end,
            "warnings": list(self.warnings) or None,
            "id": self.id,
        }
        return {
            "text": self.text,
            "intent": self.intent,
            "confidence": self.confidence,
            "decision": self.decision,
            "slots": [slot.to_dict() for slot in self.slots],
            "ranking": [{"intent": item.intent, "confidence": item.confidence} for item in self.ranking],
            **{key: value for key, value in optional.items() if value is not None},
        }
