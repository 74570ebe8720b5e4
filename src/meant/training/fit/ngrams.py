"""Fitting `model.ngrams` by ridge regression."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import Ridge

from meant.model.ngrams import NGrams, hashed, weighted
from meant.training.rows import Row

# The regression's scores run from 0 to 1, and the network's lie about 6 apart.
_WEIGHT = 3.0


def no_ngrams(intent_count: int) -> NGrams:
    return NGrams(np.zeros(0, dtype=np.float32), np.zeros((0, intent_count), dtype=np.float16))


def fit_ngrams(rows: Sequence[Row], intent_count: int, small: bool = False) -> NGrams:
    size = min(16_384, max(2048, (1_000_000 if small else 2_500_000) // intent_count))
    parts = [hashed(forms, size) for row in rows for forms in row.texts]
    columns = np.concatenate([buckets for buckets, _ in parts])
    rarity = (np.log((len(parts) + 1) / (np.bincount(columns, minlength=size) + 1)) + 1).astype(np.float32)
    values = np.concatenate([weighted(buckets, words, rarity) for buckets, words in parts])
    starts = np.cumsum([0, *(len(buckets) for buckets, _ in parts)])
    targets = np.eye(intent_count, dtype=np.float32)[[row.intent for row in rows for _ in row.texts]]
    ridge = Ridge(fit_intercept=False, solver="sparse_cg", max_iter=25, tol=1e-3)
    ridge.fit(csr_array((values, columns, starts), (len(parts), size)), targets)
    weights = _WEIGHT * ridge.coef_.reshape(intent_count, size).T
    return NGrams(rarity, np.ascontiguousarray(weights, dtype=np.float16))
