"""Intent scores from a linear model on words and pieces of words.

It errs in other buckets than the network, and half a misheard word still counts, so the two are added.
"""

import math
import zlib
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from meant.model.graphs import Floats
from meant.model.parts import Arrays
from meant.text.words import REMEMBERED_WORDS, Forms


@lru_cache(REMEMBERED_WORDS)
def _letter_buckets(form: str, half: int) -> tuple[int, ...]:
    spaced = f" {form} "
    grams = (spaced[i : i + n] for n in (3, 4, 5) for i in range(len(spaced) + 1 - n))
    return tuple({half + zlib.crc32(gram.encode()) % half for gram in grams})


def hashed(forms: Forms, size: int) -> tuple[NDArray[np.int64], int]:
    """The buckets of a sentence's n-grams, and how many of them come first as words and word pairs.

    Those fall in the first half of `size` buckets, and runs of letters in the second.
    """
    half = size // 2
    words = {zlib.crc32(gram.encode()) % half for gram in (*forms, *map(" ".join, pairwise(forms)))}
    letters = set[int]().union(*[_letter_buckets(form, half) for form in forms])
    return np.array([*words, *letters], dtype=np.int64), len(words)


def weighted(buckets: NDArray[np.int64], words: int, rarity: Floats) -> Floats:
    """The buckets' TF-IDF values, each half of unit length."""
    values = rarity.take(buckets)
    for part in values[:words], values[words:]:
        part /= math.sqrt(part.dot(part))
    return values


@dataclass(frozen=True)
class NGrams(Arrays):
    rarity: Floats
    weights: NDArray[np.float16]
    """Buckets by intents. A model that does without has no buckets."""

    def scores(self, forms: Forms) -> Floats:
        if not len(self.rarity):
            return np.zeros(self.weights.shape[1], dtype=np.float32)
        buckets, words = hashed(forms, len(self.rarity))
        return np.asarray(weighted(buckets, words, self.rarity).dot(self._wide.take(buckets, axis=0)))

    @cached_property
    def _wide(self) -> Floats:
        return self.weights.astype(np.float32)
