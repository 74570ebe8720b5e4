"""Finding the threshold from which the error among accepted results stays within a budget."""

import math
from collections.abc import Sequence

import numpy as np

from meant.errors import BudgetNotMet
from meant.parse.result import DIGITS

RISK = 0.1
"""The chance that the data was lucky, and the promise does not hold."""
_EARLY_RISK = RISK / 5
_STEPS = 40


def at_most(errors: float, count: int, rate: float) -> float:
    """The binomial chance of so few errors at this error rate. Half an error counts half."""
    k = np.arange(1, min(count, math.ceil(errors)) + 1)
    steps = np.log((count - k + 1) / k) + math.log(rate) - math.log1p(-rate)
    terms = np.exp(count * math.log1p(-rate) + np.cumsum([0.0, *steps]))
    return float(terms @ (errors + 1 - np.arange(len(terms))).clip(max=1))


def sentences_needed(errors: int, max_error: float) -> int:
    """The fewest accepted sentences that prove the budget, with so many errors among them."""
    low = high = errors + 1
    while at_most(errors, high, max_error) > RISK:
        low, high = high, 2 * high
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if at_most(errors, middle, max_error) > RISK else (low, middle)
    return high


def find_threshold(
    answers: Sequence[tuple[float, bool]], max_error: float, weights: Sequence[float] | None = None
) -> float:
    """The lowest confidence to accept, from answers as pairs of confidence and whether they were right.

    An answer's weight is its part of a sentence. Thresholds are tested from the strictest down, in an order
    that the errors have no say in, so the many tests share one risk. A failure ends the search, but for one
    fresh start where the confidences themselves expect the surest pass (Wiens's fallback procedure).
    """
    table = np.array(
        [(*answer, w) for answer, w in zip(answers, weights or [1.0] * len(answers), strict=True)]
    )
    confidences, right, parts = table[np.argsort(-table[:, 0])].T if answers else np.zeros((3, 1))
    counts, errors = (parts.cumsum() + 1e-6).astype(int), (parts * (1 - right)).cumsum()
    least, total = sentences_needed(0, max_error), int(counts[-1])
    if total < least:
        raise BudgetNotMet(
            f"a budget of {100 * max_error:g}% needs at least {least:,} different sentences that the model "
            f"could accept, with no error among them, or {sentences_needed(1, max_error):,} with one; "
            f"this data has {total:,}"
        )
    # A first test on few sentences would fail on one unlucky error.
    wanted = np.linspace(max(least, total // 10), total, _STEPS).round()
    ends = np.unique((-confidences).searchsorted(-confidences[counts.searchsorted(wanted)], "right") - 1)
    expected = (parts * (1 - confidences)).cumsum()[ends]
    fresh = ends[((max_error * counts[ends] - expected) / np.sqrt(counts[ends])).argmax()]
    threshold, risk = None, 0.0 if fresh == ends[0] else _EARLY_RISK
    left = RISK - risk
    for last in ends:
        risk += left * (last == fresh)
        if risk and at_most(errors[last], counts[last], max_error) <= risk:
            threshold = round(float(confidences[last]), DIGITS)
        else:
            risk = 0.0
    if threshold is None:
        wrong = math.ceil(errors[fresh] - 1e-6)
        raise BudgetNotMet(
            f"{wrong:,} of the {counts[fresh]:,} surest sentences are wrong, and with so many errors a "
            f"budget of {100 * max_error:g}% needs {sentences_needed(wrong, max_error):,}; "
            "give more data, allow more error or improve the model"
        )
    return threshold
