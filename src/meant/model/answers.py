"""Telling an answer that only gives values from a command."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from meant.model.graphs import Floats
from meant.model.maths import logistic
from meant.model.parts import Arrays


def answer_features(vector: Floats, length: int) -> NDArray[np.float64]:
    return np.append(vector / max(float(np.linalg.norm(vector)), 1e-9), [math.log(length) / 4, 1.0])


@dataclass(frozen=True)
class Answers(Arrays):
    weights: Floats
    """Of `answer_features`. A model that was shown no answers has none."""

    def probability(self, vector: Floats, length: int) -> float:
        if not len(self.weights):
            return 0.0
        return logistic(answer_features(vector, length).dot(self.weights))
