"""From hypotheses and a profile to the probability of each intent."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from meant.data.hypotheses import partner_mix
from meant.errors import MeantError, excerpt
from meant.model.graphs import Floats
from meant.model.store import Model
from meant.parse.commands.command import Command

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
    model: Model, commands: Sequence[Command], weights: Probabilities, profile: Floats
) -> list[Probabilities]:
    """For each hypothesis's version of a command, the probability that each intent is right."""
    vectors = [command.encoded.vector for command in commands]
    partners = vectors if len(vectors) == 1 else partner_mix(weights) @ np.stack(vectors)
    found = []
    for command, partner in zip(commands, partners, strict=True):
        by_ngrams = model.ngrams.scores(forms := command.forms)
        scores = model.graphs.classify(command.encoded.vector, partner, profile) + by_ngrams
        features = model.confidence.features(forms, command.encoded.vector, by_ngrams, model.words)
        factor = model.confidence.not_a_near_miss(command.encoded.vector)
        found.append(factor * model.confidence.probabilities(scores, features))
    return found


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
