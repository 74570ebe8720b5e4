"""From hypotheses and a profile to the probability of each intent."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from meant.data.hypotheses import partner_mix
from meant.data.words import Forms
from meant.errors import MeantError, excerpt
from meant.runtime.confidence import known_fraction
from meant.runtime.graphs import Floats
from meant.runtime.model import Model

Probabilities = NDArray[np.float64]

# Two intents have a phrase in common where neither is more than so many times as likely as the other.
_EVEN_WITHIN = 2.0


def intent_numbers(model: Model, key: str, names: Sequence[str]) -> NDArray[np.int64]:
    """The intents that a request names under `key`."""
    if unknown := [name for name in names if name not in model.intent_numbers]:
        known = ", ".join(model.manifest.intents)
        raise MeantError(f"{key}: no intent {excerpt(unknown[0])}; the intents are {known}")
    return np.unique([model.intent_numbers[name] for name in names])


def classify(
    model: Model,
    sentences: Sequence[Forms],
    vectors: Sequence[Floats],
    weights: Probabilities,
    profile: Floats,
) -> list[Probabilities]:
    """For each hypothesis, the probability that each intent is right."""
    partners = vectors if len(vectors) == 1 else partner_mix(weights) @ np.stack(vectors)
    return [
        model.confidence.probabilities(
            model.graphs.classify(vector, partner, profile) + model.ngrams.scores(forms),
            vector,
            known_fraction(forms, model.words),
        )
        for forms, vector, partner in zip(sentences, vectors, partners, strict=True)
    ]


def restrict(
    probabilities: Probabilities, allowed: NDArray[np.int64], overlaps: Mapping[int, Sequence[int]]
) -> Probabilities:
    """Give the allowed intents the probability that a phrase which they share has spread over others.

    "yes" may be an example of `order_yes` and of `refund_yes`, and only the dialogue can say which it is.
    """
    pooled, numbers = probabilities.copy(), set(allowed.tolist())
    for barred in overlaps.keys() - numbers:
        heirs = list(numbers.intersection(overlaps[barred]))
        if heirs and (total := probabilities[heirs].sum()):
            pooled[heirs] += min(probabilities[barred], _EVEN_WITHIN * total) * probabilities[heirs] / total
    return pooled
