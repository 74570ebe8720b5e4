"""Telling the examples from sentences that are only near them, by logistic regression on sentence vectors.

The network learns to set those apart, but an intent layer made from class means loses sight of it.
"""

import random

import numpy as np
from sklearn.linear_model import LogisticRegression
from torch.nn.functional import normalize

from meant.model.graphs import Floats
from meant.model.scope import no_near_misses
from meant.training.augment import as_heard
from meant.training.augment.ask_about import ask_about
from meant.training.augment.corpus import Augmentation, Corpus
from meant.training.augment.new_words import new_words
from meant.training.augment.out_of_scope import out_of_scope
from meant.training.batches import Collator, predict
from meant.training.network.model import Network
from meant.training.rows import Row

# In log odds. The rest of the confidence judges scope too, so this counts only where it is fairly sure.
_BENEFIT_OF_DOUBT = 2.5


def fit_near_misses(network: Network, collate: Collator, corpus: Corpus) -> Floats:
    plan, rng = corpus.plan, random.Random(corpus.plan.config.seed)
    rows = [row for row in corpus.rows if row.intent < plan.labels.in_scope]
    if not (plan.cues and plan.background and plan.config.calibrate):
        return no_near_misses(network.intent.in_features)

    def made(augment: Augmentation, count: int) -> list[Row]:
        return [new for row in rng.choices(rows, k=count) for new in augment(row, rng)]

    chosen = rng.sample(rows, min(len(rows), max(600, 10 * plan.labels.in_scope)))
    inside = collate.groups([*chosen, *made(as_heard(corpus), 300), *made(new_words(corpus), 150)])
    groups = inside + collate.groups([*made(out_of_scope(corpus), 250), *made(ask_about(corpus), 200)])
    if len(groups) == len(inside):
        return no_near_misses(network.intent.in_features)
    features = normalize(predict(network, collate, groups).vectors).numpy()
    model = LogisticRegression(C=30, class_weight="balanced", max_iter=300)
    model.fit(features, np.arange(len(groups)) < len(inside))
    return np.append(model.coef_[0], model.intercept_ + _BENEFIT_OF_DOUBT).astype(np.float32)
