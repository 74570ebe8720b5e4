"""Intent scores from a linear model on words and pieces of words.

It errs in other places than the network, and half a misheard word still counts, so the two are added.
"""

import zlib
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from meant.data.words import Forms
from meant.runtime.arrays import Arrays
from meant.runtime.graphs import Floats


def hashed(forms: Forms, size: int) -> list[NDArray[np.int64]]:
    """Words and word pairs fall in the first half of `size` places, and runs of letters in the second."""
    words = [*forms, *map(" ".join, pairwise(forms))]
    letters = [f" {form} "[i : i + n] for form in forms for n in (3, 4, 5) for i in range(len(form) + 3 - n)]
    half = size // 2
    return [
        np.array(sorted({start + zlib.crc32(gram.encode()) % half for gram in grams}))
        for start, grams in ((0, words), (half, letters))
    ]


def weighted(parts: list[NDArray[np.int64]], rarity: Floats) -> tuple[NDArray[np.int64], Floats]:
    """The places and their TF-IDF values, each half of unit length."""
    values = [rarity[places] for places in parts]
    return np.concatenate(parts), np.concatenate([part / np.sqrt(part @ part) for part in values])


@dataclass(frozen=True)
class NGrams(Arrays):
    rarity: Floats
    weights: NDArray[np.float16]
    """Places by intents. A model that does without has no places."""

    def scores(self, forms: Forms) -> Floats:
        if not len(self.rarity):
            return np.zeros(self.weights.shape[1], dtype=np.float32)
        places, values = weighted(hashed(forms, len(self.rarity)), self.rarity)
        return np.asarray(values @ self.weights[places].astype(np.float32))
