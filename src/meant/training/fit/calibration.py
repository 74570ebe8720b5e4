"""Fitting `model.confidence`, on sentences that the network has not been trained on."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy

from meant.model.confidence import Confidence, slot_features
from meant.model.ngrams import NGrams
from meant.text.words import Forms
from meant.training.augment.corpus import Corpus
from meant.training.augment.mishear import mishear
from meant.training.batches import Collator, predict
from meant.training.network.model import Network
from meant.training.rows import NO_INTENT, Row, Sentence, count_words


class Weights(NamedTuple):
    intent: Sequence[float] = (0.0, 100.0)
    """By default, the plain softmax."""
    slots: Sequence[float] = ()


# Chosen on dev data. Few held-out rows move the weights little from here, and the firmer the less.
_PRIOR = Weights(intent=(0.2, 4.5, -1.2, 1.2, 0.5), slots=(0.5, 0.6, -0.3, -0.5))
_FIRMNESS = Weights(intent=(4.0, 0.05, 0.15, 1.0, 2.0), slots=(1.0, 1.0, 1.0, 1.0))


def fit_weights(
    network: Network,
    collate: Collator,
    corpus: Corpus,
    shape: Confidence,
    ngrams: NGrams,
    unseen: Sequence[Row],
) -> Weights:
    """Learn how often the network is right on `unseen`, as typed and as heard, in traffic of which half is
    out of scope.
    """
    plan, rng, known = corpus.plan, random.Random(corpus.plan.config.seed), count_words(corpus.rows)
    unseen = rng.sample(unseen, min(len(unseen), 1000))
    said = [(row, one) for row in unseen or corpus.rows[:100] for one in (row, *_as_heard(row, corpus, rng))]
    real = collate.groups(one for _, one in said)
    outside = [
        *(_gibberish(corpus, list(known), rng) for _ in range(100)),
        *plan.background[1::2],
        *plan.dev_out_of_scope,
    ]
    made_up = collate.groups(
        replace(rng.choice(corpus.rows), typed=Sentence(f), intent=NO_INTENT) for f in outside
    )
    # Each row counts once, however many times it is drawn. Gibberish alone stands for little traffic.
    count, lacking = max(len(unseen), 1), sum(1 if r.intent < plan.labels.in_scope else -1 for r in unseen)
    others = 2 + (max(0, lacking) if len(outside) > 100 else 0.03 * count)
    weight = torch.tensor([count / len(real)] * len(real) + [others / len(made_up)] * len(made_up))

    rows = [group.row for group in real + made_up]
    vectors, scores, tag_scores = predict(network, collate, real + made_up)
    by_ngrams = np.stack([ngrams.scores(row.typed.forms) for row in rows])
    scores += torch.from_numpy(by_ngrams)
    each = zip(rows, vectors.numpy(), by_ngrams, strict=True)
    features = torch.tensor([shape.features(row.typed.forms, v, n, known) for row, v, n in each])
    best = scores[:, : plan.labels.in_scope].argmax(1)
    right = best == torch.tensor([row.intent for row in rows])

    def intent_right(weights: Tensor) -> Tensor:
        softmax = (scores * weights[0].exp()).softmax(1).gather(1, best[:, None])[:, 0]
        return softmax * (features @ weights[1:]).sigmoid()

    intent = _likeliest(intent_right, right, weight, _PRIOR.intent, _FIRMNESS.intent)
    if not plan.tags:
        return Weights(intent, (100.0,))

    decoder, wanted = network.crf.decoder(), {id(one): _values(row.typed) for row, one in said}
    with_slots = {row.intent for row in corpus.rows if row.typed.spans and unseen}
    cases = [
        i for i, r in enumerate(rows) if right[i] and r.intent in with_slots and r.typed.spans is not None
    ]
    table, exact = torch.zeros(len(cases), len(_PRIOR.slots)), torch.zeros(len(cases))
    for case, i in enumerate(cases):
        spans, probability = decoder.decode(tag_scores[i], rows[i].intent)
        found = _values(Sentence(rows[i].typed.forms, [span for span, _ in spans]))
        table[case] = torch.tensor(slot_features(probability, [forms for _, forms in found], known))
        exact[case] = found == wanted[id(rows[i])]
    slots = _likeliest(lambda w: (table @ w).sigmoid(), exact, weight[cases], _PRIOR.slots, _FIRMNESS.slots)
    return Weights(intent, slots)


def _values(sentence: Sentence) -> list[tuple[int, Forms]]:
    return [(tag, sentence.forms[start:stop]) for tag, start, stop in sentence.spans or ()]


def _as_heard(row: Row, corpus: Corpus, rng: random.Random) -> list[Row]:
    """Up to three transcripts. Simulated ones have about the word error rate of real speech."""
    if heard := row.texts[1:]:
        return [
            row.saying(Sentence(forms, row.typed.spans and ()))
            for forms in rng.sample(heard, min(3, len(heard)))
        ]
    return [one for _ in range(2) for one in mishear(corpus, 0.2)(row, rng)]


def _gibberish(corpus: Corpus, known: Sequence[str], rng: random.Random) -> Forms:
    """A few of the encoder's words, or strings of the data's letters, in no order."""
    letters = "".join(rng.choices(known, k=20))
    if rng.random() < 0.5:
        return tuple("".join(rng.choices(letters, k=rng.randint(1, 6))) for _ in range(rng.randint(1, 3)))
    return corpus.mishearer.any_words(rng.randint(1, 6), rng)


def _likeliest(
    model: Callable[[Tensor], Tensor],
    right: Tensor,
    weight: Tensor,
    prior: Sequence[float],
    firmness: Sequence[float],
) -> list[float]:
    """scikit-learn's logistic regression can neither start from a prior nor take a softmax as a factor."""
    start = torch.tensor(prior)
    weights = start.clone().requires_grad_()
    optimiser = torch.optim.LBFGS([weights], max_iter=100, line_search_fn="strong_wolfe")

    def objective() -> Tensor:
        optimiser.zero_grad()
        misfit = binary_cross_entropy(
            model(weights).clamp(1e-6, 1 - 1e-6), right.float(), weight, reduction="sum"
        )
        loss = (misfit + (torch.tensor(firmness) * (weights - start) ** 2).sum()) / (1 + weight.sum())
        loss.backward()
        return loss

    optimiser.step(objective)
    return weights.tolist()
