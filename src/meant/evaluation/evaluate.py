"""Running a model over labelled examples, on their typed text and on what was heard."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from meant.data.examples import Dataset, Example
from meant.data.hypotheses import Hypothesis
from meant.errors import MeantError, raise_problems
from meant.evaluation.metrics import Meaning, Scores, percent, score, word_error_rate
from meant.runtime.parser import Parser
from meant.runtime.result import Result

logger = logging.getLogger(__name__)

Answered = tuple[Example, Sequence[Result]]


@dataclass(frozen=True)
class OutOfScope:
    count: int
    rejected: float
    """In per cent."""


@dataclass(frozen=True)
class Section(Scores):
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

    @property
    def sections(self) -> dict[str, Section]:
        return {"text": self.text, **({"heard": self.heard} if self.heard else {})}

    def to_dict(self) -> dict[str, Any]:
        return {name: section.to_dict() for name, section in self.sections.items()}


def evaluate(parser: Parser, examples: Iterable[Example]) -> Evaluation:
    """Score `parser` on the examples' typed text and, where they have it, on what was heard."""
    return summarise(*answer(parser, Dataset(examples)))


def answer(parser: Parser, examples: Sequence[Example]) -> tuple[list[Answered], list[Answered]]:
    """The results for the typed texts, and for the recordings of the examples that have any."""
    if not examples:
        raise MeantError("there are no examples to evaluate on")
    if unseen := sorted({e.intent for e in examples if e.intent is not None} - set(parser.intents)):
        logger.warning(
            f"the model was not trained on these intents, so they count as wrong: {', '.join(unseen)}"
        )
    typed = _answer(parser, [(example, [(Hypothesis(example.text),)]) for example in examples])
    heard = _answer(parser, [(example, example.heard) for example in examples if example.heard])
    for warning in sorted({w for _, results in typed for result in results for w in result.warnings}):
        logger.warning(warning)
    return typed, heard


def summarise(typed: Sequence[Answered], heard: Sequence[Answered]) -> Evaluation:
    wer = word_error_rate((example.text, best.text) for example, _ in heard for best, *_ in example.heard)
    return Evaluation(_section(typed), _section(heard, wer) if heard else None)


def _answer(parser: Parser, rows: Sequence[tuple[Example, Sequence[Sequence[Hypothesis]]]]) -> list[Answered]:
    requests = [{"hypotheses": one, "profile": example.profile} for example, inputs in rows for one in inputs]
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
    rejected = [one.decision == "reject" for e, found in answered if e.intent is None for one in found]
    outside = OutOfScope(len(rejected), percent(sum(rejected) / len(rejected))) if rejected else None
    return Section(**vars(scores), wer=wer, out_of_scope=outside)
