"""Scores of the whole result: its values, its negation, its commands and `overall_confidence`."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meant.evaluation.decisions import Verdict, calibration_error, is_plain
from meant.evaluation.metrics import estimate, percent
from meant.evaluation.slots import has_scorable_value

Ratio = Callable[[Verdict], tuple[float, float]]
"""What one answer adds to a score's numerator and to its denominator."""


@dataclass(frozen=True)
class Kind:
    """The answers to rows of one kind, such as the negated ones. All but the count are in per cent."""

    count: int
    found: float
    """How often the result has what makes the kind: the negation, the excluded slots, every intent."""
    wholly_right: float
    accepted: float


@dataclass(frozen=True)
class Plain:
    """The answers to rows with one command that is not negated, and how many are marked otherwise."""

    count: int
    negated: float
    several: float


def values_right(verdict: Verdict) -> tuple[int, int]:
    example = verdict.example
    given, missed = (
        sum(has_scorable_value(example, span) for span in spans if example.intent is not None)
        for spans in (example.slots, verdict.slots.missed)
    )
    return given - missed, given


def wholly_right(verdict: Verdict) -> tuple[int, int]:
    return verdict.wholly_right, verdict.example.intent is not None


def served(verdict: Verdict) -> tuple[int, int]:
    return verdict.served, verdict.example.intent is not None


def wrong_among_accepted(verdict: Verdict) -> tuple[int, int]:
    return verdict.wrongly_accepted, verdict.accepted


def _sums_by_sentence(sentences: Sequence[Sequence[Verdict]], ratio: Ratio) -> NDArray[np.float64]:
    """Sentences by numerator and denominator, each summed over the sentence's recordings."""
    sums = [[sum(column) for column in zip((0, 0), *map(ratio, one), strict=True)] for one in sentences]
    return np.array(sums, dtype=np.float64).reshape(-1, 2)


def score_whole(
    sentences: Sequence[Sequence[Verdict]],
) -> tuple[dict[str, Any], dict[str, tuple[float, float]]]:
    """The scores that apply to these sentences, and the intervals of some."""
    verdicts = [verdict for one in sentences for verdict in one]
    inside = [verdict for verdict in verdicts if verdict.example.intent is not None]
    given = sum(span.value is not None for verdict in inside for span in verdict.example.slots)
    scored = sum(values_right(verdict)[1] for verdict in inside)
    scores: dict[str, Any] = {
        "value_count": scored or None,
        "unscored_values": given - scored or None,
        "answers": len(verdicts),
        "reasons": _reasons(verdicts),
        "reasons_when_right": _reasons([verdict for verdict in verdicts if verdict.may_be_accepted]),
        "overall_calibration_error": _overall_calibration_error(verdicts),
        "negated": _kind([v for v in inside if v.example.negated], lambda v: v.negation),
        "excluded": _kind([v for v in inside if v.example.excluded], lambda v: v.excluded.is_exact),
        "commands": _kind([v for v in inside if v.example.commands], lambda v: v.commands),
        "plain": _plain([verdict for verdict in inside if is_plain(verdict.example)]),
    }
    ratios = {"served": served, "accepted_overall_error": wrong_among_accepted}
    intervals = {}
    for name, ratio in (ratios | {"wholly_right": wholly_right, "value_accuracy": values_right}).items():
        if (sums := _sums_by_sentence(sentences, ratio)).any():
            scores[name], intervals[name] = estimate(sums)
    return scores, intervals


def _reasons(verdicts: Sequence[Verdict]) -> dict[str, int]:
    return dict(Counter(code for verdict in verdicts for code in verdict.codes).most_common())


def _share(outcomes: Sequence[bool]) -> float:
    return percent(fmean(outcomes))


def _kind(verdicts: Sequence[Verdict], found: Callable[[Verdict], bool]) -> Kind | None:
    if not verdicts:
        return None
    outcomes = [(found(verdict), verdict.wholly_right, verdict.accepted) for verdict in verdicts]
    return Kind(len(verdicts), *map(_share, zip(*outcomes, strict=True)))


def _plain(verdicts: Sequence[Verdict]) -> Plain | None:
    if not verdicts:
        return None
    negated, several = [not v.negation for v in verdicts], [bool(v.result.commands) for v in verdicts]
    return Plain(len(verdicts), _share(negated), _share(several))


def _overall_calibration_error(verdicts: Sequence[Verdict]) -> float | None:
    """A result with several commands repeats the first one's confidence, which says nothing of the rest."""
    claims = [
        (confidence, verdict.wholly_right)
        for verdict in verdicts
        if (confidence := verdict.result.overall_confidence) is not None and not verdict.result.commands
    ]
    return calibration_error(*zip(*claims, strict=True)) if claims else None
