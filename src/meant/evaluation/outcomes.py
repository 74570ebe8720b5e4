"""The one table behind a comparison: for each answer, what the old and the new model did."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from meant.evaluation.decisions import OUTCOMES, Verdict, judge
from meant.evaluation.evaluate import Answered
from meant.evaluation.meanings import expected_meaning, predicted_meaning
from meant.evaluation.metrics import METRICS, answer_ratios
from meant.evaluation.whole import Ratio, served, values_right, wholly_right, wrong_among_accepted

_RATIOS: dict[str, Ratio] = {
    "accepted_wrong": lambda v: (v.wrongly_accepted, 1),
    "accepted_overall_error": wrong_among_accepted,
    "accepted_right": served,
    "out_of_scope_rejected": lambda v: (v.example.intent is None and v.rejected, v.example.intent is None),
    "wholly_right": wholly_right,
    "value_accuracy": values_right,
}
SCORES = (*_RATIOS, *METRICS)


def _grade(verdict: Verdict) -> int:
    """2 for an answer with no mistake, 1 for one that only has the right intent, and else 0."""
    return int(verdict.intent) if verdict.is_mistake else 2


class Move(NamedTuple):
    """One way in which an answer can change."""

    title: str
    applies: Callable[[Verdict, Verdict], bool]


MOVES = {
    "newly_accepted_wrong": Move(
        "Newly accepted and wrong", lambda old, new: new.wrongly_accepted and not old.wrongly_accepted
    ),
    "no_longer_accepted": Move(
        "Right, but no longer accepted", lambda old, new: old.served and new.wholly_right and not new.served
    ),
    "newly_accepted": Move(
        "Right, and newly accepted", lambda old, new: new.served and old.wholly_right and not old.served
    ),
    "broken": Move("Broken", lambda old, new: _grade(new) < _grade(old)),
    "mended": Move("Mended", lambda old, new: _grade(new) > _grade(old) and not new.wrongly_accepted),
    "caught": Move(
        "Wrong, but no longer accepted", lambda old, new: old.wrongly_accepted and not new.wrongly_accepted
    ),
    "still_wrong": Move("Still wrong, in another way", lambda old, new: True),
}
"""An answer that has changed is of the first that applies, so it stands in one list alone."""


class Pair(NamedTuple):
    """Both models' answers to one input."""

    old: Verdict
    new: Verdict

    def to_dict(self) -> dict[str, Any]:
        example = self.new.example
        answers = {"old": self.old.result.to_dict(), "new": self.new.result.to_dict()}
        return {"text": example.text, "intent": example.intent, "place": example.place, **answers}


class IntentChange(NamedTuple):
    """An intent's answers, and how many each model has with the right intent, wholly right, and served."""

    intent: str
    answers: int
    old: int
    new: int
    old_wholly: int
    new_wholly: int
    old_served: int
    new_served: int

    @property
    def loss(self) -> int:
        return max(self.old - self.new, self.old_wholly - self.new_wholly, self.old_served - self.new_served)


class OutcomeTable:
    """A row for each answer of one section."""

    def __init__(self, section: str, old: Sequence[Answered], new: Sequence[Answered]) -> None:
        before, after = ([judge(e, result) for e, found in one for result in found] for one in (old, new))
        self.pairs = [Pair(*both) for both in zip(before, after, strict=True)]
        self.sentence_starts = np.cumsum([0, *(len(found) for _, found in new)])[:-1]
        self.counts = np.array(
            [[_counts(one, section == "audio") for one in side] for side in (before, after)]
        )
        """Models by answers by `SCORES` by numerator and denominator."""
        differs = (self.counts[0] != self.counts[1]).any(axis=(1, 2))
        self.moves = [
            next(name for name, move in MOVES.items() if move.applies(*pair))
            if other_counts or pair.old.outcome != pair.new.outcome
            else None
            for pair, other_counts in zip(self.pairs, differs, strict=True)
        ]

    def moved(self, name: str) -> list[Pair]:
        """The surest of the new answers first."""
        found = (pair for pair, move in zip(self.pairs, self.moves, strict=True) if move == name)
        return sorted(found, key=lambda pair: -pair.new.result.confidence)

    def moves_behind(self, scores: Iterable[str]) -> list[str]:
        """The lists with the answers that took these scores the way they went."""
        found = set()
        for old, new in (self.counts[:, :, SCORES.index(score)] for score in scores):
            hits, total = old.sum(axis=0)
            pull = (new - old) @ [1, -hits / total]
            found |= {self.moves[i] for i in np.flatnonzero(pull * pull.sum() > 1e-9)}
        return [name for name in MOVES if name in found]

    def tally(self) -> dict[str, tuple[int, int]]:
        """How often each model had each outcome."""
        old, new = (Counter(verdict.outcome for verdict in side) for side in zip(*self.pairs, strict=True))
        return {outcome: (old[outcome], new[outcome]) for outcome in OUTCOMES if outcome in old | new}

    def worse_intents(self) -> list[IntentChange]:
        rows: dict[str, list[list[bool]]] = {}
        for pair in self.pairs:
            if (intent := pair.new.example.intent) is not None:
                row = [getattr(one, key) for key in ("intent", "wholly_right", "served") for one in pair]
                rows.setdefault(intent, []).append(row)
        changes = (IntentChange(name, len(own), *np.sum(own, axis=0).tolist()) for name, own in rows.items())
        return sorted((change for change in changes if change.loss > 0), key=lambda change: -change.loss)


def _counts(verdict: Verdict, by_value: bool) -> NDArray[np.float64]:
    example, result, *_ = verdict
    of_meanings = answer_ratios(
        expected_meaning(example, by_value), predicted_meaning(result, example, by_value)
    )
    return np.vstack(
        [*(ratio(verdict) for ratio in _RATIOS.values()), of_meanings * (example.intent is not None)]
    )
