"""A stretch of speech with its alternative transcripts, weighed on one scale."""

from collections.abc import Sequence
from typing import NamedTuple

from meant.data.hypotheses import doubt_about, weights_by_rank, weights_by_score


class Alternative(NamedTuple):
    text: str
    weight: float


class Segment(NamedTuple):
    alternatives: Sequence[Alternative]
    """Best first."""
    doubt: str | None = None

    @classmethod
    def of(cls, text: str, doubt: str | None = None) -> "Segment":
        return cls([Alternative(text, 1.0)], doubt)

    @classmethod
    def by_scores(cls, texts: Sequence[str], scores: Sequence[float]) -> "Segment":
        return cls(_best_first(texts, weights_by_score(scores).tolist() if texts else []))

    @classmethod
    def by_confidences(cls, texts: Sequence[str], confidences: Sequence[float]) -> "Segment":
        """A confidence of zero was not set. Such alternatives share by rank what the others leave."""
        given = [confidence for confidence in confidences if confidence]
        left, least = max(0, 1 - sum(given)), min(given, default=1)
        shares = iter(weights_by_rank(len(confidences) - len(given)).tolist())
        ranked = _best_first(texts, [one or min(least, left * next(shares)) for one in confidences])
        return cls(ranked, doubt_about(max(given)) if given and ranked[0].text.strip() else None)

    def interim(self, so: bool = True) -> "Segment":
        return self._replace(doubt="the transcript is interim, so more words may follow") if so else self


def _best_first(texts: Sequence[str], weights: Sequence[float]) -> list[Alternative]:
    return sorted(map(Alternative, texts, weights), key=lambda one: -one.weight)
