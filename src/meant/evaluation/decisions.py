"""How far `confidence` and `decision` can be trusted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from meant.evaluation.metrics import percent
from meant.runtime.result import Result

_BINS = 15


@dataclass(frozen=True)
class Decisions:
    """Over all answers, those to out-of-scope rows too. All but the calibration error are in per cent."""

    accepted: float
    confirmed: float
    rejected: float
    accepted_error: float
    """The share of the accepted whose intent is wrong; 0 if none is accepted."""
    calibration_error: float
    """The mean gap between confidence and accuracy, from 0 to 1, in 15 bins of equal width."""


def is_right(intent: str | None, result: Result) -> bool:
    return bool(result.ranking) and result.ranking[0].intent == intent


def score_decisions(answers: Sequence[tuple[str | None, Result]]) -> Decisions:
    """Each answer comes with its right intent."""
    counts = Counter(result.decision for _, result in answers)
    right = np.array([is_right(*answer) for answer in answers])
    accepted = np.array([result.decision == "accept" for _, result in answers])
    confidence = np.array([result.confidence for _, result in answers])
    gaps = np.bincount((confidence * _BINS).astype(int).clip(max=_BINS - 1), confidence - right)
    return Decisions(
        accepted=percent(counts["accept"] / len(answers)),
        confirmed=percent(counts["confirm"] / len(answers)),
        rejected=percent(counts["reject"] / len(answers)),
        accepted_error=percent((accepted & ~right).sum() / max(1, accepted.sum())),
        calibration_error=round(float(np.abs(gaps).sum() / len(answers)), 4),
    )


def auroc(inside: Sequence[float], outside: Sequence[float]) -> float:
    """The chance that an in-scope sentence gets more confidence than an out-of-scope one. A tie is half."""
    ordered = np.sort(outside)
    below = np.searchsorted(ordered, inside, "left") + np.searchsorted(ordered, inside, "right")
    return round(float(below.mean() / 2 / len(ordered)), 4)
