"""Fitting the selector, by Newton's method. With few labels its weights stay near where they start."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from meant.model.maths import logit
from meant.model.selector import Evidence, Selector, log_odds

Floats = NDArray[np.float64]

# The precision of the Gaussian prior on a weight. Bots differ in their biases far more than in their slopes.
_BIAS, _SLOPE = 1.0, 10.0
_PRIOR_ROWS, _LEAST_OUTSIDE = 10, 0.03
# Of unseen examples under the prior, over the bots that it comes from.
_USUAL_LOG_ODDS, _MOST_FOR_FEW = 3.5, 1.1
# A model without n-grams stands in for their score by its regression on the softmax, which is alike in all.
_LIKE_NGRAMS = {"bias": 0.8, "softmax": 0.25}
# Of traffic that needs no other level, and how the level follows its mean confidence.
_USUAL_CONFIDENCE, _USUAL_SHARE, _GAIN = 0.67, 0.15, 1.5
# Without labels, near misses look like plain traffic. A higher level lets in about as many of them as it
# saves questions.
_LEVELS = (-2.0, 0.5)


class Case(NamedTuple):
    """One answer, and what was true of it."""

    evidence: Evidence
    in_scope: bool
    intent: bool
    slots: bool | None
    """`None` where they are not known."""
    weight: float = 1.0


def scaled(prior: Selector, inside: Sequence[Evidence], has_ngrams: bool, rows_per_axis: float) -> Selector:
    """The prior, for a model whose unseen examples give this evidence.

    Its scale differs between models. But examples are also more alike than traffic, so it goes half way.
    With fewer examples than the sentence vector has axes, every new sentence also seems far from them.
    """
    weights = dict(prior.in_scope)
    if not has_ngrams:
        weight = weights.pop("ngrams")
        weights |= {name: weights[name] + weight * part for name, part in _LIKE_NGRAMS.items()}
    if inside:
        weights["bias"] += (_USUAL_LOG_ODDS - fmean(log_odds(weights, one) for one in inside)) / 2
    weights["bias"] += float(np.clip(-np.log(rows_per_axis), 0, _MOST_FOR_FEW))
    return prior.model_copy(update={"in_scope": weights})


def fit_selector(start: Selector, cases: Sequence[Case]) -> Selector:
    """It is set to the share of the cases that are out of scope."""
    inside = [case for case in cases if case.in_scope]
    tagged = [case for case in inside if case.intent and case.evidence.has_slots and case.slots is not None]
    agreed = [case for case in inside if case.evidence.dissent < 0.1]  # Dissent counts by itself.
    fitted = {
        "intent": _regress(start.intent, agreed, [case.intent for case in agreed]),
        "slots": _regress(start.slots, tagged, [bool(case.slots) for case in tagged]),
    }
    asked = [case for case in cases if case.evidence.answer < 0.5]
    outside = sum(case.weight for case in asked if not case.in_scope)
    share = (outside + _PRIOR_ROWS * start.out_of_scope_share) / (sum(c.weight for c in asked) + _PRIOR_ROWS)
    # Some traffic is always out of scope, whatever a sample shows.
    start = with_share(start, max(share, min(_LEAST_OUTSIDE, start.out_of_scope_share)))
    if outside:
        fitted["in_scope"] = _regress(start.in_scope, asked, [case.in_scope for case in asked])
    return start.model_copy(update=fitted | {"level": 0.0})


def level_of(selector: Selector, traffic: Sequence[Evidence], counts: Sequence[float]) -> float:
    """Where most of the traffic is plain to the model, its less sure requests are more often right too."""
    neutral = at_level(selector, 0.0)
    asked = [count * (1 - evidence.answer) for evidence, count in zip(traffic, counts, strict=True)]
    confidence = np.dot(asked, [neutral.estimate(evidence).confidence for evidence in traffic])
    mean = (confidence + _PRIOR_ROWS * _USUAL_CONFIDENCE) / (sum(asked) + _PRIOR_ROWS)
    return round(float(np.clip(_GAIN * (logit(mean) - logit(_USUAL_CONFIDENCE)), *_LEVELS)), 4)


def at_level(selector: Selector, level: float) -> Selector:
    """It takes the place of any guess at how much is out of scope."""
    return with_share(selector, _USUAL_SHARE).model_copy(update={"level": level})


def with_share(selector: Selector, share: float) -> Selector:
    """For traffic of which this share is out of scope. By Bayes' rule that only moves the bias."""
    bias = selector.in_scope["bias"] + logit(selector.out_of_scope_share) - logit(share)
    in_scope = selector.in_scope | {"bias": bias}
    return selector.model_copy(update={"in_scope": in_scope, "out_of_scope_share": share})


def _regress(start: Mapping[str, float], cases: Sequence[Case], truths: Sequence[bool]) -> dict[str, float]:
    start = {"bias": 0.0, **start}
    if not cases:
        return start
    table = np.array([[getattr(case.evidence, name) for name in start] for case in cases])
    parts, prior = np.array([case.weight for case in cases]), np.array([*start.values()])
    firmness = np.array([_BIAS, *[_SLOPE] * (len(start) - 1)])

    def loss(weights: Floats) -> float:
        scores = table @ weights
        misfit = parts @ np.logaddexp(0, np.where(truths, -scores, scores))
        return float(misfit + firmness @ (weights - prior) ** 2 / 2)

    weights = prior.copy()
    for _ in range(50):
        fitted = (1 + np.tanh(table @ weights / 2)) / 2
        gradient = table.T @ (parts * (fitted - truths)) + firmness * (weights - prior)
        step = np.linalg.solve(
            (table.T * (parts * fitted * (1 - fitted))) @ table + np.diag(firmness), gradient
        )
        while loss(weights - step) > loss(weights) + 1e-9:  # A whole step may overshoot.
            step /= 2
        weights -= step
        if np.abs(step).max() < 1e-6:
            break
    return dict(zip(start, weights.round(4).tolist(), strict=True))
