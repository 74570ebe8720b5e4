"""Decoding slots with the CRF, in NumPy."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from meant.data.tags import Run, legal_moves, to_runs

Scores = NDArray[np.floating]


class SlotDecoder:
    def __init__(self, intent_bias: Scores, first: Scores, moves: Scores, last: Scores) -> None:
        """Scores for a tag given the intent, for coming first, for following another and for coming last."""
        may_start, may_follow = legal_moves(len(first) // 2)
        self.intent_bias = intent_bias
        self._first = np.where(may_start, first, -np.inf)
        self._last = last
        # Transposed, so that the search over the tag before runs along memory.
        self._arrivals = np.where(may_follow, moves, -np.inf).T.copy()
        self._odds = np.exp(self._arrivals.T.astype(np.float64))

    @classmethod
    def load(cls, path: Path) -> "SlotDecoder":
        with np.load(path, allow_pickle=False) as arrays:
            return cls(**arrays)

    def decode(self, tag_scores: Scores, intent: int) -> list[tuple[Run, float]]:
        """The slots of the best path, each with the probability of exactly that slot over all paths."""
        scores = tag_scores + self.intent_bias[intent]
        scores[0] += self._first
        scores[-1] += self._last
        tags = self._best_path(scores)
        runs = to_runs(tags)
        return list(zip(runs, self._chances(scores, tags, runs), strict=True)) if runs else []

    def _best_path(self, scores: Scores) -> list[int]:
        best = [scores[0]]
        for row in scores[1:]:
            best.append((self._arrivals + best[-1]).max(axis=1) + row)
        path = [int(best.pop().argmax())]
        while best:
            path.append(int((self._arrivals[path[-1]] + best.pop()).argmax()))
        return path[::-1]

    def _chances(self, scores: Scores, tags: list[int], runs: list[Run]) -> list[float]:
        """Forward-backward, with each step scaled to sum to one."""
        shifted = scores.astype(np.float64) - scores.max(axis=1, keepdims=True)
        odds = np.exp(shifted.clip(min=-200)) * np.isfinite(shifted)
        forward, backward, scale = np.empty_like(odds), np.ones_like(odds), np.empty(len(odds))
        for i in range(len(odds)):
            step = odds[i] * (forward[i - 1] @ self._odds if i else 1.0)
            scale[i] = step.sum()
            forward[i] = step / scale[i]
        odds /= scale[:, None]
        for i in range(len(odds) - 1, 0, -1):
            backward[i - 1] = self._odds @ (odds[i] * backward[i])

        chances = []
        for slot, start, stop in runs:
            chance = forward[start, tags[start]]
            for i in range(start + 1, stop):
                chance *= self._odds[tags[i - 1], tags[i]] * odds[i, tags[i]]
            if stop < len(odds):  # The slot ends here only if the next tag is not its own I.
                onward = self._odds[tags[stop - 1]] * odds[stop] * backward[stop]
                chance *= onward.sum() - onward[2 * slot + 2]
            chances.append(min(1.0, max(0.0, float(chance))))
        return chances
