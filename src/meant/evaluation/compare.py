"""Two models on the same examples: what changed, and whether by more than chance."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from meant.audio import Recogniser
from meant.data.examples import Dataset, Example
from meant.errors import MeantError
from meant.evaluation import caveats, paired
from meant.evaluation.caveats import Caveat
from meant.evaluation.evaluate import Answered, answer, listen
from meant.evaluation.metrics import percent
from meant.evaluation.outcomes import MOVES, SCORES, OutcomeTable
from meant.evaluation.summary import SECTIONS, TITLES
from meant.pages.wording import counted
from meant.parse.parser import Parser

FALSE_ALARMS = 0.05
"""How often one section may call models that are equally good different: half of the time, worse."""

Outcome = Literal["worse", "unfair", "unclear", "better", "same"]
"""Gravest first. A loss is `unclear` if its interval leaves out zero, but the test does not confirm it."""
_GRAVEST_FIRST: tuple[Outcome, ...] = get_args(Outcome)

_ADVICE = {
    "worse": "Do not ship yet: the new model is worse.",
    "unfair": "Do not ship yet: this data cannot show which model is better.",
    "unclear": "Unclear: the new model may be worse, and more examples would tell.",
    "better": "Ship: the new model is better, and no score is worse beyond chance.",
    "same": "On this data the models do not differ beyond chance.",
}
_VERBS: dict[Outcome, str] = {"worse": "is worse", "unclear": "may be worse", "better": "is better"}
_LOWER_IS_BETTER = ("accepted_wrong", "accepted_overall_error")


class Change(NamedTuple):
    """One score, in per cent, and its change in points."""

    old: float
    new: float
    change: float
    interval: tuple[float, float]
    outcome: Outcome


class Finding(NamedTuple):
    """One ground of the advice, with the test rows or the section's lists that show it."""

    outcome: Outcome
    text: str
    rows: Sequence[Example] = ()
    section: str | None = None
    moves: Sequence[str] = ()

    def to_dict(self) -> dict[str, Any]:
        lists = [f"{self.section}.{move}" for move in self.moves]
        return {
            "outcome": self.outcome,
            "text": self.text,
            "rows": [e.place for e in self.rows],
            "lists": lists,
        }


@dataclass(frozen=True)
class Comparison:
    sections: Mapping[str, OutcomeTable]
    of_models: Sequence[Finding] = ()
    """What the scores cannot show: what the new model has lost, and what either has seen."""

    @cached_property
    def changes(self) -> dict[str, dict[str, Change]]:
        """By section and score."""
        return {name: _changes(table) for name, table in self.sections.items()}

    @cached_property
    def findings(self) -> list[Finding]:
        """The gravest first."""
        found = list(self.of_models)
        for name, table in self.sections.items():
            found += _findings(name, table, self.changes[name])
        return sorted(found, key=lambda finding: _GRAVEST_FIRST.index(finding.outcome))

    @property
    def outcome(self) -> Outcome:
        """No gain makes up for a real loss."""
        return self.findings[0].outcome if self.findings else "same"

    @property
    def advice(self) -> str:
        return _ADVICE[self.outcome]

    def to_dict(self) -> dict[str, Any]:
        findings = [finding.to_dict() for finding in self.findings]
        content: dict[str, Any] = {"outcome": self.outcome, "advice": self.advice, "findings": findings}
        for name, table in self.sections.items():
            content[name] = {
                "count": len(table.pairs),
                "outcomes": {key: {"old": old, "new": new} for key, (old, new) in table.tally().items()},
                "metrics": {
                    k: {**c._asdict(), "interval": list(c.interval)} for k, c in self.changes[name].items()
                },
                "worse_intents": [change._asdict() for change in table.worse_intents()],
                **{move: [pair.to_dict() for pair in table.moved(move)] for move in MOVES},
            }
        return content


