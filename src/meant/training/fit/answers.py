"""Telling an answer that only gives values from a command, by logistic regression on sentence vectors."""

import random

import numpy as np
from sklearn.linear_model import LogisticRegression

from meant.lang.cues import every
from meant.model.answers import Answers, answer_features
from meant.training.augment.answer import answer
from meant.training.augment.corpus import Corpus
from meant.training.augment.swap_values import swap_values
from meant.training.batches import Collator, predict
from meant.training.network.model import Network
from meant.training.rows import Row, Sentence

_DRAWS = 30


def fit_answers(network: Network, collate: Collator, corpus: Corpus) -> Answers:
    """No weights, where there are no slots or no cues."""
    plan, rng, rows = corpus.plan, random.Random(corpus.plan.config.seed), corpus.rows
    carriers = {word for template in every(corpus.cues.answers) for word in template}

    def only_gives_values(row: Row) -> bool:
        spans = row.typed.spans or ()
        others = (f for i, f in enumerate(row.typed.forms) if not any(s.start <= i < s.stop for s in spans))
        return bool(spans) and carriers.issuperset(others)

    commands = [row for row in rng.sample(rows, min(len(rows), 400)) if not only_gives_values(row)]
    commands += [rows[0].saying(Sentence(forms)) for forms in plan.background]
    with_slots, swap, shorten = [row for row in rows if row.typed.spans], swap_values(corpus), answer(corpus)
    if not (plan.cues and (with_slots or plan.values.types) and commands):
        return Answers(np.zeros(0, dtype=np.float32))
    swapped = (new for row in rng.choices(with_slots, k=400 * bool(with_slots)) for new in swap(row, rng))
    said = [new for row in swapped for new in shorten(row, rng)]
    for name in plan.values.types:  # An example may have none of a typed slot, or only among other words.
        drawn = (corpus.draw_typed(name, rng) for _ in range(_DRAWS))
        values = (rows[0].saying(Sentence.value(forms, 0)) for forms in drawn if forms)
        said += [new for row in values for new in shorten(row, rng)]
    answers = collate.groups(said)
    groups = answers + collate.groups(commands)
    vectors = predict(network, collate, groups).vectors.numpy()
    features = [answer_features(v, len(group.row.typed)) for v, group in zip(vectors, groups, strict=True)]
    model = LogisticRegression(C=30, fit_intercept=False, class_weight="balanced", max_iter=300)
    model.fit(features, np.arange(len(groups)) < len(answers))
    return Answers(model.coef_[0].astype(np.float32))
