"""Whether a result is right, and how far `confidence` and `decision` can be trusted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from meant.data.examples import Example
from meant.evaluation.meanings import best_guess, found_slots
from meant.evaluation.metrics import percent
from meant.evaluation.slots import SlotMatch, match_slots
from meant.parse.result import Result

_BINS = 15

OUTCOMES = {
    "right_accepted": "Right, accepted",
    "outside_rejected": "Out of scope, rejected",
    "right_asked": "Right, asked",
    "right_rejected": "Right, rejected",
    "wrong_asked": "Wrong, asked",
    "wrong_rejected": "Wrong, rejected",
    "wrong_accepted": "Wrong, accepted",
}
"""All that can come of an answer, in words."""


@dataclass(frozen=True)
class Decisions:
    """Over all answers, those to out-of-scope rows too. All but the calibration error are in per cent."""

    accepted: float
    confirmed: float
    rejected: float
    accepted_error: float | None
    """The share of the accepted whose intent is wrong, negated or one of several, if any is accepted."""
    calibration_error: float
    """The mean gap between confidence and accuracy, from 0 to 1, in 15 bins of equal width."""


class Verdict(NamedTuple):
    """A result beside its example, with what it has right."""

    example: Example
    result: Result
    intent: bool
    commands: bool
    """Whether it has every command's intent in order, and no more."""
    negation: bool
    slots: SlotMatch
    excluded: SlotMatch

    @property
    def wholly_right(self) -> bool:
        return self.commands and self.negation and self.slots.is_exact and self.excluded.is_exact

    @property
    def accepted(self) -> bool:
        return self.result.decision == "accept"

    @property
    def rejected(self) -> bool:
        return self.result.decision == "reject"

    @property
    def is_mistake(self) -> bool:
        """An out-of-scope row should be rejected, and any other understood whole."""
        return not self.rejected if self.example.intent is None else self.rejected or not self.wholly_right

    @property
    def wrongly_accepted(self) -> bool:
        return self.accepted and not self.may_be_accepted

    @property
    def may_be_accepted(self) -> bool:
        return self.wholly_right and is_plain(self.example)

    @property
    def served(self) -> bool:
        return self.accepted and self.may_be_accepted

    @property
    def outcome(self) -> str:
        """One of `OUTCOMES`."""
        if self.accepted:
            return "right_accepted" if self.served else "wrong_accepted"
        if self.rejected and self.example.intent is None:
            return "outside_rejected"
        return f"{'right' if self.wholly_right else 'wrong'}_{'rejected' if self.rejected else 'asked'}"

    @property
    def codes(self) -> list[str]:
        """Those of the result's reasons, each once."""
        return list(dict.fromkeys(reason.code for reason in self.result.reasons))


def judge(example: Example, result: Result) -> Verdict:
    parts = result.commands or (result,)
    found = tuple(map(best_guess, parts))
    return Verdict(
        example,
        result,
        intent=is_right(example.intent, result),
        commands=example.intent is not None and found == (example.commands or (example.intent,)),
        negation=example.negated == any(part.negated for part in parts),
        slots=match_slots(example, (*example.fixed, *example.slots), found_slots(result, example)),
        excluded=match_slots(example, example.excluded, [slot for part in parts for slot in part.excluded]),
    )


def is_plain(example: Example) -> bool:
    """Whether the speaker gives one command, and wants it done. No other may be accepted."""
    return not (example.negated or example.commands)


def is_right(intent: str | None, result: Result) -> bool:
    return bool(result.ranking) and result.ranking[0].intent == intent


def score_decisions(
    answers: Sequence[tuple[str | None, Result]], plain: Sequence[bool] | bool = True
) -> Decisions:
    """Each answer comes with its right intent. It is wrong to accept one whose example is not `plain`."""
    counts = Counter(result.decision for _, result in answers)
    right = np.array([is_right(*answer) for answer in answers])
    accepted = np.array([result.decision == "accept" for _, result in answers])
    return Decisions(
        accepted=percent(counts["accept"] / len(answers)),
        confirmed=percent(counts["confirm"] / len(answers)),
        rejected=percent(counts["reject"] / len(answers)),
        accepted_error=percent(1 - (right & np.array(plain))[accepted].mean()) if accepted.any() else None,
        calibration_error=calibration_error([result.confidence for _, result in answers], right.tolist()),
    )


def calibration_error(confidences: Sequence[float], right: Sequence[bool]) -> float:
    claimed = np.array(confidences)
    gaps = np.bincount((claimed * _BINS).astype(int).clip(max=_BINS - 1), claimed - np.array(right))
    return round(float(np.abs(gaps).sum() / len(claimed)), 4)


def auroc(inside: Sequence[float], outside: Sequence[float]) -> float:
    """The chance that an in-scope sentence gets more confidence than an out-of-scope one. A tie is half."""
    ordered = np.sort(outside)
    below = np.searchsorted(ordered, inside, "left") + np.searchsorted(ordered, inside, "right")
    return round(float(below.mean() / 2 / len(ordered)), 4)
