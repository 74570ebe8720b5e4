import random

import pytest

from meant.calibration.fit import Case, at_level, fit_selector, level_of
from meant.model.maths import logistic
from meant.model.selector import Evidence, Selector

# With distances of N(0, 1) in scope and N(3, 1) outside, these are the true odds at even shares.
TRUE = Selector(
    in_scope={"bias": 4.5, "distance": -3}, intent={"softmax": 1}, slots={"tags": 1}, out_of_scope_share=0.5
)


def traffic(share, count=2000):
    rng = random.Random(0)
    return [Evidence(5.0, distance=rng.gauss(3 * (rng.random() < share), 1)) for _ in range(count)]


def test_many_labels_give_the_true_weights_and_few_stay_near_the_start():
    rng = random.Random(0)
    scores = [rng.uniform(-4, 4) for _ in range(5000)]
    cases = [Case(Evidence(s), True, rng.random() < logistic(0.5 * s - 1), None) for s in scores]
    assert fit_selector(TRUE, cases).intent == pytest.approx({"bias": -1, "softmax": 0.5}, abs=0.1)
    assert fit_selector(TRUE, cases[:3]).intent["softmax"] == pytest.approx(1, abs=0.3)


def test_labels_that_are_all_in_scope_leave_far_text_out_of_scope():
    fitted = fit_selector(TRUE, [Case(one, True, True, None) for one in traffic(0)])
    near, far = (fitted.estimate(Evidence(5.0, distance)).in_scope for distance in (1.5, 4))
    assert far < 0.1 < 0.9 < near


def test_the_level_falls_as_more_traffic_is_out_of_scope_and_does_not_pile_up():
    few, most = (level_of(TRUE, traffic(share), [1] * 2000) for share in (0.05, 0.6))
    assert most < 0 < few
    assert level_of(at_level(TRUE, few), traffic(0.05), [1] * 2000) == pytest.approx(few)
    unsure = Evidence(1.0, distance=2)
    assert (
        at_level(TRUE, most).estimate(unsure).confidence
        < 0.5
        < at_level(TRUE, few).estimate(unsure).confidence
    )


def test_few_requests_and_answers_to_a_question_say_little_of_the_level():
    assert level_of(TRUE, [Evidence(5.0, distance=4, answer=1.0)] * 500, [1] * 500) == 0
    assert 0 < level_of(TRUE, [Evidence(5.0)] * 2, [1, 1]) < 0.5


def test_however_plain_the_traffic_a_request_at_even_odds_is_not_accepted():
    even = Selector(in_scope={"bias": 0}, intent={"bias": 100}, slots={}, out_of_scope_share=0.15)
    level = level_of(TRUE, [Evidence(9.0)] * 5000, [1] * 5000)
    assert 0.5 < at_level(even, level).estimate(Evidence(9.0)).overall < 0.7
