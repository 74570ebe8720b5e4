"""From intent scores to the probability that each intent is right."""

import math
from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property
from operator import mul

import numpy as np
from numpy.typing import NDArray

from meant.data.words import Forms
from meant.runtime.arrays import Arrays
from meant.runtime.graphs import Floats


def softmax(scores: Floats) -> NDArray[np.float64]:
    odds = np.exp(scores.astype(np.float64) - scores.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def known_fraction(forms: Forms, known: Container[str]) -> float:
    return sum(map(known.__contains__, forms)) / len(forms)


@dataclass(frozen=True)
class Confidence(Arrays):
    """A softmax always finds some intent. So it is scaled by the probability that the sentence belongs here,
    which falls with its distance from the training sentences and with its fraction of new words.
    """

    whitening: Floats
    """After this map, the plain distance between sentence vectors is their Mahalanobis distance."""
    centres: Floats
    """Each intent's mean vector, whitened."""
    weights: Floats
    """The softmax's log sharpness, then the weight of each of `features`."""

    @cached_property
    def _lengths(self) -> Floats:
        return np.asarray((self.centres**2).sum(axis=1) / 2)

    def features(self, vector: Floats, known: float) -> tuple[float, float, float]:
        point = vector.dot(self.whitening)
        nearness = self.centres.dot(point) - self._lengths
        gap = float(point.dot(point)) - 2 * nearness.item(nearness.argmax())
        return 1.0, math.log1p(max(0.0, gap) / len(point)), known - 1

    def probabilities(self, scores: Floats, vector: Floats, known: float) -> NDArray[np.float64]:
        sharpness, *weights = self.weights.tolist()
        belongs = (1 + math.tanh(sum(map(mul, self.features(vector, known), weights)) / 2)) / 2
        odds = scores.astype(np.float64)
        odds -= scores.item(scores.argmax())
        odds *= math.exp(sharpness)
        np.exp(odds, odds)
        odds *= belongs / sum(odds.tolist())
        return odds
