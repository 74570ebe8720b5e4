"""Fitting `runtime.confidence`, on sentences that the network has not been trained on."""

import random
from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy

from meant.data.words import Forms
from meant.network.model import Network
from meant.runtime.confidence import Confidence, known_fraction
from meant.runtime.ngrams import NGrams
from meant.training.batches import Batcher
from meant.training.class_means import ClassMeans
from meant.training.rows import Row, Sentence

ENOUGH_DEV_ROWS = 200

_HELD_SHARE = 0.15
_MOST_HELD = 1000
_FEWEST_TO_SPARE = 4
# About what a recogniser gets wrong on real speech.
_WORD_ERROR_RATE = 0.2
_DRAWS = 3
_GIBBERISH = 100
_GIBBERISH_SHARE = 0.03
_SHRINKAGE = 0.1
# The plain softmax, nearly. Little data moves the weights little from here.
_START = (0.0, 5.0, -1.0, 2.0)


def plain_softmax(size: int) -> Confidence:
    zeros = np.zeros((size, 1), dtype=np.float32)
    return Confidence(zeros, zeros[:1], np.array([0, 100, 0, 0], dtype=np.float32))


def hold_out(rows: Sequence[Row], rng: random.Random) -> tuple[list[Row], list[Row]]:
    """The rows to train on first, and those to calibrate on. Every intent keeps most of its sentences."""
    counts = Counter(row.intent for row in rows)
    copies: dict[Forms, list[Row]] = {}
    for row in rows:
        copies.setdefault(row.typed.forms, []).append(row)
    taken: Counter[int] = Counter()
    held: set[Forms] = set()
    room = min(_MOST_HELD, _HELD_SHARE * len(rows))
    for forms in rng.sample(list(copies), len(copies)):
        more = Counter(row.intent for row in copies[forms])
        fits = all(counts[i] >= _FEWEST_TO_SPARE and taken[i] + n <= counts[i] / 4 for i, n in more.items())
        if fits and more.total() <= room:
            taken.update(more)
            room -= more.total()
            held.add(forms)
    return [r for r in rows if r.typed.forms not in held], [r for r in rows if r.typed.forms in held]


class Calibrator:
    def __init__(self, network: Network, batcher: Batcher, in_scope: int, seed: int) -> None:
        self._network, self._batcher, self._in_scope = network, batcher, in_scope
        self._rng = random.Random(seed)
        self.weights = torch.tensor(_START)

    def fit(self, means: ClassMeans, ngrams: NGrams, trained: Sequence[Row], held: Sequence[Row]) -> None:
        """Learn how often the network is right on `held` as it may be heard. On gibberish it never is."""
        shape = self.confidence(means)
        known = {form for row in trained for forms in row.texts for form in forms}
        held = self._rng.sample(held, min(len(held), _MOST_HELD))
        real = [(row, forms) for row in held or trained[:_GIBBERISH] for forms in self._as_heard(row)]
        made_up = [(self._rng.choice(trained), self._batcher.gibberish(self._rng)) for _ in range(_GIBBERISH)]
        sentences = [*real, *made_up]
        vectors, scores = self._run(sentences)
        scores += torch.from_numpy(np.stack([ngrams.scores(forms) for _, forms in sentences]))
        signs = [
            shape.signs(vector, known_fraction(forms, known))
            for vector, (_, forms) in zip(vectors.numpy(), sentences, strict=True)
        ]
        intents = torch.tensor([row.intent for row, _ in real] + [-1] * len(made_up))
        # Each row counts once, however many times it is drawn.
        count = max(len(held), 1)
        weight = [count / len(real)] * len(real) + [(2 + _GIBBERISH_SHARE * count) / _GIBBERISH] * _GIBBERISH
        self.weights[:] = self._best_weights(scores, torch.tensor(signs), intents, torch.tensor(weight))

    def confidence(self, means: ClassMeans) -> Confidence:
        """The fitted weights, with the places of the intents as they now are."""
        whitening = means.whitening(_SHRINKAGE)
        parts = whitening, means.centres[: self._in_scope] @ whitening, self.weights
        return Confidence(*(part.float().numpy() for part in parts))

    def _as_heard(self, row: Row) -> list[Forms]:
        if row.recordings:
            return [
                self._rng.choice(row.recordings).hypotheses[0]
                for _ in range(min(_DRAWS, len(row.recordings)))
            ]
        return [self._batcher.misheard(row.typed, _WORD_ERROR_RATE, self._rng).forms for _ in range(_DRAWS)]

    @torch.no_grad()
    def _run(self, sentences: Sequence[tuple[Row, Forms]]) -> tuple[Tensor, Tensor]:
        """Sentence vectors and intent scores."""
        network = self._network.eval()
        groups = [self._batcher.alone(row, Sentence(forms, None)) for row, forms in sentences]
        vectors, scores = (torch.empty(len(groups), size) for size in network.intent.weight.shape[::-1])
        for positions, batch in self._batcher.in_order(groups):
            found = network.encode(batch.inputs)[0]
            vectors[list(positions)] = found.cpu()
            scores[list(positions)] = network.classify(found, found, batch.inputs.profile).cpu()
        return vectors, scores

    def _best_weights(self, scores: Tensor, signs: Tensor, intents: Tensor, weight: Tensor) -> Tensor:
        start = torch.tensor(_START)
        weights = start.clone().requires_grad_()
        best = scores[:, : self._in_scope].argmax(1, keepdim=True)
        optimiser = torch.optim.LBFGS([weights], max_iter=100, line_search_fn="strong_wolfe")

        def objective() -> Tensor:
            optimiser.zero_grad()
            chance = (scores * weights[0].exp()).softmax(1).gather(1, best)[:, 0] * (
                signs @ weights[1:]
            ).sigmoid()
            right = (best[:, 0] == intents).float()
            misfit = binary_cross_entropy(chance.clamp(1e-6, 1 - 1e-6), right, weight, reduction="sum")
            loss = (misfit + 4 * weights[0] ** 2 + ((weights - start) ** 2).sum() / 20) / weight.sum()
            loss.backward()
            return loss

        optimiser.step(objective)
        return weights.detach()
