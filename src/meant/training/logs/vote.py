"""The vote on each request, from a model's probabilities and a second encoder's vectors.

The constants were chosen on the dev data of SLURP, HINT3 and CLINC150.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.preprocessing import normalize

from meant.model.graphs import Floats
from meant.model.maths import softmax

Numbers = NDArray[np.intp]
Probabilities = NDArray[np.float64]

_NEIGHBOURS, _CHUNK_SIZE = 10, 512
_SHARPNESS = 10
# What the model's vote counts for an intent outside its ranking.
_FLOOR = 0.003
# Examples that were made from templates lie far closer together than real paraphrases do.
_PARAPHRASE_FROM = 0.6
_CROWDED_AT = 6


class Vectors(NamedTuple):
    requests: Floats
    examples: Floats
    names: Floats
    """Each intent's name counts as one more example in its mean."""


class Vote(NamedTuple):
    intent: Numbers
    probability: Probabilities
    """Of that intent, if the request is in scope."""
    scope: Probabilities
    """From 0 for a request that is surely out of scope, to 1."""
    nearest: Numbers
    """That intent's nearest example."""


def vote(model: Probabilities, vectors: Vectors, intents: Numbers) -> Vote:
    """`model` has a row for each request, which sums to its chance of being in scope. `intents` are the
    examples', and each intent has at least one.
    """
    middle = normalize(vectors.examples).mean(0)
    requests, examples, means = (normalize(normalize(part) - middle) for part in vectors)
    np.add.at(means, intents, examples)
    usual = _usual_cosines(examples, intents)
    graph = _Graph.of(requests, related_from=float(np.quantile(usual, 0.1)))

    both = _SHARPNESS * requests @ normalize(means).T + np.log(normalize(model, "l1") + _FLOOR)
    probabilities = graph.smooth(softmax(both), weight=0.5, steps=1)
    best, probability = probabilities.argmax(1), probabilities.max(1)

    nearest, cosines, closer = _nearest_examples(requests, best, examples, intents)
    near = (4 * np.searchsorted(usual, cosines, "right") / len(usual)).clip(max=1)
    # An intent's requests lie among its examples. Those for something that the model lacks lie among
    # one another, so that many requests are closer than any example.
    traffic = np.bincount(best, probability * model.sum(1), len(means)) / np.bincount(intents)
    mingled = np.exp(-closer / (_CROWDED_AT * (1 + traffic[best])))
    return Vote(best, probability, graph.smooth(model.sum(1) * near * mingled, weight=0.7, steps=5), nearest)


class _Graph(NamedTuple):
    neighbours: Numbers
    weights: Probabilities

    @classmethod
    def of(cls, vectors: Floats, related_from: float) -> "_Graph":
        """In a thin log the nearest may be unrelated. A request then stands in for that neighbour itself."""
        count, numbers, weights = min(_NEIGHBOURS, len(vectors)), [], []
        for own in _chunks(len(vectors)):
            cosines = vectors[own] @ vectors.T
            cosines[np.arange(len(own)), own] = -1
            nearest = np.argpartition(-cosines, count - 1)[:, :count]
            cosines = np.take_along_axis(cosines, nearest, 1)
            numbers.append(np.where(cosines >= related_from, nearest, own[:, None]))
            weights.append(softmax(_SHARPNESS * cosines))
        return cls(np.concatenate(numbers), np.concatenate(weights))

    def smooth(self, values: Probabilities, weight: float, steps: int) -> Probabilities:
        """Label spreading: each step mixes a request's own values with its neighbours' present ones."""
        found = values
        for _ in range(steps):
            around = sum(
                (found[near].T * w).T for near, w in zip(self.neighbours.T, self.weights.T, strict=True)
            )
            found = (1 - weight) * values + weight * around
        return found


def _chunks(count: int) -> list[Numbers]:
    return np.array_split(np.arange(count), 1 + count // _CHUNK_SIZE)


def _usual_cosines(examples: Floats, intents: Numbers) -> Probabilities:
    """Of each example with the nearest other of its intent, sorted."""
    groups = (examples[intents == intent] for intent in np.unique(intents))
    found = [(own @ own.T - 2 * np.eye(len(own))).max(1) for own in groups if len(own) > 1]
    return np.sort(np.concatenate(found or [np.ones(1)])).clip(max=_PARAPHRASE_FROM)


def _nearest_examples(
    requests: Floats, guesses: Numbers, examples: Floats, intents: Numbers
) -> tuple[Numbers, Floats, Numbers]:
    """Each request's nearest example of the guessed intent, their cosine, and how many others are closer."""
    nearest, cosines, closer = [], [], []
    for own in _chunks(len(requests)):
        table = np.where(guesses[own, None] == intents, requests[own] @ examples.T, -2)
        nearest.append(table.argmax(1))
        cosines.append(table.max(1))
        closer.append(((requests[own] @ requests.T > cosines[-1][:, None]).sum(1) - 1).clip(min=0))
    return np.concatenate(nearest), np.concatenate(cosines), np.concatenate(closer)
