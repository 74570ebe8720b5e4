import math
import random
from contextlib import suppress

import pytest

import meant
from meant.calibration.budget import at_most, find_threshold, sentences_needed
from meant.errors import BudgetNotMet
from meant.evaluation.decisions import auroc, score_decisions
from meant.parse.result import RankedIntent


def test_the_binomial_tail():
    exact = sum(math.comb(200, k) * 0.05**k * 0.95 ** (200 - k) for k in range(7))
    assert at_most(6, 200, 0.05) == pytest.approx(exact)
    assert [sentences_needed(errors, 0.05) for errors in (0, 1)] == [45, 77]
    assert at_most(20_000, 100_000, 0.3) < 1e-9 < 0.999 < at_most(31_000, 100_000, 0.3)


def test_the_budget_holds_nine_times_in_ten():
    """Confidence is uniform on 0.5 to 1 and true, so the error from a threshold t up is (1 - t) / 2."""
    rng, errors = random.Random(0), []
    for _ in range(200):
        confidences = [rng.uniform(0.5, 1) for _ in range(1500)]
        errors.append((1 - find_threshold([(c, rng.random() < c) for c in confidences], 0.15)) / 2)
    assert sum(error > 0.15 for error in errors) <= 20
    assert sum(errors) / len(errors) > 0.12


def test_it_holds_with_several_recordings_and_a_few_rows_move_it_little():
    """Half of a sentence's errors are its own, and befall all four of its recordings."""

    def recordings(rng):
        confidence = rng.uniform(0.5, 1)
        shared = rng.random() if rng.random() < 0.5 else None
        return [(confidence, (shared or rng.random()) < confidence) for _ in range(4)]

    def threshold(sentences):
        answers = [answer for sentence in sentences for answer in sentence]
        return find_threshold(answers, 0.15, [0.25] * len(answers))

    samples = [[recordings(rng) for _ in range(1000)] for rng in map(random.Random, range(60))]
    found = list(map(threshold, samples))
    assert sum((1 - one) / 2 > 0.15 for one in found) <= 6
    moves = [2 * abs(threshold(sample[5:]) - one) for sample, one in zip(samples, found, strict=True)]
    assert sum(moves) / len(moves) < 0.01


def test_a_few_early_errors_do_not_end_the_search():
    """The surest third is unlucky. All together are well within the budget, as their confidence expects."""
    answers = [(0.99 - i * 1e-5, i >= 200 or i % 25 > 0) for i in range(600)]
    assert find_threshold(answers, 0.05) == round(answers[-1][0], 4)


def test_the_budget_holds_where_confidence_is_too_high():
    """The error from a threshold t up is 1 - t, which is twice what confidence claims."""
    rng, broken = random.Random(0), 0
    for _ in range(200):
        answers = [(c := rng.uniform(0.8, 1), rng.random() < 2 * c - 1) for _ in range(1000)]
        with suppress(BudgetNotMet):
            broken += 1 - find_threshold(answers, 0.12) > 0.12
    assert broken <= 20


def test_too_many_errors_promise_nothing():
    with pytest.raises(BudgetNotMet, match="20 of the 100 surest"):
        find_threshold([(0.9, i % 5 > 0) for i in range(100)], 0.05)


def test_decision_scores():
    def answer(intent, confidence, decision):
        return intent, meant.Result("", None, confidence, decision, ranking=(RankedIntent("a", confidence),))

    answers = [
        answer("a", 0.9, "accept"),
        answer(None, 0.9, "accept"),
        answer("a", 0.5, "confirm"),
        answer("b", 0.1, "reject"),
    ]
    assert list(vars(score_decisions(answers)).values()) == [50, 25, 25, 50, 0.35]
    assert auroc([0.9, 0.5], [0.5, 0.1]) == 0.875
