"""How like the examples a sentence is. A softmax always finds some intent, so it cannot tell."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from meant.model.graphs import Floats
from meant.model.parts import Arrays


@dataclass(frozen=True)
class Scope(Arrays):
    whitening: Floats
    """After this map, the plain distance between sentence vectors is their Mahalanobis distance."""
    centres: Floats
    """Each intent's mean vector, whitened."""
    near_misses: Floats
    """A logistic regression on the sentence vector at unit length, with its bias last."""

    @cached_property
    def _lengths(self) -> Floats:
        return np.asarray((self.centres**2).sum(axis=1) / 2)

    def distance(self, vector: Floats) -> float:
        """From the nearest intent. It is about 0.7 for an example."""
        point = vector.dot(self.whitening)
        nearness = self.centres.dot(point) - self._lengths
        gap = float(point.dot(point)) - 2 * nearness.item(nearness.argmax())
        return math.log1p(max(0.0, gap) / len(point))

    def near_miss(self, vector: Floats) -> float:
        """0 for a sentence like the examples, and growing with the odds that it only looks like one."""
        weights = self.near_misses
        score = float(vector.dot(weights[:-1])) / max(math.sqrt(vector.dot(vector)), 1e-9) + weights.item(-1)
        return float(np.logaddexp(0, -score))


def no_near_misses(size: int) -> Floats:
    return np.append(np.zeros(size, dtype=np.float32), np.float32(100))
