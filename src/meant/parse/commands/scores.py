"""What one command's words say of its intent."""

import numpy as np
from numpy.typing import NDArray

from meant.model.graphs import Floats
from meant.model.store import Model
from meant.parse.commands.command import Command

Probabilities = NDArray[np.float64]


def score(model: Model, command: Command, partner: Floats, profile: Floats) -> Probabilities:
    vector, by_ngrams = command.encoded.vector, model.ngrams.scores(forms := command.forms)
    scores = model.graphs.classify(vector, partner, profile) + by_ngrams
    features = model.confidence.features(forms, vector, by_ngrams, model.words)
    return model.confidence.not_a_near_miss(vector) * model.confidence.probabilities(scores, features)
