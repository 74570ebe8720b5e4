import random

import pytest

from meant.calibration.fit import Case, fit_selector, fit_to_traffic, with_share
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


@pytest.mark.parametrize("share", [0.1, 0.6])
def test_unlabelled_traffic_shows_how_much_is_out_of_scope(share):
    fitted = fit_to_traffic(with_share(TRUE, 0.3), found := traffic(share), [1] * len(found))
    assert fitted.out_of_scope_share == pytest.approx(share, abs=0.03)


def test_answers_to_a_question_say_nothing_of_the_share():
    answers = [Evidence(5.0, distance=4, answer=1.0)] * 500
    assert fit_to_traffic(TRUE, answers, [1] * 500).out_of_scope_share == 0.5
