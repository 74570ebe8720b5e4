"""The report's lists of answers: each kind of mistake, and the right ones that were not accepted."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from meant.evaluation.decisions import Verdict
from meant.evaluation.whole import values_right


class Mistake(NamedTuple):
    """A kind of mistake. One answer may be of several kinds."""

    anchor: str
    title: str
    advice: str
    applies: Callable[[Verdict], bool]


class HeldBack(NamedTuple):
    """What one reason cost, and what it was good for."""

    code: str
    right: list[Verdict]
    wrong: int


def _has_wrong_value(verdict: Verdict) -> bool:
    right, given = values_right(verdict)
    return right < given


_MISTAKES = (
    Mistake(
        "accepted",
        "Accepted and wrong",
        "A client would act on these. Add examples like them, or raise the threshold with meant calibrate.",
        lambda v: v.wrongly_accepted,
    ),
    Mistake(
        "rejected",
        "In scope, but rejected",
        "The speaker would have to start again. Add examples that are worded like these.",
        lambda v: v.example.intent is not None and v.rejected,
    ),
    Mistake(
        "outside",
        "Out of scope, but not rejected",
        "Add examples like these, marked as out of scope.",
        lambda v: v.example.intent is None and not v.rejected,
    ),
    Mistake(
        "values",
        "Wrong values",
        "A value that the example gives was not found. Where the words are right, see to the slot's type "
        "or list.",
        _has_wrong_value,
    ),
    Mistake(
        "parts",
        "Right intent, but a wrong slot, negation or command",
        "See that the training examples mark such words, and all mark them alike.",
        lambda v: v.intent and not v.wholly_right,
    ),
)


def find_mistakes(verdicts: Sequence[Verdict]) -> list[tuple[Mistake, list[Verdict]]]:
    """The kinds that occur, gravest first."""
    return [(kind, found) for kind in _MISTAKES if (found := list(filter(kind.applies, verdicts)))]


def held_back(verdicts: Sequence[Verdict]) -> list[HeldBack]:
    """The reasons that kept right answers from `accept`, the costliest first."""
    by_code: dict[str, list[Verdict]] = {}
    for verdict in verdicts:
        for code in verdict.codes:
            by_code.setdefault(code, []).append(verdict)
    found = [
        HeldBack(code, right, len(own) - len(right))
        for code, own in by_code.items()
        if (right := [verdict for verdict in own if verdict.may_be_accepted])
    ]
    return sorted(found, key=lambda one: -len(one.right))
