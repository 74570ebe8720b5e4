"""Intent accuracy, slot F1, SLU-F1, overall accuracy and word error rate, with intervals.

Each is a ratio of sums, so each answer is reduced to a numerator and a denominator.
"""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from meant.text.words import word_forms

METRICS = ("intent", "slot_f1", "slu_f1", "overall")
_Z = 1.96  # for 95% intervals
_CONFUSIONS = 10


class Meaning(NamedTuple):
    """An intent, and slots as pairs of name and text."""

    intent: str | None
    slots: Sequence[tuple[str, str]] = ()


class Confusion(NamedTuple):
    expected: str | None
    predicted: str | None
    times: int


@dataclass(frozen=True)
class Scores:
    """In per cent. With no slot to find and none found, the F1 scores are 100. With no rows, all are 0."""

    count: int
    intent: float
    slot_f1: float
    slu_f1: float
    overall: float
    intervals: dict[str, tuple[float, float]]
    confusions: tuple[Confusion, ...]
    slot_count: int


def normal_slots(meaning: Meaning) -> list[tuple[str, str]]:
    return [
        (name, " ".join(unicodedata.normalize("NFC", text).lower().split())) for name, text in meaning.slots
    ]


def _word_distance(gold: str, found: str) -> float:
    return Levenshtein.distance(gold.split(), found.split()) / max(1, len(gold.split()))


def _soft_f1(
    gold: Sequence[tuple[str, str]], found: Sequence[tuple[str, str]], distance: Callable[[str, str], float]
) -> NDArray[np.float64]:
    """Bastianelli et al. 2020: a pair is a true positive, and its distance a false positive and negative."""
    unused = list(gold)
    hits, errors = 0, 0.0
    for name, text in found:
        candidates = [(distance(value, text), i) for i, (other, value) in enumerate(unused) if other == name]
        if candidates:
            gap, nearest = min(candidates)
            del unused[nearest]
            hits, errors = hits + 1, errors + 2 * gap
        else:
            errors += 1
    return np.array([2 * hits, 2 * hits + errors + len(unused)])


def answer_ratios(expected: Meaning, predicted: Meaning) -> NDArray[np.float64]:
    """One answer's numerator and denominator for each of `METRICS`."""
    gold, found = normal_slots(expected), normal_slots(predicted)
    right = expected.intent == predicted.intent
    hits = (Counter(gold) & Counter(found)).total()
    soft = _soft_f1(gold, found, _word_distance) + _soft_f1(gold, found, Levenshtein.normalized_distance)
    return np.array(
        [(right, 1), (2 * hits, len(gold) + len(found)), soft, (right and hits == len(gold) == len(found), 1)]
    )


def estimate(ratios: NDArray[np.float64], empty: float = 0.0) -> tuple[float, tuple[float, float]]:
    """A ratio of sums over sentences, with Wilson's interval at the effective sample size.

    Recordings of one sentence fail together, so the variance is taken between sentences.
    """
    hits, totals = ratios.T
    if not totals.any():
        return empty, (0.0, 100.0)
    share = hits.sum() / totals.sum()
    variance = ((hits - share * totals) ** 2).sum() / totals.sum() ** 2
    size = share * (1 - share) / variance if variance > 1e-12 else np.count_nonzero(totals)
    centre = share + _Z**2 / (2 * size)
    reach = _Z * np.sqrt(share * (1 - share) / size + _Z**2 / (4 * size**2))
    low, high = ((centre + side * reach) / (1 + _Z**2 / size) for side in (-1, 1))
    return percent(share), (percent(max(0.0, low)), percent(high))


def percent(share: float) -> float:
    return round(100 * float(share), 2)


def score(sentences: Sequence[tuple[Meaning, Sequence[Meaning]]]) -> Scores:
    """Score each sentence's right meaning against its predictions, one a recording."""
    ratios = np.array([sum(answer_ratios(gold, one) for one in found) for gold, found in sentences]).reshape(
        -1, len(METRICS), 2
    )
    estimates = {name: estimate(ratios[:, i], 100.0 if sentences else 0.0) for i, name in enumerate(METRICS)}
    wrong = Counter(
        (gold.intent, one.intent) for gold, found in sentences for one in found if one.intent != gold.intent
    )
    intent, slot_f1, slu_f1, overall = (value for value, _ in estimates.values())
    return Scores(
        count=sum(len(found) for _, found in sentences),
        intent=intent,
        slot_f1=slot_f1,
        slu_f1=slu_f1,
        overall=overall,
        intervals={name: interval for name, (_, interval) in estimates.items()},
        confusions=tuple(Confusion(*pair, times) for pair, times in wrong.most_common(_CONFUSIONS)),
        slot_count=sum(len(gold.slots) * len(found) for gold, found in sentences),
    )


def word_error_rate(pairs: Iterable[tuple[str, str]]) -> float:
    """Of transcripts against what was said, in per cent, without letter case or punctuation."""
    errors = length = 0
    for said, heard in pairs:
        words = word_forms(said)
        errors += Levenshtein.distance(words, word_forms(heard))
        length += len(words)
    return percent(errors / max(1, length))
