"""Decoding slots with the CRF, in NumPy."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from meant.data.tags import Run, legal_moves, to_runs

Scores = NDArray[np.floating]

# So many steps with odds this low still fit a double.
_STEPS_UNSCALED, _LOWEST = 8, -70.0


class SlotDecoder:
    def __init__(self, intent_bias: Scores, first: Scores, moves: Scores, last: Scores) -> None:
        """Scores for a tag given the intent, for coming first, for following another and for coming last."""
        may_start, may_follow = legal_moves(len(first) // 2)
        self.intent_bias = intent_bias
        self._first = np.where(may_start, first, -np.inf)
        self._last = last
        self._may_start = may_start
        self._moves = np.where(may_follow, moves, -np.inf)
        self._odds = np.exp(self._moves.astype(np.float64))

    @classmethod
    def load(cls, path: Path) -> "SlotDecoder":
        with np.load(path, allow_pickle=False) as arrays:
            return cls(**arrays)

    def decode(self, tag_scores: Scores, intent: int) -> list[tuple[Run, float]]:
        """The slots of the best path, each with the probability of exactly that slot over all paths."""
        if len(self._last) == 1:
            return []
        scores = tag_scores + self.intent_bias[intent]
        scores[0] += self._first
        scores[-1] += self._last
        odds, forward, backward = self._forward_backward(scores)
        marginals = forward * backward
        # A path that is likelier than all others together is the best, and most sentences have one.
        is_plain = len(scores) - marginals.max(axis=1).sum() < 0.5
        tags = marginals.argmax(axis=1).tolist() if is_plain else self._best_path(scores)

        found = []
        for run in to_runs(tags):
            slot, start, stop = run
            chance = forward.item(start, tags[start])
            for i in range(start + 1, stop):
                chance *= self._odds.item(tags[i - 1], tags[i]) * odds.item(i, tags[i])
            if stop == len(tags):
                chance *= backward.item(stop - 1, 0)
            else:  # The slot ends here only if the next tag is not its own I.
                last, inside = tags[stop - 1], 2 * slot + 2
                going_on = (
                    self._odds.item(last, inside) * odds.item(stop, inside) * backward.item(stop, inside)
                )
                chance *= backward.item(stop - 1, last) - going_on
            found.append((run, min(1.0, max(0.0, chance))))
        return found

    def _best_path(self, scores: Scores) -> list[int]:
        best = [scores[0]]
        for row in scores[1:]:
            best.append(np.maximum.reduce(self._moves + best[-1][:, None]) + row)
        path = [int(best.pop().argmax())]
        while best:
            path.append(int((self._moves[:, path[-1]] + best.pop()).argmax()))
        return path[::-1]

    def _forward_backward(self, scores: Scores) -> tuple[Scores, Scores, Scores]:
        """Each word's odds and the two passes, scaled so that forward times backward is a tag's chance."""
        shifted = scores - scores.max(axis=1, keepdims=True)
        odds = np.exp(np.maximum(shifted, _LOWEST, out=shifted), dtype=np.float64)
        odds[0] *= self._may_start
        forward, backward = odds.copy(), np.empty_like(odds)
        for i in range(1, len(odds)):
            if not i % _STEPS_UNSCALED:
                odds[i] /= forward[i - 1].sum()
            np.multiply(forward[i - 1].dot(self._odds), odds[i], forward[i])
        backward[-1] = 1 / forward[-1].sum()
        for i in range(len(odds) - 1, 0, -1):
            self._odds.dot(odds[i] * backward[i], backward[i - 1])
        return odds, forward, backward
