"""Setting `accept` so that the error among accepted intents stays within a budget."""

import logging
import math
import os
import random
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from meant.data.examples import Dataset, Example
from meant.data.hypotheses import Hypothesis
from meant.data.words import Forms, word_forms
from meant.errors import BudgetNotMet, MeantError
from meant.evaluation.decisions import is_plain, is_right
from meant.evaluation.evaluate import answer_rows
from meant.runtime import folder
from meant.runtime.parser import Parser
from meant.runtime.result import CONFIRM_FROM, DIGITS

logger = logging.getLogger(__name__)

RISK = 0.1
"""The chance that the data was lucky, and the promise does not hold."""


def calibrate(
    parser: Parser, examples: Iterable[Example], output: str | os.PathLike[str], *, max_error: float
) -> Parser:
    """Write a copy of the model that accepts only so much that, with 90% probability, at most the share
    `max_error` of accepted intents is wrong. It promises nothing about slots.
    """
    if not (isinstance(max_error, float) and 0 < max_error < 1):
        raise MeantError(f"the maximum error is a share between 0 and 1, such as 0.05, not {max_error!r}")
    folder.check_target(Path(output))
    sentences = _one_of_each(parser, Dataset(examples))
    answers = [
        (result.confidence, is_right(example.intent, result) and is_plain(example))
        for example, (result,) in answer_rows(parser.accepting_from(CONFIRM_FROM), sentences)
        if result.decision == "accept"
    ]
    threshold = find_threshold(answers, max_error)
    parser.accepting_from(threshold).model.save(Path(output))
    return Parser(output)


def _one_of_each(parser: Parser, examples: Dataset) -> list[tuple[Example, Sequence[Sequence[Hypothesis]]]]:
    """Recordings of one sentence fail together, so each sentence gives one, drawn at random."""
    by_words: dict[Forms, list[tuple[Example, Sequence[Hypothesis]]]] = {}
    if spoken := next((example for example in examples if not example.text), None):
        raise MeantError(
            f"{spoken.place}: a budget needs each row's `text`, and takes transcripts from `heard`"
        )
    for example in examples:
        inputs = example.heard or [(Hypothesis(example.text),)]
        by_words.setdefault(word_forms(example.text), []).extend((example, one) for one in inputs)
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
    rng = random.Random(0)
    return [(example, [one]) for example, one in map(rng.choice, by_words.values())]


def at_most(errors: int, count: int, rate: float) -> float:
    """The binomial chance of so few errors, if the error rate were `rate`."""
    k = np.arange(1, errors + 1)
    steps = np.log((count - k + 1) / k) + math.log(rate) - math.log1p(-rate)
    return float(np.exp(count * math.log1p(-rate) + np.cumsum([0.0, *steps])).sum())


def sentences_needed(errors: int, max_error: float) -> int:
    """The fewest accepted sentences that prove the budget, with so many errors among them."""
    low = high = errors + 1
    while at_most(errors, high, max_error) > RISK:
        low, high = high, 2 * high
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if at_most(errors, middle, max_error) > RISK else (low, middle)
    return high


def find_threshold(answers: Sequence[tuple[float, bool]], max_error: float) -> float:
    """The lowest confidence to accept, from answers as pairs of confidence and whether they were right.

    Thresholds are tested from the strictest down, in an order that the errors have no say in, and the first
    to fail ends the search. So the many tests share one risk.
    """
    least = sentences_needed(0, max_error)
    if len(answers) < least:
        raise BudgetNotMet(
            f"a budget of {100 * max_error:g}% needs at least {least:,} different sentences that the model "
            f"could accept, with no error among them, or {sentences_needed(1, max_error):,} with one; "
            f"this data has {len(answers):,}"
        )
    ordered = sorted(answers, key=lambda answer: -answer[0])
    confidences = np.array([confidence for confidence, _ in ordered])
    errors = np.cumsum([not right for _, right in ordered])
    # A first test on few sentences would fail on one unlucky error.
    first = max(least, len(ordered) // 3)
    threshold = None
    for wanted in np.linspace(first, len(ordered), 25).round().astype(int):
        count = int((confidences >= confidences[wanted - 1]).sum())
        wrong = int(errors[count - 1])
        if at_most(wrong, count, max_error) > RISK:
            break
        threshold = round(float(confidences[count - 1]), DIGITS)
    if threshold is None:
        raise BudgetNotMet(
            f"{wrong:,} of the {count:,} surest sentences are wrong, and with so many errors a budget of "
            f"{100 * max_error:g}% needs {sentences_needed(wrong, max_error):,}; "
            "give more data, allow more error or improve the model"
        )
    return threshold
