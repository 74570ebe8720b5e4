"""Fitting `runtime.confidence`, on sentences that the network has not been trained on."""

import random
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy

from meant.data.words import Forms
from meant.network.model import Network
from meant.runtime.confidence import Confidence, known_fraction
from meant.runtime.ngrams import NGrams
from meant.training.augment.corpus import Corpus
from meant.training.augment.mishear import mishear
from meant.training.batches import Collator, predict
from meant.training.fit.class_means import ClassMeans
from meant.training.rows import Row, Sentence, count_words

PLAIN_SOFTMAX = (0.0, 100.0, 0.0, 0.0)
# The plain softmax, nearly. Little data moves the weights little from here.
_PRIOR = (0.0, 5.0, -1.0, 2.0)


def place(means: ClassMeans, in_scope: int, weights: Sequence[float]) -> Confidence:
    """The weights, with the intents where they now lie."""
    whitening = means.whitening(0.1)
    parts = whitening, means.centres[:in_scope] @ whitening, torch.tensor(weights)
    return Confidence(*(part.float().numpy() for part in parts))


def fit_weights(
    network: Network,
    collate: Collator,
    corpus: Corpus,
    shape: Confidence,
    ngrams: NGrams,
    unseen: Sequence[Row],
) -> list[float]:
    """Learn how often the network is right on `unseen` as it may be heard. On gibberish it never is."""
    rng, known = random.Random(corpus.plan.config.seed), count_words(corpus.rows)
    unseen = rng.sample(unseen, min(len(unseen), 1000))
    real = collate.groups(one for row in unseen or corpus.rows[:100] for one in _as_heard(row, corpus, rng))
    made_up = collate.groups(
        replace(rng.choice(corpus.rows), typed=Sentence(_gibberish(corpus, list(known), rng)), intent=-1)
        for _ in range(100)
    )
    rows = [group.row for group in real + made_up]
    vectors, scores, _ = predict(network, collate, real + made_up)
    scores += torch.from_numpy(np.stack([ngrams.scores(row.typed.forms) for row in rows]))
    features = [
        shape.features(vector, known_fraction(row.typed.forms, known))
        for vector, row in zip(vectors.numpy(), rows, strict=True)
    ]
    best = scores[:, : len(shape.centres)].argmax(1)
    right = best == torch.tensor([row.intent for row in rows])
    # Each row counts once, however many times it is drawn.
    count = max(len(unseen), 1)
    weight = [count / len(real)] * len(real) + [(2 + 0.03 * count) / len(made_up)] * len(made_up)
    return _likeliest(scores, best, torch.tensor(features), right, torch.tensor(weight))


def _as_heard(row: Row, corpus: Corpus, rng: random.Random) -> list[Row]:
    """Up to three transcripts. Simulated ones have about the word error rate of real speech."""
    if heard := row.texts[1:]:
        return [replace(row, typed=row.heard_as(forms)) for forms in rng.sample(heard, min(3, len(heard)))]
    return [one for _ in range(3) for one in mishear(corpus, 0.2)(row, rng)]


def _gibberish(corpus: Corpus, known: Sequence[str], rng: random.Random) -> Forms:
    """A few of the encoder's words, or strings of the data's letters, in no order."""
    letters = "".join(rng.choices(known, k=20))
    if rng.random() < 0.5:
        return tuple("".join(rng.choices(letters, k=rng.randint(1, 6))) for _ in range(rng.randint(1, 3)))
    return corpus.mishearer.any_words(rng.randint(1, 6), rng)


def _likeliest(scores: Tensor, best: Tensor, features: Tensor, right: Tensor, weight: Tensor) -> list[float]:
    """A softmax times a sigmoid is no logistic regression, so no library fits it."""
    prior = torch.tensor(_PRIOR)
    weights = prior.clone().requires_grad_()
    optimiser = torch.optim.LBFGS([weights], max_iter=100, line_search_fn="strong_wolfe")

    def objective() -> Tensor:
        optimiser.zero_grad()
        softmax = (scores * weights[0].exp()).softmax(1).gather(1, best[:, None])[:, 0]
        probability = (softmax * (features @ weights[1:]).sigmoid()).clamp(1e-6, 1 - 1e-6)
        misfit = binary_cross_entropy(probability, right.float(), weight, reduction="sum")
        loss = (misfit + 4 * weights[0] ** 2 + ((weights - prior) ** 2).sum() / 20) / weight.sum()
        loss.backward()
        return loss

    optimiser.step(objective)
    return weights.tolist()
