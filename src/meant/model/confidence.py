"""From scores to the probability that the intent is right, and that the slots are."""

import math
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import mul

import numpy as np
from numpy.typing import NDArray

from meant.model.graphs import Floats
from meant.model.parts import Arrays
from meant.text.words import Forms

# Nearer to 1, the factor would only shuffle the surest results, among which an error budget must choose.
_NO_NEAR_MISS_FROM = 0.9


def softmax(scores: Floats) -> NDArray[np.float64]:
    odds = np.exp(scores.astype(np.float64) - scores.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def _logistic(features: Sequence[float], weights: Sequence[float]) -> float:
    """An older model has fewer weights, and goes without the last features."""
    return (1 + math.tanh(sum(map(mul, features, weights)) / 2)) / 2


def slot_features(probability: float, values: Sequence[Forms], known: Container[str]) -> tuple[float, ...]:
    """Of the likeliest tags, and of the words of their slots. A word that is new may have been misheard."""
    probability = min(max(probability, 1e-3), 1 - 1e-3)
    new = sum(form not in known for forms in values for form in forms)
    return 1.0, math.log(probability / (1 - probability)), math.log1p(len(values)), math.log1p(new)


def _none() -> Floats:
    return np.zeros(0, dtype=np.float32)


@dataclass(frozen=True)
class Confidence(Arrays):
    """A softmax always finds some intent. So it is scaled by the probability that the sentence is in scope,
    which falls with its distance from the training sentences and with its new words, and rises with the
    best score of its n-grams.
    """

    whitening: Floats
    """After this map, the plain distance between sentence vectors is their Mahalanobis distance."""
    centres: Floats
    """Each intent's mean vector, whitened."""
    weights: Floats
    """The softmax's log sharpness, then the weight of each of `features`."""
    slot_weights: Floats = field(default_factory=_none)
    """Of `slot_features`, where the model is calibrated for its slots."""
    scope_weights: Floats = field(default_factory=_none)
    """Of the sentence vector at unit length, and a bias, where it has learnt what is only near an intent."""

    @cached_property
    def _lengths(self) -> Floats:
        return np.asarray((self.centres**2).sum(axis=1) / 2)

    def features(
        self, forms: Forms, vector: Floats, ngram_scores: Floats, known: Container[str]
    ) -> tuple[float, ...]:
        point = vector.dot(self.whitening)
        nearness = self.centres.dot(point) - self._lengths
        gap = float(point.dot(point)) - 2 * nearness.item(nearness.argmax())
        seen = sum(map(known.__contains__, forms)) / len(forms)
        familiar = ngram_scores.item(ngram_scores[: len(self.centres)].argmax())
        return 1.0, math.log1p(max(0.0, gap) / len(point)), seen - 1, familiar

    def probabilities(self, scores: Floats, features: Sequence[float]) -> NDArray[np.float64]:
        sharpness, *weights = self.weights.tolist()
        odds = scores.astype(np.float64)
        odds -= scores.item(scores.argmax())
        odds *= math.exp(sharpness)
        np.exp(odds, odds)
        odds *= _logistic(features, weights) / sum(odds.tolist())
        return odds

    def not_a_near_miss(self, vector: Floats) -> float:
        """A further factor of the probabilities, small where a sentence only looks like an intent's."""
        if not len(weights := self.scope_weights):
            return 1.0
        score = float(vector.dot(weights[:-1])) / max(math.sqrt(vector.dot(vector)), 1e-9)
        factor = _logistic([score + weights.item(-1)], [1.0])
        return factor if factor < _NO_NEAR_MISS_FROM else 1.0

    def slots_right(self, features: Sequence[float]) -> float | None:
        """The probability that every slot is right if the intent is."""
        return _logistic(features, self.slot_weights.tolist()) if len(self.slot_weights) else None
