"""From intent scores to the chance that each intent is right."""

from collections.abc import Container
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from meant.data.words import Forms
from meant.runtime.arrays import Arrays
from meant.runtime.graphs import Floats


def softmax(scores: Floats) -> NDArray[np.float64]:
    odds = np.exp(scores.astype(np.float64) - scores.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def known_share(forms: Forms, known: Container[str]) -> float:
    return sum(form in known for form in forms) / len(forms)


@dataclass(frozen=True)
class Confidence(Arrays):
    """A softmax always finds some intent. So it is scaled by the chance that the sentence belongs here,
    which falls with its distance from the training sentences and with its share of new words.
    """

    whitening: Floats
    """After this map, the plain distance between sentence vectors is their Mahalanobis distance."""
    centres: Floats
    """Each intent's mean vector, whitened."""
    weights: Floats
    """The softmax's log sharpness, then the weight of each of `signs`."""

    def signs(self, vector: Floats, known: float) -> Floats:
        gaps = ((vector @ self.whitening - self.centres) ** 2).mean(axis=1)
        return np.array([1.0, np.log1p(gaps.min()), known - 1], dtype=np.float32)

    def chances(self, scores: Floats, vector: Floats, known: float) -> NDArray[np.float64]:
        belongs = (1 + np.tanh(float(self.signs(vector, known) @ self.weights[1:]) / 2)) / 2
        return np.asarray(belongs * softmax(scores * np.exp(self.weights[0])))
