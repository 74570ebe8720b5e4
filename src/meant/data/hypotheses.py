"""A recogniser's guesses for one recording."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator, BeforeValidator, ConfigDict
from pydantic.dataclasses import dataclass

from meant.data.fields import MAX_HYPOTHESES, Score, Text
from meant.errors import excerpt

# Recognisers are too sure of their first guess, so their scores are flattened.
_TEMPERATURE = 2.0


@dataclass(frozen=True, slots=True, config=ConfigDict(extra="forbid"))
class Hypothesis:
    """One transcript, with the recogniser's log score if it gave one."""

    text: Text
    score: Score | None = None


def _as_list(value: Any) -> Any:
    if isinstance(value, str):
        value = [value]
    if not isinstance(value, list | tuple):
        raise ValueError(f"should be a transcript or a list of hypotheses, not {excerpt(value)}")
    if not 1 <= len(value) <= MAX_HYPOTHESES:
        raise ValueError(f"has {len(value):,} hypotheses, but needs from 1 to {MAX_HYPOTHESES}")
    return [{"text": item} if isinstance(item, str) else item for item in value]


def _best_first(hypotheses: Sequence[Hypothesis]) -> tuple[Hypothesis, ...]:
    if len({item.score is None for item in hypotheses}) > 1:
        raise ValueError("give every hypothesis a score, or none")
    return tuple(sorted(hypotheses, key=lambda item: -(item.score or 0.0)))


NBest = Annotated[tuple[Hypothesis, ...], BeforeValidator(_as_list), AfterValidator(_best_first)]
"""The hypotheses of one recording, best first. A plain transcript is a list of one."""


def vote_weights(hypotheses: Sequence[Hypothesis]) -> NDArray[np.float64]:
    """How far to trust each of a list of hypotheses, best first. The weights sum to one."""
    if hypotheses[0].score is None:
        weights = 1 / np.arange(1, len(hypotheses) + 1)
    else:
        scores = np.array([item.score for item in hypotheses]) / _TEMPERATURE
        weights = np.exp(scores - scores.max())
    return np.asarray(weights / weights.sum())


def partner_mix(weights: NDArray[np.float64]) -> NDArray[np.float32]:
    """Row i mixes the other hypotheses into the partner of hypothesis i. One alone is its own partner."""
    if len(weights) == 1:
        return np.ones((1, 1), dtype=np.float32)
    others = weights.clip(min=1e-30) * (1 - np.eye(len(weights)))
    return np.asarray(others / others.sum(axis=1, keepdims=True), dtype=np.float32)
