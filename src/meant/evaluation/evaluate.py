"""Running a model over labelled examples, on their typed text and on what was heard."""

import logging
import random
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from meant.data.examples import Dataset, Example
from meant.data.fields import MAX_CHARACTERS
from meant.data.hypotheses import Hypothesis
from meant.errors import MeantError, raise_problems
from meant.evaluation.decisions import Decisions, auroc, score_decisions
from meant.evaluation.metrics import Meaning, Scores, percent, score, word_error_rate
from meant.runtime.parser import Parser
from meant.runtime.result import Result
from meant.sound.mishearing import MOST_MISHEARD
from meant.values.dates import ANY_TIME

logger = logging.getLogger(__name__)

_DRAWS = 3

Answered = tuple[Example, Sequence[Result]]


@dataclass(frozen=True)
class OutOfScope:
    count: int
    rejected: float
    """In per cent."""
    auroc: float | None
    """How well confidence tells these rows from the rest, from 0.5 for not at all to 1."""


@dataclass(frozen=True)
class Section(Decisions, Scores):
    """The scores on one kind of input. Out-of-scope rows have no right intent, so they are counted apart."""

    wer: float | None = None
    out_of_scope: OutOfScope | None = None

    def to_dict(self) -> dict[str, Any]:
        content = {key: value for key, value in asdict(self).items() if value is not None}
        content["intervals"] = {name: list(interval) for name, interval in self.intervals.items()}
        content["confusions"] = [
            {"expected": expected, "predicted": predicted, "count": times}
            for expected, predicted, times in self.confusions
        ]
        return content


@dataclass(frozen=True)
class Evaluation:
    text: Section
    heard: Section | None
    misheard: Section | None = None
    """Typed text with simulated mishearing."""

    @property
    def sections(self) -> dict[str, Section]:
        return {name: section for name, section in vars(self).items() if section}

    def to_dict(self) -> dict[str, Any]:
        return {name: section.to_dict() for name, section in self.sections.items()}


def evaluate(parser: Parser, examples: Iterable[Example], *, mishear: float | None = None) -> Evaluation:
    """Score `parser` on the examples' typed text and, where they have it, on what was heard.

    With `mishear`, the typed text is also scored with about that share of its words garbled.
    """
    if mishear is not None and not 0 <= mishear <= MOST_MISHEARD:
        raise MeantError(
            f"mishear is a share of words from 0 to {MOST_MISHEARD}, such as 0.2, not {mishear!r}"
        )
    examples = Dataset(examples)
    evaluation = summarise(*answer(parser, examples))
    if mishear is None:
        return evaluation
    mishearer, rng = parser.mishearer(), random.Random(0)
    garbled = [
        replace(
            e,
            heard=tuple(
                (Hypothesis(mishearer.text(e.text, mishear, rng)[:MAX_CHARACTERS]),) for _ in range(_DRAWS)
            ),
        )
        for e in examples
    ]
    return replace(evaluation, misheard=_heard_section(answer_rows(parser, [(e, e.heard) for e in garbled])))


def answer(parser: Parser, examples: Sequence[Example]) -> tuple[list[Answered], list[Answered]]:
    """The results for the typed texts, and for the recordings of the examples that have any."""
    if not examples:
        raise MeantError("there are no examples to evaluate on")
    if unseen := sorted({e.intent for e in examples if e.intent is not None} - set(parser.intents)):
        logger.warning(
            f"the model was not trained on these intents, so they count as wrong: {', '.join(unseen)}"
        )
    typed = answer_rows(parser, [(example, [(Hypothesis(example.text),)]) for example in examples])
    heard = answer_rows(parser, [(example, example.heard) for example in examples if example.heard])
    for warning in sorted({w for _, results in typed for result in results for w in result.warnings}):
        logger.warning(warning)
    return typed, heard


def summarise(typed: Sequence[Answered], heard: Sequence[Answered]) -> Evaluation:
    return Evaluation(_section(typed), _heard_section(heard) if heard else None)


def _heard_section(heard: Sequence[Answered]) -> Section:
    return _section(heard, word_error_rate((e.text, best.text) for e, _ in heard for best, *_ in e.heard))


def answer_rows(
    parser: Parser, rows: Sequence[tuple[Example, Sequence[Sequence[Hypothesis]]]]
) -> list[Answered]:
    # Values are not scored. Some time is given, or no relative date could be accepted.
    requests = [
        {"hypotheses": one, "profile": e.profile, "now": ANY_TIME} for e, inputs in rows for one in inputs
    ]
    answers = iter(parser.try_many(requests))
    answered = [(example, [next(answers) for _ in inputs]) for example, inputs in rows]
    raise_problems(
        [f"{e.place}: {one}" for e, found in answered for one in found if isinstance(one, MeantError)]
    )
    return [(example, [one for one in found if isinstance(one, Result)]) for example, found in answered]


def _slot_name(name: str, role: str | None, group: str | None) -> str:
    """A slot with the wrong role or group is a wrong slot."""
    return repr((name, role, group))


def expected_meaning(example: Example) -> Meaning:
    """Always from the typed text: slots carried to a transcript would hide what the recogniser lost."""
    return Meaning(
        example.intent, [(_slot_name(*s.label), example.text[s.start : s.end]) for s in example.slots]
    )


def predicted_meaning(result: Result) -> Meaning:
    slots = [(_slot_name(slot.name, slot.role, slot.group), slot.text) for slot in result.slots]
    return Meaning(result.ranking[0].intent if result.ranking else None, slots)


def _section(answered: Sequence[Answered], wer: float | None = None) -> Section:
    scores = score(
        [
            (expected_meaning(e), list(map(predicted_meaning, found)))
            for e, found in answered
            if e.intent is not None
        ]
    )
    answers = [(example.intent, result) for example, found in answered for result in found]
    return Section(
        **vars(scores), **vars(score_decisions(answers)), wer=wer, out_of_scope=_out_of_scope(answers)
    )


def _out_of_scope(answers: Sequence[tuple[str | None, Result]]) -> OutOfScope | None:
    outside = [result for intent, result in answers if intent is None]
    if not outside:
        return None
    inside = [result.confidence for intent, result in answers if intent is not None]
    rejected = percent(sum(result.decision == "reject" for result in outside) / len(outside))
    return OutOfScope(
        len(outside), rejected, auroc(inside, [r.confidence for r in outside]) if inside else None
    )
