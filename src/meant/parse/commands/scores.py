"""What one command's words say of its intent."""

from collections.abc import Container
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from meant.model.graphs import Floats
from meant.model.maths import logit, softmax
from meant.model.scope import Scope
from meant.model.selector import Evidence
from meant.model.store import Model
from meant.parse.commands.command import Command
from meant.text.words import Forms

Probabilities = NDArray[np.float64]


class Scored(NamedTuple):
    probabilities: Probabilities
    evidence: Evidence
    """About the likeliest intent."""


def score(model: Model, command: Command, partner: Floats, profile: Floats) -> Scored:
    vector, by_ngrams = command.encoded.vector, model.ngrams.scores(forms := command.forms)
    scores = model.graphs.classify(vector, partner, profile)
    return weigh(model.scope, model.words, forms, vector, scores, by_ngrams)


def weigh(
    scope: Scope, known: Container[str], forms: Forms, vector: Floats, scores: Floats, by_ngrams: Floats
) -> Scored:
    """Training calls this too, with the scores of a network that is not yet exported."""
    probabilities, count = softmax(scores + by_ngrams), len(scope.centres)
    evidence = Evidence(
        softmax=logit(max(probabilities.tolist()[:count])),
        distance=scope.distance(vector),
        near_miss=scope.near_miss(vector),
        new_words=1 - sum(map(known.__contains__, forms)) / len(forms),
        ngrams=max(by_ngrams.tolist()[:count]),
    )
    return Scored(probabilities, evidence)
