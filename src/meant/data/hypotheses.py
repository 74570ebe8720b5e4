"""A recogniser's guesses for one recording."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field
from pydantic.dataclasses import dataclass

from meant.errors import excerpt
from meant.reasons import Doubt
from meant.text.fields import MAX_HYPOTHESES, Score, Text

# Recognisers are too sure of their first guess, so their scores are flattened.
_TEMPERATURE = 2.0

NO_SPEECH_FROM = 0.6
"""Whisper's probability of no speech, past which its words may be made up."""


@dataclass(frozen=True, slots=True, config=ConfigDict(extra="forbid"))
class Hypothesis:
    """One transcript, with the recogniser's log score or its probability, if it gave one."""

    text: Text
    score: Score | None = None
    confidence: Annotated[Score, Field(ge=0, le=1)] | None = None


def _as_list(value: Any) -> Any:
    if isinstance(value, str):
        value = [value]
    if not isinstance(value, list | tuple):
        raise ValueError(f"should be a transcript or a list of hypotheses, not {excerpt(value)}")
    if len(value) > MAX_HYPOTHESES:
        raise ValueError(f"has {len(value):,} hypotheses, which is past the limit of {MAX_HYPOTHESES}")
    return [{"text": item} if isinstance(item, str) else item for item in value or [""]]


def _best_first(hypotheses: Sequence[Hypothesis]) -> tuple[Hypothesis, ...]:
    kinds = {(item.score is not None, item.confidence is not None) for item in hypotheses}
    if (True, True) in kinds or {(True, False), (False, True)} <= kinds:
        raise ValueError("give either `score`, a log score, or `confidence`, a probability, and not both")
    if len(kinds) > 1:
        kind = "score" if (True, False) in kinds else "confidence"
        raise ValueError(f"give every hypothesis a {kind}, or none")
    return tuple(sorted(hypotheses, key=lambda item: -(item.score or item.confidence or 0.0)))


_AsGiven = Annotated[list[Hypothesis | Text], Field(max_length=MAX_HYPOTHESES)] | Text
NBest = Annotated[
    tuple[Hypothesis, ...],
    BeforeValidator(_as_list, json_schema_input_type=_AsGiven),
    AfterValidator(_best_first),
]
"""The hypotheses of one recording, best first. A plain transcript is a list of one, and so is silence."""


def vote_weights(hypotheses: Sequence[Hypothesis]) -> NDArray[np.float64]:
    """How far to trust each of a list of hypotheses, best first. The weights sum to one."""
    given = np.array([item.score or item.confidence or 0.0 for item in hypotheses])
    # A log probability is never above zero, so scores from 0 to 1 are probabilities too.
    if given.min() >= 0 and 0 < given.max() <= 1:
        return np.asarray(given / given.sum())
    # Confidences that are all zero were not set.
    return weights_by_rank(len(given)) if hypotheses[0].score is None else weights_by_score(given)


def weights_by_rank(count: int) -> NDArray[np.float64]:
    weights = 1 / np.arange(1, count + 1)
    return np.asarray(weights / weights.sum())


def weights_by_score(log_scores: ArrayLike) -> NDArray[np.float64]:
    scores = np.asarray(log_scores) / _TEMPERATURE
    weights = np.exp(scores - scores.max())
    return np.asarray(weights / weights.sum())


def doubt_about(confidence: float) -> Doubt | None:
    """A warning, if the recogniser holds that it more likely misheard than not. Zero was not set."""
    prose = f"the recogniser's confidence is only {confidence:.2f}"
    return Doubt("misheard", prose) if 0 < confidence < 0.5 else None


def partner_mix(weights: NDArray[np.float64]) -> NDArray[np.float32]:
    """Row i mixes the other hypotheses into the partner of hypothesis i. One alone is its own partner."""
    if len(weights) == 1:
        return np.ones((1, 1), dtype=np.float32)
    others = weights.clip(min=1e-30) * (1 - np.eye(len(weights)))
    return np.asarray(others / others.sum(axis=1, keepdims=True), dtype=np.float32)