def compare(
    old: Parser, new: Parser, examples: Iterable[Example], *, recogniser: Recogniser | None = None
) -> Comparison:
    """Score two models on the same examples, and say whether the new one is better, worse or the same."""
    examples, recogniser = Dataset(examples).for_split("test"), recogniser or Recogniser()
    before, after = (_answers(one, other, examples, recogniser) for one, other in ((old, new), (new, old)))
    notes = [
        *caveats.unknown_labels(new, examples, "The new model"),
        *caveats.unknown_labels(old, examples, "The old model"),
        *caveats.learnt_rows([old, new], examples),
        *caveats.unscored_dates(examples),
    ]
    return Comparison(
        {name: OutcomeTable(name, found, after[name]) for name, found in before.items() if found},
        [
            *(Finding("worse", *loss) for loss in _losses(old, new, examples)),
            *(Finding("unfair", *leak) for leak in _leaks(old, new, examples)),
            *(Finding("same", *note) for note in notes),
        ],
    )


def _answers(
    parser: Parser, other: Parser, examples: Dataset, recogniser: Recogniser
) -> dict[str, list[Answered]]:
    """A dialogue expects only what its own model has, so what the other alone has is left out."""
    intents, slots = set(other.intents).difference(parser.intents), set(other.slots).difference(parser.slots)

    def fitted(example: Example) -> Example:
        if not (expect := example.expect):
            return example
        intent = None if expect.intent in intents else expect.intent
        asked = tuple(name for name in expect.slots if name not in slots)
        return replace(example, expect=replace(expect, intent=intent, slots=asked))

    rows = [fitted(example) for example in examples]
    try:
        typed, heard = answer(parser, rows)
    except MeantError as error:
        raise MeantError(f"with {parser.path}: {error}") from None
    return {"text": typed, "heard": heard, "audio": listen(parser, [e for e in rows if e.audio], recogniser)}


def _losses(old: Parser, new: Parser, examples: Dataset) -> list[Caveat]:
    """A client may depend on any intent or slot, whether the test data has it or not."""
    kinds = {
        "intent": (set(old.intents).difference(new.intents), caveats.intents_of),
        "slot": (set(old.slots).difference(new.slots), caveats.slots_of),
    }
    return [
        Caveat(
            f"The new model lacks {counted(len(lost), kind)} of the old one: {', '.join(sorted(lost))}",
            [example for example in examples if names_of(example) & lost],
        )
        for kind, (lost, names_of) in kinds.items()
        if lost
    ]


def _leaks(old: Parser, new: Parser, examples: Dataset) -> list[Caveat]:
    return [
        Caveat(
            f"Only the {age} model was trained on some test sentences, which flatters it; take them out", rows
        )
        for age, one, other in (("new", new, old), ("old", old, new))
        if (rows := [e for e in examples if caveats.is_learnt(one, e) and not caveats.is_learnt(other, e)])
    ]


def _findings(section: str, table: OutcomeTable, changes: Mapping[str, Change]) -> list[Finding]:
    """The scores that have moved, by their outcome. A new wrong action is named even where none has."""
    where, findings, worst = f"On {SECTIONS[section].lower()}", [], "newly_accepted_wrong"
    for outcome, verb in _VERBS.items():
        if scores := {name: change for name, change in changes.items() if change.outcome == outcome}:
            moved = ", ".join(
                f"“{TITLES[name]}” ({c.old:.1f}% to {c.new:.1f}%)" for name, c in scores.items()
            )
            moves = table.moves_behind(scores)
            findings.append(Finding(outcome, f"{where}, the new model {verb} in {moved}", (), section, moves))
    if (count := table.moves.count(worst)) and not any(worst in finding.moves for finding in findings):
        text = f"{where}, a client would newly act on {counted(count, 'wrong answer')}"
        findings.append(Finding("same", text, (), section, [worst]))
    return findings


def _changes(table: OutcomeTable) -> dict[str, Change]:
    """A score is left out if either model has nothing that it counts."""
    applies = np.asarray(table.counts[..., 1].any(axis=1).all(axis=0))
    names = [name for name, kept in zip(SCORES, applies, strict=True) if kept]
    old, new = np.add.reduceat(table.counts[:, :, applies], table.sentence_starts, axis=1)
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
