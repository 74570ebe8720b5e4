"""Between scores and probabilities."""

import math

import numpy as np
from numpy.typing import NDArray


def softmax(scores: NDArray[np.floating]) -> NDArray[np.float64]:
    odds = np.exp(scores.astype(np.float64) - scores.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def logistic(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


def logit(probability: float) -> float:
    """Within what four digits can show."""
    probability = min(max(probability, 1e-5), 1 - 1e-5)
    return math.log(probability / (1 - probability))
