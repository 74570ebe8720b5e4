"""Decoding slots with the CRF, in NumPy."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from meant.text.tags import WordSpan, legal_moves, to_spans

Scores = NDArray[np.floating]

# So many steps with odds this low still fit a double.
_STEPS_UNSCALED, _LOWEST = 8, -70.0


class Decoded(NamedTuple):
    spans: list[tuple[WordSpan, float]]
    """The slots of the best path, each with the probability of exactly that slot over all paths."""
    probability: float
    """Of the best path."""


class SlotDecoder:
    def __init__(self, intent_bias: Scores, first: Scores, moves: Scores, last: Scores) -> None:
        """Scores for a tag given the intent, for coming first, for following another and for coming last."""
        self._stored = {"intent_bias": intent_bias, "first": first, "moves": moves, "last": last}
        may_start, may_follow = legal_moves(len(first) // 2)
        self.intent_bias = intent_bias
        self._first = np.where(may_start, first, -np.inf)
        self._last = last
        self._may_start, self._ones = may_start.astype(np.float64), np.ones(len(first))
        self._moves = np.where(may_follow, moves, -np.inf)
        self._odds = np.exp(self._moves.astype(np.float64))

    @classmethod
    def load(cls, path: Path) -> "SlotDecoder":
        with np.load(path, allow_pickle=False) as arrays:
            return cls(**arrays)

    def save(self, path: Path) -> None:
        np.savez(path, allow_pickle=False, **self._stored)

    def decode(self, tag_scores: Scores, intent: int) -> Decoded:
        if len(self._last) == 1:
            return Decoded([], 1.0)
        scores = self._scores(tag_scores, intent)
        odds, forward, backward = self._forward_backward(scores)
        marginals = forward * backward
        tags = marginals.argmax(1).tolist()
        # A path that is likelier than all others together is the best, and most sentences have one.
        if (whole := self._along(tags, 0, len(tags), odds, forward) * backward.item(-1)) <= 0.5:
            # Each tag of the best path is at least as likely as this whole path. Half allows for rounding.
            tags = self._best_path(scores, (np.maximum.reduce(marginals) >= whole / 2).nonzero()[0])
            whole = self._along(tags, 0, len(tags), odds, forward) * backward.item(-1, tags[-1])

        found = []
        for span in to_spans(tags):
            slot, start, stop = span
            probability = self._along(tags, start, stop, odds, forward)
            if stop == len(tags):
                probability *= backward.item(stop - 1, 0)
            else:  # The slot ends here only if the next tag is not its own I.
                last, inside = tags[stop - 1], 2 * slot + 2
                going_on = (
                    self._odds.item(last, inside) * odds.item(stop, inside) * backward.item(stop, inside)
                )
                probability *= backward.item(stop - 1, last) - going_on
            found.append((span, min(1.0, max(0.0, probability))))
        return Decoded(found, min(1.0, whole))

    def probability(self, tag_scores: Scores, intent: int, allowed: NDArray[np.bool_]) -> float:
        """Of all the paths that give each word one of the tags that it is `allowed`."""
        scores = self._scores(tag_scores, intent).astype(np.float64)
        odds = np.exp(np.maximum(scores - scores.max(1, keepdims=True), _LOWEST))
        odds[0] *= self._may_start
        rows = iter(np.stack([odds, odds * allowed], 1))
        forward = next(rows)
        for row in rows:
            forward = (forward / forward[0].sum()).dot(self._odds) * row
        return min(1.0, float(forward[1].sum() / forward[0].sum()))

    def _scores(self, tag_scores: Scores, intent: int) -> Scores:
        scores: Scores = tag_scores + self.intent_bias[intent]
        scores[0] += self._first
        scores[-1] += self._last
        return scores

    def _along(self, tags: list[int], start: int, stop: int, odds: Scores, forward: Scores) -> float:
        """The forward pass up to `stop`, for the paths that follow `tags` from `start`."""
        probability = forward.item(start, tags[start])
        for i in range(start + 1, stop):
            probability *= self._odds.item(tags[i - 1], tags[i]) * odds.item(i, tags[i])
        return probability

    def _best_path(self, scores: Scores, among: NDArray[np.intp]) -> list[int]:
        """Viterbi's algorithm, on the tags `among`."""
        moves, rows = self._moves.take(among, 0).take(among, 1), iter(scores.take(among, 1))
        best = [next(rows)]
        for row in rows:
            best.append(np.maximum.reduce(moves + best[-1][:, None]) + row)
        path = [best.pop().argmax()]
        while best:
            path.append((moves[:, path[-1]] + best.pop()).argmax())
        return [among.item(place) for place in reversed(path)]

    def _forward_backward(self, scores: Scores) -> tuple[Scores, Scores, Scores]:
        """Each word's odds and the two passes, scaled so that forward times backward is a marginal."""
        odds = scores.astype(np.float64)
        odds -= np.maximum.reduce(odds, 1, keepdims=True)
        np.exp(np.maximum(odds, _LOWEST, out=odds), odds)
        odds[0] *= self._may_start
        forward, backward = odds.copy(), np.empty_like(odds)
        rows = iter(forward)
        before = next(rows)
        for i, row in enumerate(rows, 1):
            if not i % _STEPS_UNSCALED:
                odds[i] /= before.dot(self._ones)
                row[:] = odds[i]
            row *= before.dot(self._odds)
            before = row
        after = backward[-1]
        after.fill(1 / before.dot(self._ones))
        for i in range(len(odds) - 1, 0, -1):
            after = self._odds.dot(odds[i] * after, backward[i - 1])
        return odds, forward, backward
