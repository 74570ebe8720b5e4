"""Two models on the same examples: what changed, and whether by more than chance."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from meant.audio import Recogniser
from meant.data.examples import Dataset, Example
from meant.evaluation import paired
from meant.evaluation.decisions import Verdict, judge
from meant.evaluation.evaluate import Answered, Evaluation, evaluate
from meant.evaluation.meanings import expected_meaning, predicted_meaning
from meant.evaluation.metrics import METRICS, answer_ratios, percent
from meant.evaluation.whole import Ratio, sums_by_sentence, values_right, wholly_right, wrong_among_accepted
from meant.parse.parser import Parser

logger = logging.getLogger(__name__)

FALSE_ALARMS = 0.05
"""How often one section may call models that are equally good different: half of the time, worse."""

Outcome = Literal["worse", "unclear", "better", "same"]
"""Gravest first. A loss is `unclear` if its interval leaves out zero, but the test does not confirm it."""

_RATIOS: dict[str, Ratio] = {
    "value_accuracy": values_right,
    "wholly_right": wholly_right,
    "accepted_right": lambda v: (v.accepted and not v.wrongly_accepted, v.example.intent is not None),
    "accepted_wrong": lambda v: (v.wrongly_accepted, 1),
    "accepted_overall_error": wrong_among_accepted,
    "out_of_scope_rejected": lambda v: (v.example.intent is None and v.rejected, v.example.intent is None),
}
_LOWER_IS_BETTER = ("accepted_wrong", "accepted_overall_error")


class Change(NamedTuple):
    """One score, in per cent, and its change in points."""

    old: float
    new: float
    change: float
    interval: tuple[float, float]
    outcome: Outcome


class IntentChange(NamedTuple):
    """How many answers an intent has, and for how many each model has the intent right, and everything."""

    intent: str | None
    answers: int
    old: int
    new: int
    old_wholly: int
    new_wholly: int


class Pair(NamedTuple):
    """Both models' answers to one input."""

    old: Verdict
    new: Verdict

    def to_dict(self) -> dict[str, Any]:
        example = self.new.example
        answers = {"old": self.old.result.to_dict(), "new": self.new.result.to_dict()}
        return {"text": example.text, "intent": example.intent, "place": example.place, **answers}


@dataclass(frozen=True)
class Changes:
    """On one kind of input. An answer is broken if it has lost the right intent, or was faultless before."""

    count: int
    metrics: Mapping[str, Change]
    worse_intents: Sequence[IntentChange]
    newly_accepted_wrong: Sequence[Pair]
    broken: Sequence[Pair]
    mended: Sequence[Pair]

    def to_dict(self) -> dict[str, Any]:
        metrics = {name: {**c._asdict(), "interval": list(c.interval)} for name, c in self.metrics.items()}
        return {
            "count": self.count,
            "metrics": metrics,
            "worse_intents": [change._asdict() for change in self.worse_intents],
            "newly_accepted_wrong": [pair.to_dict() for pair in self.newly_accepted_wrong],
            "broken": [pair.to_dict() for pair in self.broken],
            "mended": [pair.to_dict() for pair in self.mended],
        }


@dataclass(frozen=True)
class Comparison:
    sections: Mapping[str, Changes]

    def metrics_that_are(self, outcome: Outcome) -> list[str]:
        return [
            f"{section}.{name}"
            for section, changes in self.sections.items()
            for name, change in changes.metrics.items()
            if change.outcome == outcome
        ]

    @property
    def outcome(self) -> Outcome:
        """No gain makes up for a real loss."""
        outcomes: tuple[Outcome, ...] = get_args(Outcome)
        return next(outcome for outcome in outcomes if self.metrics_that_are(outcome))

    def to_dict(self) -> dict[str, Any]:
        return {"outcome": self.outcome, **{name: one.to_dict() for name, one in self.sections.items()}}


