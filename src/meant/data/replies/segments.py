"""A stretch of speech with its alternative transcripts, weighed on one scale."""

from collections.abc import Sequence
from typing import NamedTuple

from meant.data.hypotheses import doubt_about, weights_by_rank
from meant.reasons import Doubt

# The first alternative is the recogniser's answer, whatever its confidence, so the others never outvote it.
_LEAST_SHARE = 0.6


class Segment(NamedTuple):
    texts: Sequence[str]
    """Best first. The first is empty for silence."""
    weights: Sequence[float] = (1.0,)
    doubt: Doubt | None = None
    interim: bool = False
    """The next reply on its channel takes its place."""
    repeats: bool = False
    """It holds the words of earlier segments again, and so counts only where those are missing."""
    channel: object = None
    speakers: frozenset[object] = frozenset()

    @classmethod
    def by_confidences(cls, texts: Sequence[str], confidences: Sequence[float]) -> "Segment":
        """Each confidence is of its own transcript, so they do not sum to one. Zero was not set."""
        if not texts or not texts[0].strip():
            return cls([""])
        (first, *others), by_rank = confidences, weights_by_rank(len(texts)).tolist()
        if not first:
            return cls(texts, by_rank)
        share, others = min(1, max(first, _LEAST_SHARE)), others if all(others) else by_rank[1:]
        return cls(texts, [share, *((1 - share) * one / sum(others) for one in others)], doubt_about(first))
