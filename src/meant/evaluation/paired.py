"""How far two models' scores on the same sentences differ, and whether chance explains it.

A score is a ratio of sums, so each model is an array of sentences by scores by numerator and denominator.
"""

import numpy as np
from numpy.typing import NDArray

# 2,000 draws, of which only a chunk is in memory at once.
_CHUNKS, _CHUNK_SIZE = 20, 100

Sums = NDArray[np.float64]


def ratios(totals: Sums) -> Sums:
    """0 where there is nothing to count."""
    return np.asarray(totals[..., 0] / totals[..., 1].clip(min=1e-9))


def intervals(old: Sums, new: Sums) -> Sums:
    """Each change's 95% interval, by a bootstrap that draws the same sentences for both models."""
    rng, count = np.random.default_rng(0), len(old)
    draws = (rng.multinomial(count, np.full(count, 1 / count), _CHUNK_SIZE) for _ in range(_CHUNKS))
    changes = [ratios(np.tensordot(drawn, new, 1)) - ratios(np.tensordot(drawn, old, 1)) for drawn in draws]
    return np.asarray(np.percentile(np.concatenate(changes), [2.5, 97.5], axis=0).T)


def p_values(old: Sums, new: Sums) -> Sums:
    """For each score, how often models that are equally good differ as much in any of the scores.

    This is a two-sided permutation test, which swaps the models' answers to a sentence. Taking the greatest
    of the scores' changes each time (Westfall and Young's max-T) allows for there being many.
    """
    rng, moves = np.random.default_rng(0), (new - old)[(new != old).any(axis=(1, 2))]
    swaps = (rng.integers(2, size=(_CHUNK_SIZE, len(moves))) for _ in range(_CHUNKS))
    moved = np.concatenate([np.tensordot(swapped, moves, 1) for swapped in swaps])
    by_chance = ratios(new.sum(axis=0) - moved) - ratios(old.sum(axis=0) + moved)
    spread = by_chance.std(axis=0).clip(min=1e-9)
    seen = np.abs(ratios(new.sum(axis=0)) - ratios(old.sum(axis=0))) / spread
    greatest = (np.abs(by_chance) / spread).max(axis=1)
    return np.asarray((greatest[:, None] >= seen - 1e-6).mean(axis=0))
