"""Running a model over labelled examples, on their typed text and on what was heard."""

import logging
import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from meant.audio import Recogniser
from meant.data.examples import Dataset, Example
from meant.data.hypotheses import Hypothesis
from meant.errors import MeantError, raise_problems
from meant.evaluation.calls import Calls
from meant.evaluation.caveats import Caveat, learnt_rows, unknown_labels, unscored_dates
from meant.evaluation.decisions import Decisions, auroc, is_plain, judge, score_decisions
from meant.evaluation.meanings import expected_meaning, predicted_meaning
from meant.evaluation.metrics import Scores, percent, score, word_error_rate
from meant.evaluation.requests import request_for
from meant.evaluation.whole import Kind, Plain, score_whole
from meant.parse.parser import Parser
from meant.parse.result import Result
from meant.sound.mishearing import MAX_MISHEAR_RATE
from meant.text.fields import MAX_CHARACTERS

logger = logging.getLogger(__name__)

_DRAWS = 3
_MAX_WARNINGS = 5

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

    answers: int
    """`count`, and those to out-of-scope rows."""
    reasons: dict[str, int]
    """How many answers have each reason, the commonest first."""
    reasons_when_right: dict[str, int]
    """The same among the answers that should have been accepted."""
    served: float | None = None
    """Of the in-scope answers, those that are accepted and wholly right."""
    wer: float | None = None
    out_of_scope: OutOfScope | None = None
    labelled_right: float | None = None
    """For audio: how often the intent and every labelled slot are right, whatever else was found."""
    extra_slots: int | None = None
    """For audio: how many slots were found beyond those labelled."""
    wholly_right: float | None = None
    """How often the intents, the negation, the excluded slots and every slot's value or words are right."""
    value_accuracy: float | None = None
    """Of the values that the examples give, how many were found."""
    value_count: int | None = None
    unscored_values: int | None = None
    """How many dates cannot be scored, since their rows have no `now`."""
    accepted_overall_error: float | None = None
    """The share of the accepted that are wrong in any part."""
    overall_calibration_error: float | None = None
    """That of `overall_confidence`, where results have it."""
    negated: Kind | None = None
    excluded: Kind | None = None
    commands: Kind | None = None
    plain: Plain | None = None

    def to_dict(self) -> dict[str, Any]:
        content = {key: value for key, value in asdict(self).items() if value is not None}
        content |= {key: getattr(self, key) for key in ("accepted_error", "accepted_overall_error")}
        content["intervals"] = {name: list(interval) for name, interval in self.intervals.items()}
        content["confusions"] = [
            {"expected": expected, "predicted": predicted, "count": times}
            for expected, predicted, times in self.confusions
        ]
        return content


@dataclass(frozen=True)
class Evaluation:
    text: Section | None
    heard: Section | None
    misheard: Section | None = None
    """Typed text with simulated mishearing."""
    audio: Section | None = None
    dialogue: Calls | None = None
    """Whole calls, with a simulated caller."""
    answers: Mapping[str, Sequence[Answered]] = field(default_factory=dict, repr=False, compare=False)
    """What each section was scored on."""
    caveats: Sequence[Caveat] = field(default=(), repr=False, compare=False)

    @property
    def sections(self) -> dict[str, Section]:
        return {name: section for name, section in vars(self).items() if isinstance(section, Section)}

    def to_dict(self) -> dict[str, Any]:
        calls = {"dialogue": self.dialogue.to_dict()} if self.dialogue else {}
        return {name: section.to_dict() for name, section in self.sections.items()} | calls


def evaluate(
    parser: Parser,
    examples: Iterable[Example],
    *,
    mishear: float | None = None,
    recogniser: Recogniser | None = None,
) -> Evaluation:
    """Score `parser` on the examples' typed text and, where they have it, on what was heard and on audio.

    With `mishear`, the typed text is also scored with about that share of its words garbled.
    """
    if mishear is not None and not 0 <= mishear <= MAX_MISHEAR_RATE:
        raise MeantError(
            f"mishear is a share of words from 0 to {MAX_MISHEAR_RATE}, such as 0.2, not {mishear!r}"
        )
    examples = Dataset(examples).for_split("test")
    typed, heard = answer(parser, examples)
    misheard = [] if mishear is None else _misheard(parser, [example for example, _ in typed], mishear)
    spoken = [example for example in examples if example.audio]
    evaluation = summarise(typed, heard, misheard, listen(parser, spoken, recogniser or Recogniser()))
    caveats = [*unknown_labels(parser, examples), *learnt_rows([parser], examples), *unscored_dates(examples)]
    for caveat in caveats:
        logger.warning(caveat)
    return replace(evaluation, caveats=caveats)


