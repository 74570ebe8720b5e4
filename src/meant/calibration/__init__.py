"""Setting a model's confidence and threshold to its own traffic, with no torch."""

import logging
import os
import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from meant.calibration.budget import find_threshold, sentences_needed
from meant.calibration.fit import Case, at_level, fit_selector, level_of
from meant.data.examples import Dataset, Example
from meant.errors import MeantError
from meant.evaluation.decisions import Verdict, is_plain, judge
from meant.evaluation.requests import requests_for
from meant.formats.logs import LoggedRequest, read_logs
from meant.model.manifest import CONFIRM_FROM, Budget
from meant.model.store import Model, check_output
from meant.parse.parser import Parser
from meant.text.words import Forms, word_forms
from meant.traffic.candidates import parse_logged

logger = logging.getLogger(__name__)

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
Sentence = Sequence[Example]
"""Rows with the same words. Their recordings fail together, so together they count as one."""

_MOST_TO_REFIT = 300


def calibrate(
    parser: Parser,
    examples: Iterable[Example] | None,
    output: str | os.PathLike[str],
    *,
    max_error: float | None = None,
    overall: bool | None = None,
    logs: Paths | None = None,
    force: bool = False,
) -> Parser:
    """Copy the model, with its confidence fitted to labelled `examples`, or to unlabelled `logs`.

    With `max_error` it accepts only so much that, with 90% probability, at most that share of accepted
    results is wrong. With `overall=False` only a wrong intent counts. A budget that the model has is set
    anew. `force` allows a model with no budget to replace one that has one.
    """
    if (examples is None) == (logs is None):
        raise MeantError("calibrating takes either labelled examples or logs")
    budget = _budget(parser, max_error, overall)
    if budget and examples is None:
        raise MeantError(f"{budget} rests on labels, so it takes labelled examples and not logs")
    check_output(Path(output), budget, force or max_error is not None)
    if examples is None:
        level = traffic_level(parser, read_logs(*as_paths(logs)))
        model = replace(parser.model, selector=at_level(parser.model.selector, level))
    else:
        sentences = _unseen_sentences(parser.model, Dataset(examples).for_split("dev"))
        model = _within(budget, parser, sentences) if budget else _refitted(parser, sentences)
    model.save(Path(output))
    return Parser(output)


def as_paths(logs: Paths | None) -> list[str | os.PathLike[str]]:
    return [logs] if isinstance(logs, str | os.PathLike) else list(logs or ())


def traffic_level(parser: Parser, requests: Sequence[LoggedRequest]) -> float:
    """A request that came many times, as a health check does, counts for a few."""
    parsed = [
        (request, result.evidence) for request, result in parse_logged(parser, requests) if result.evidence
    ]
    if not parsed:
        logger.warning(
            "the logs hold no request that is new to the model, so they say nothing of its confidence"
        )
    counts = [request.count**0.5 for request, _ in parsed]
    return level_of(parser.model.selector, [evidence for _, evidence in parsed], counts)


def _budget(parser: Parser, max_error: float | None, overall: bool | None) -> Budget | None:
    own = parser.model.manifest.budget
    if max_error is None and own is None:
        if overall is not None:
            raise MeantError("what a budget covers is given, but no budget; give the maximum error too")
        return None
    if max_error is None and own:
        if own.max_error is None:
            raise MeantError(f"{parser.path}: has {own}, but no record of its size; give the maximum error")
        return Budget(max_error=own.max_error, overall=own.overall if overall is None else overall)
    if not (isinstance(max_error, float) and 0 < max_error < 1):
        raise MeantError(f"the maximum error is a share between 0 and 1, such as 0.05, not {max_error!r}")
    return Budget(max_error=max_error, overall=overall is not False)


def _refitted(parser: Parser, sentences: Sequence[Sentence]) -> Model:
    cases = [
        Case(evidence, verdict.example.intent in parser.intents, verdict.intent, verdict.wholly_right, weight)
        for verdict, weight in _judged(parser, sentences)
        if (evidence := verdict.result.evidence) and is_plain(verdict.example) and not verdict.result.commands
    ]
    return replace(parser.model, selector=fit_selector(parser.model.selector, cases))


def _within(budget: Budget, parser: Parser, sentences: Sequence[Sentence]) -> Model:
    """Sentences that refit the confidence would flatter it, so they have no part in the bound."""
    assert budget.max_error
    spare = max(
        0,
        min(_MOST_TO_REFIT, len(sentences) // 5, len(sentences) - 10 * sentences_needed(0, budget.max_error)),
    )
    shuffled = random.Random(0).sample(sentences, len(sentences))
    lenient = parser.accepting_from(CONFIRM_FROM, 0.0)
    if spare:
        lenient.model = _refitted(lenient, shuffled[:spare])
    answers, weights = [], []
    for verdict, weight in _judged(lenient, shuffled[spare:]):
        if verdict.accepted:
            result, is_right = verdict.result, verdict.wholly_right if budget.overall else verdict.intent
            confidence = result.overall_confidence if budget.overall else result.confidence
            answers.append((confidence or 0.0, is_right and is_plain(verdict.example)))
            weights.append(weight)
    threshold = find_threshold(answers, budget.max_error, weights)
    model = lenient.accepting_from(max(threshold, CONFIRM_FROM), threshold if budget.overall else 0.0).model
    return replace(model, manifest=model.manifest.model_copy(update={"budget": budget}))


def _judged(parser: Parser, sentences: Sequence[Sentence]) -> list[tuple[Verdict, float]]:
    """Each answer, with its part of its sentence."""
    each = [requests_for(parser, sentence) for sentence in sentences]
    asked = [(example, request, 1 / len(own)) for own in each for example, request in own]
    judged = []
    for (example, _, weight), result in zip(asked, parser.try_many(one[1] for one in asked), strict=True):
        if isinstance(result, MeantError):
            raise MeantError(f"{example.place}: {result}")
        judged.append((judge(example, result), weight))
    return judged


def _unseen_sentences(model: Model, examples: Dataset) -> list[Sentence]:
    if spoken := next((example for example in examples if not example.text), None):
        raise MeantError(
            f"{spoken.place}: calibrating needs each row's `text`, and takes transcripts from `heard`"
        )
    by_words: dict[Forms, list[Example]] = {}
    for example in examples:
        by_words.setdefault(word_forms(example.text), []).append(example)
    trained = [by_words.pop(forms)[0] for forms in list(by_words) if forms in model.sentences]
    if len(trained) > len(by_words):
        raise MeantError(
            f"{trained[0].place}: the model was trained on this sentence, and on {len(trained):,} of the "
            f"{len(trained) + len(by_words):,} given; calibrating needs sentences that it has not seen"
        )
    if trained:
        logger.warning(f"{len(trained):,} sentences from training are left out, such as {trained[0].place}")
    return list(by_words.values())
