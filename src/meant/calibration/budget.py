"""Setting `accept` so that the error among accepted results stays within a budget."""

import logging
import math
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from meant.data.examples import Dataset, Example
from meant.data.hypotheses import Hypothesis
from meant.errors import BudgetNotMet, MeantError
from meant.evaluation.decisions import is_plain, judge
from meant.evaluation.evaluate import answer_rows
from meant.model import folder
from meant.model.manifest import CONFIRM_FROM
from meant.parse.parser import Parser
from meant.parse.result import DIGITS
from meant.text.words import Forms, word_forms

logger = logging.getLogger(__name__)

RISK = 0.1
"""The chance that the data was lucky, and the promise does not hold."""


def calibrate(
    parser: Parser,
    examples: Iterable[Example],
    output: str | os.PathLike[str],
    *,
    max_error: float,
    overall: bool = False,
) -> Parser:
    """Write a copy of the model that accepts only so much that, with 90% probability, at most the share
    `max_error` of accepted intents is wrong. With `overall`, a wrong or missed slot is an error too.
    """
    if not (isinstance(max_error, float) and 0 < max_error < 1):
        raise MeantError(f"the maximum error is a share between 0 and 1, such as 0.05, not {max_error!r}")
    folder.check_target(Path(output))
    lenient = parser.accepting_from(CONFIRM_FROM, 0.0 if overall else None)
    answers, weights = [], []
    for sentence in _by_sentence(parser, Dataset(examples)):
        judged = [judge(e, result) for e, results in answer_rows(lenient, sentence) for result in results]
        for verdict in filter(lambda verdict: verdict.accepted, judged):
            right = is_plain(verdict.example) and (verdict.wholly_right if overall else verdict.intent)
            confidence = verdict.result.overall_confidence if overall else verdict.result.confidence
            answers.append((confidence or 0.0, right))
            weights.append(1 / len(judged))
    threshold = find_threshold(answers, max_error, weights)
    strict = lenient.accepting_from(CONFIRM_FROM, threshold) if overall else lenient.accepting_from(threshold)
    strict.model.save(Path(output))
    return Parser(output)


def _by_sentence(
    parser: Parser, examples: Dataset
) -> list[list[tuple[Example, Sequence[Sequence[Hypothesis]]]]]:
    """Recordings of one sentence fail together, so together they count as one."""
    by_words: dict[Forms, list[tuple[Example, Sequence[Sequence[Hypothesis]]]]] = {}
    if spoken := next((example for example in examples if not example.text), None):
        raise MeantError(
            f"{spoken.place}: a budget needs each row's `text`, and takes transcripts from `heard`"
        )
    for example in examples:
        inputs = example.heard or [(Hypothesis(example.text),)]
        by_words.setdefault(word_forms(example.text), []).append((example, inputs))
    trained = [rows[0][0] for rows in by_words.values() if parser.was_trained_on(rows[0][0].text)]
    for example in trained:
        del by_words[word_forms(example.text)]
    if len(trained) > len(by_words):
        raise MeantError(
            f"{trained[0].place}: the model was trained on this sentence, and on {len(trained):,} of the "
            f"{len(trained) + len(by_words):,} given; a budget needs sentences that it has not seen"
        )
    if trained:
        logger.warning(f"{len(trained):,} sentences from training are left out, such as {trained[0].place}")
    return list(by_words.values())


def at_most(errors: float, count: int, rate: float) -> float:
    """The binomial chance of so few errors at this error rate. Half an error counts half."""
    k = np.arange(1, min(count, math.ceil(errors)) + 1)
    steps = np.log((count - k + 1) / k) + math.log(rate) - math.log1p(-rate)
    terms = np.exp(count * math.log1p(-rate) + np.cumsum([0.0, *steps]))
    return float(terms @ (errors + 1 - np.arange(len(terms))).clip(max=1))


def sentences_needed(errors: int, max_error: float) -> int:
    """The fewest accepted sentences that prove the budget, with so many errors among them."""
    low = high = errors + 1
    while at_most(errors, high, max_error) > RISK:
        low, high = high, 2 * high
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if at_most(errors, middle, max_error) > RISK else (low, middle)
    return high


def find_threshold(
    answers: Sequence[tuple[float, bool]], max_error: float, weights: Sequence[float] | None = None
) -> float:
    """The lowest confidence to accept, from answers as pairs of confidence and whether they were right.

    An answer's weight is its part of a sentence. Thresholds are tested from the strictest down, in an order
    that the errors have no say in, and the first to fail ends the search. So the many tests share one risk.
    """
    table = np.array(
        [(*answer, w) for answer, w in zip(answers, weights or [1.0] * len(answers), strict=True)]
    )
    confidences, right, parts = table[np.argsort(-table[:, 0])].T if answers else np.zeros((3, 1))
    counts, errors = (parts.cumsum() + 1e-6).astype(int), (parts * (1 - right)).cumsum()
    least, total = sentences_needed(0, max_error), int(counts[-1])
    if total < least:
        raise BudgetNotMet(
            f"a budget of {100 * max_error:g}% needs at least {least:,} different sentences that the model "
            f"could accept, with no error among them, or {sentences_needed(1, max_error):,} with one; "
            f"this data has {total:,}"
        )
    # A first test on few sentences would fail on one unlucky error.
    threshold = None
    for wanted in np.linspace(max(least, total // 3), total, 100).round():
        last = int((confidences >= confidences[counts.searchsorted(wanted)]).sum()) - 1
        if at_most(errors[last], counts[last], max_error) > RISK:
            break
        threshold = round(float(confidences[last]), DIGITS)
    if threshold is None:
        wrong = math.ceil(errors[last] - 1e-6)
        raise BudgetNotMet(
            f"{wrong:,} of the {counts[last]:,} surest sentences are wrong, and with so many errors a "
            f"budget of {100 * max_error:g}% needs {sentences_needed(wrong, max_error):,}; "
            "give more data, allow more error or improve the model"
        )
    return threshold
