"""Fitting `runtime.ngrams` by ridge regression."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag, one_hot

from meant.runtime.ngrams import NGrams, hashed, weighted
from meant.training.rows import Row

_PLACES = 16_384
_MOST_WEIGHTS, _MOST_IN_SMALL = 2_500_000, 1_000_000
_STEPS = 25
# The regression's scores run from 0 to 1, and the network's lie about 6 apart.
_WEIGHT = 3.0


def no_ngrams(intent_count: int) -> NGrams:
    return NGrams(np.zeros(0, dtype=np.float32), np.zeros((0, intent_count), dtype=np.float16))


def fit_ngrams(rows: Sequence[Row], intent_count: int, small: bool = False) -> NGrams:
    size = min(_PLACES, max(2048, (_MOST_IN_SMALL if small else _MOST_WEIGHTS) // intent_count))
    parts = [hashed(forms, size) for row in rows for forms in row.texts]
    counts = np.bincount(np.concatenate([places for places, _ in parts]), minlength=size)
    rarity = (np.log((len(parts) + 1) / (counts + 1)) + 1).astype(np.float32)
    features = [(places, weighted(places, words, rarity)) for places, words in parts]
    places, values = (torch.from_numpy(np.concatenate(side)) for side in zip(*features, strict=True))
    lengths = torch.tensor([len(found) for found, _ in features])
    texts, order = torch.arange(len(parts)).repeat_interleave(lengths), places.argsort(stable=True)
    by_text = places, lengths.cumsum(0) - lengths, values
    by_place = texts[order], torch.from_numpy(counts.cumsum() - counts), values[order]

    def times(sparse: tuple[Tensor, Tensor, Tensor], dense: Tensor) -> Tensor:
        return embedding_bag(sparse[0], dense, sparse[1], mode="sum", per_sample_weights=sparse[2])

    # Conjugate gradients on (XᵀX + I) W = XᵀY, for all intents at once.
    targets = one_hot(torch.tensor([row.intent for row in rows for _ in row.texts]), intent_count).float()
    residual = direction = times(by_place, targets)
    weights = torch.zeros_like(residual)
    for _ in range(_STEPS):
        image, before = times(by_place, times(by_text, direction)) + direction, (residual**2).sum(0)
        step = before / (direction * image).sum(0).clamp_min(1e-20)
        weights, residual = weights + step * direction, residual - step * image
        direction = residual + direction * (residual**2).sum(0) / before.clamp_min(1e-20)
    return NGrams(rarity, (_WEIGHT * weights).half().numpy())