def compare(
    old: Parser, new: Parser, examples: Iterable[Example], *, recogniser: Recogniser | None = None
) -> Comparison:
    """Score two models on the same examples, and say whether the new one is better, worse or the same."""
    examples, recogniser = Dataset(examples), recogniser or Recogniser()
    for one, other in ((old, new), (new, old)):
        if seen := [e for e in examples if one.was_trained_on(e.text) and not other.was_trained_on(e.text)]:
            logger.warning(
                f"{seen[0].place}: only {one.path} was trained on this sentence, which flatters it; "
                f"so it is with {len(seen):,} of the {len(examples):,} rows"
            )
    return compare_answers(*(evaluate(parser, examples, recogniser=recogniser) for parser in (old, new)))


def compare_answers(old: Evaluation, new: Evaluation) -> Comparison:
    return Comparison({name: _changes(name, one, new.answers[name]) for name, one in old.answers.items()})


def _changes(section: str, old: Sequence[Answered], new: Sequence[Answered]) -> Changes:
    before, after = ([[judge(e, result) for result in found] for e, found in one] for one in (old, new))
    pairs = [Pair(*both) for one in zip(before, after, strict=True) for both in zip(*one, strict=True)]
    pairs.sort(key=lambda pair: -pair.new.result.confidence)
    return Changes(
        len(pairs),
        _metrics(_sums(section, before), _sums(section, after)),
        _worse_intents(pairs),
        newly_accepted_wrong=[p for p in pairs if p.new.wrongly_accepted and not p.old.wrongly_accepted],
        broken=[pair for pair in pairs if grade(pair.new) < grade(pair.old)],
        mended=[pair for pair in pairs if grade(pair.new) > grade(pair.old)],
    )


def grade(verdict: Verdict) -> int:
    """2 for an answer with no mistake, 1 for one that only has the right intent, and else 0."""
    return int(verdict.intent) if verdict.is_mistake else 2


def _sums(section: str, sentences: Sequence[Sequence[Verdict]]) -> paired.Sums:
    """For `METRICS`, and then for `_RATIOS`."""
    by_value, released = section == "audio", np.zeros((len(sentences), len(METRICS), 2))
    for i, verdicts in enumerate(sentences):
        for example, result, *_ in verdicts:
            if example.intent is not None:
                meanings = expected_meaning(example, by_value), predicted_meaning(result, example, by_value)
                released[i] += answer_ratios(*meanings)
    others = np.stack([sums_by_sentence(sentences, ratio) for ratio in _RATIOS.values()], axis=1)
    return np.concatenate([released, others], axis=1)


def _metrics(old: paired.Sums, new: paired.Sums) -> dict[str, Change]:
    """A score is left out if either model has nothing that it counts."""
    applies = np.asarray(old[..., 1].any(axis=0) & new[..., 1].any(axis=0))
    names = [name for name, kept in zip((*METRICS, *_RATIOS), applies, strict=True) if kept]
    old, new = old[:, applies], new[:, applies]
    scores = paired.ratios(old.sum(axis=0)), paired.ratios(new.sum(axis=0))
    changes = {}
    for name, before, after, (low, high), p_value in zip(
        names, *scores, paired.intervals(old, new), paired.p_values(old, new), strict=True
    ):
        sign = -1 if name in _LOWER_IS_BETTER else 1
        outcome: Outcome = "unclear" if max(sign * low, sign * high) < 0 else "same"
        if p_value <= FALSE_ALARMS:
            outcome = "better" if sign * (after - before) > 0 else "worse"
        interval = percent(low), percent(high)
        changes[name] = Change(percent(before), percent(after), percent(after - before), interval, outcome)
    return changes


def _worse_intents(pairs: Sequence[Pair]) -> list[IntentChange]:
    grades: dict[str | None, list[tuple[int, int]]] = {}
    for old, new in pairs:
        grades.setdefault(new.example.intent, []).append((grade(old), grade(new)))
    changes = [
        IntentChange(
            intent, len(both), *(int(n) for least in (1, 2) for n in (np.array(both) >= least).sum(0))
        )
        for intent, both in grades.items()
    ]

    def loss(change: IntentChange) -> int:
        return max(change.old - change.new, change.old_wholly - change.new_wholly)

    return sorted((change for change in changes if loss(change) > 0), key=loss, reverse=True)
