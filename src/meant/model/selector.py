"""From the evidence about a command to the probability that it is right.

Three logistic regressions are multiplied: that the words are in scope, that the intent is then right, and
that the slots are then right too.
"""

from collections.abc import Mapping
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, Field

from meant.model.maths import logistic
from meant.model.parts import Record


class Evidence(NamedTuple):
    softmax: float
    """The log odds of the winning intent, in the hypotheses that back it."""
    distance: float = 0.0
    """From the nearest intent's examples."""
    near_miss: float = 0.0
    """How far the words only look like an intent's."""
    new_words: float = 0.0
    """The share that no example has."""
    ngrams: float = 0.0
    """The best score of the linear model on n-grams."""
    dissent: float = 0.0
    """The share of the hypotheses' weight that goes to silence or to another intent."""
    answer: float = 0.0
    """The probability that the words only answer the dialogue's question, which puts them in scope."""
    has_slots: bool = False
    """Whether the intent can have any."""
    tags: float = 0.0
    """The log odds of the slots, by the tagger."""
    free_slots: float = 0.0
    """Grows with the slots that no type or list has read, in which a misheard word goes unnoticed."""
    doubt: float = 0.0
    """1 if a slot has one."""
    risk: float = 0.0
    """The probability of a negation, a correction or another command that was missed."""
    bias: float = 1.0


def _known(weights: dict[str, float]) -> dict[str, float]:
    if unknown := weights.keys() - set(Evidence._fields):
        raise ValueError(f"has a weight for {min(unknown)!r}, which is no evidence")
    return weights


Weights = Annotated[dict[str, float], AfterValidator(_known)]


class Estimate(NamedTuple):
    in_scope: float
    intent: float
    """If it is in scope."""
    slots: float
    """If the intent is right."""

    @property
    def confidence(self) -> float:
        return self.in_scope * self.intent

    @property
    def overall(self) -> float:
        return self.confidence * self.slots


class Selector(Record):
    in_scope: Weights
    intent: Weights
    slots: Weights
    out_of_scope_share: float = Field(gt=0, lt=1)
    """Of the traffic that it is set to."""
    level: float = 0.0
    """What unlabelled traffic adds to the log odds of the scope and of the intent."""

    def estimate(self, evidence: Evidence) -> Estimate:
        in_scope = evidence.answer + (1 - evidence.answer) * logistic(
            self.level + log_odds(self.in_scope, evidence)
        )
        slots = logistic(log_odds(self.slots, evidence)) if evidence.has_slots else 1.0
        intent = logistic(self.level + log_odds(self.intent, evidence)) * (1 - evidence.dissent)
        return Estimate(in_scope, intent, slots * (1 - evidence.risk))

    def confidence_in_part(self, evidence: Evidence) -> float:
        """The level tells of whole requests. It would make a command of every remark within one."""
        return logistic(log_odds(self.in_scope, evidence)) * logistic(log_odds(self.intent, evidence))


def log_odds(weights: Mapping[str, float], evidence: Evidence) -> float:
    return float(sum([weight * getattr(evidence, name) for name, weight in weights.items()]))


UNCALIBRATED = Selector(
    in_scope={"bias": 100}, intent={"softmax": 1}, slots={"tags": 1}, out_of_scope_share=0.5
)
"""Its confidence is the plain softmax."""

PRIOR = Selector(
    in_scope={
        "bias": 2.1,
        "softmax": 0.4,
        "distance": -1.2,
        "near_miss": -0.4,
        "new_words": -0.6,
        "ngrams": 1.6,
    },
    intent={"bias": 0.9, "softmax": 1.0},
    slots={"bias": 0.4, "tags": 0.75, "free_slots": -0.6, "doubt": -1.5},
    out_of_scope_share=0.2,
)
"""Where every fit starts. It is rounded from fits to real requests, whose slopes differ little."""