def _misheard(parser: Parser, examples: Sequence[Example], rate: float) -> list[Answered]:
    mishearer, rng = parser.model.mishearer(), random.Random(0)

    def garbled(text: str) -> tuple[Hypothesis]:
        return (Hypothesis(mishearer.text(text, rate, rng)[:MAX_CHARACTERS]),)

    rows = [replace(e, heard=tuple(garbled(e.text) for _ in range(_DRAWS))) for e in examples]
    return answer_rows(parser, [(example, example.heard) for example in rows])


def listen(parser: Parser, examples: Sequence[Example], recogniser: Recogniser) -> list[Answered]:
    """Every file is checked before the first is transcribed."""
    if not examples:
        return []
    recogniser.load()
    from meant.audio.samples import read_samples

    problems = []
    for example in examples:
        try:
            read_samples(example.audio or "")
        except MeantError as error:
            problems.append(f"{example.place}: {error}")
    raise_problems(problems)
    return answer_rows(parser, [(e, [recogniser.hypotheses(parser, e.audio or "")]) for e in examples])


def answer(parser: Parser, examples: Sequence[Example]) -> tuple[list[Answered], list[Answered]]:
    """The results for the typed texts, and for the recordings of the examples that have any."""
    if not examples:
        raise MeantError("there are no examples to evaluate on")
    typed = answer_rows(
        parser, [(example, [(Hypothesis(example.text),)]) for example in examples if example.text]
    )
    heard = answer_rows(parser, [(example, example.heard) for example in examples if example.heard])
    # Those that only say why a result is not accepted are counted with the reasons.
    results = [result for _, found in typed for result in found]
    warnings = Counter(w for r in results for w in {*r.warnings} - {reason.warning for reason in r.reasons})
    for warning, count in warnings.most_common(_MAX_WARNINGS):
        logger.warning(f"in {count:,} of the results: {warning}")
    if len(warnings) > _MAX_WARNINGS:
        logger.warning(f"the results hold {len(warnings) - _MAX_WARNINGS:,} more warnings")
    return typed, heard


def summarise(
    typed: Sequence[Answered],
    heard: Sequence[Answered],
    misheard: Sequence[Answered] = (),
    audio: Sequence[Answered] = (),
) -> Evaluation:
    answers = {"text": typed, "heard": heard, "misheard": misheard, "audio": audio}
    sections: dict[str, Any] = {
        name: _section(name, found) if found else None for name, found in answers.items()
    }
    return Evaluation(**sections, answers={name: found for name, found in answers.items() if found})


def answer_rows(
    parser: Parser, rows: Sequence[tuple[Example, Sequence[Sequence[Hypothesis]]]]
) -> list[Answered]:
    requests = [request_for(parser, example, one) for example, inputs in rows for one in inputs]
    answers = iter(parser.try_many(requests))
    answered = [(example, [next(answers) for _ in inputs]) for example, inputs in rows]
    raise_problems(
        [f"{e.place}: {one}" for e, found in answered for one in found if isinstance(one, MeantError)]
    )
    return [(example, [one for one in found if isinstance(one, Result)]) for example, found in answered]


def _section(name: str, answered: Sequence[Answered]) -> Section:
    by_value = name == "audio"
    meanings = [
        (expected_meaning(e, by_value), [predicted_meaning(result, e, by_value) for result in found])
        for e, found in answered
        if e.intent is not None
    ]
    answers = [(example.intent, result) for example, found in answered for result in found]
    more: dict[str, Any] = {"out_of_scope": _out_of_scope(answers)}
    if name != "text" and (pairs := [(e.text, r.text) for e, found in answered if e.text for r in found]):
        more["wer"] = word_error_rate(pairs)
    if by_value and meanings:
        right = sum(g.intent == f.intent and Counter(g.slots) <= Counter(f.slots) for g, (f,) in meanings)
        more["labelled_right"] = percent(right / len(meanings))
        names = ([Counter(slot for slot, _ in m.slots) for m in (f, g)] for g, (f,) in meanings)
        more["extra_slots"] = sum((found - gold).total() for found, gold in names)
    whole, intervals = score_whole([[judge(e, result) for result in found] for e, found in answered])
    scores = score(meanings)
    decisions = score_decisions(answers, [is_plain(e) for e, found in answered for _ in found])
    more["intervals"] = scores.intervals | intervals
    return Section(**vars(scores) | vars(decisions) | whole | more)


def _out_of_scope(answers: Sequence[tuple[str | None, Result]]) -> OutOfScope | None:
    outside = [result for intent, result in answers if intent is None]
    if not outside:
        return None
    inside = [result.confidence for intent, result in answers if intent is not None]
    rejected = percent(sum(result.decision == "reject" for result in outside) / len(outside))
    return OutOfScope(
        len(outside), rejected, auroc(inside, [r.confidence for r in outside]) if inside else None
    )
