"""From hypotheses and a profile to the probability of each intent."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from meant.data.hypotheses import partner_mix
from meant.model.maths import logit
from meant.model.selector import Evidence
from meant.model.store import Model
from meant.parse.commands.command import Versions
from meant.parse.commands.scores import Probabilities, score
from meant.parse.heard import Heard

RANKING_LENGTH = 5
# Two intents have a phrase in common where neither is more than so many times as likely as the other.
_EVEN_WITHIN = 2.0


class Classified(NamedTuple):
    ranking: Sequence[tuple[int, float]]
    """The likeliest of the intents that are allowed, best first."""
    agreement: Probabilities
    """For each hypothesis, how near the winner is to being its own choice."""
    evidence: Evidence

    @property
    def intent(self) -> int:
        return self.ranking[0][0]


def classify(model: Model, heard: Heard, versions: Versions) -> Classified:
    """Each hypothesis is scored by itself, and then they vote."""
    (commands, weights), expect, allowed = versions, heard.question.expect, heard.allowed
    vectors = [command.encoded.vector for command in commands]
    partners = vectors if len(vectors) == 1 else partner_mix(weights) @ np.stack(vectors)
    each, signs = [], []
    for command, partner in zip(commands, partners, strict=True):
        probabilities, evidence = score(model, command, partner, heard.profile)
        if expect:
            probabilities, answer = expect.apply(command, probabilities)
            evidence = evidence._replace(answer=answer)
        each.append(probabilities)
        signs.append(evidence)
    if allowed is None:
        allowed = np.arange(len(model.manifest.intents))
    else:
        each = [restrict(one, allowed, model.manifest.overlaps) for one in each]
    table = np.array(each)[:, allowed]
    votes = weights @ table
    order = (-votes).argsort(kind="stable")[:RANKING_LENGTH].tolist()
    ranking = [(allowed.item(i), votes.item(i)) for i in order]
    agreement = table[:, order[0]] / table.max(1).clip(min=1e-300)
    backing = weights * agreement + 1e-300
    pooled = Evidence(*np.average(signs, 0, backing).tolist()) if signs[1:] else signs[0]
    softmax = logit(float(backing @ table[:, order[0]] / backing.sum()))
    return Classified(ranking, agreement, pooled._replace(softmax=softmax, dissent=1 - float(backing.sum())))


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
