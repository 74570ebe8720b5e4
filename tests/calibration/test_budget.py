import math
import random

import pytest
from samples import example, home, row, write_jsonl

import meant
from meant.calibration.budget import at_most, find_threshold, sentences_needed
from meant.errors import BudgetNotMet
from meant.evaluation.decisions import auroc, score_decisions
from meant.parse.result import RankedIntent


def test_the_binomial_tail():
    exact = sum(math.comb(200, k) * 0.05**k * 0.95 ** (200 - k) for k in range(7))
    assert at_most(6, 200, 0.05) == pytest.approx(exact)
    assert [sentences_needed(errors, 0.05) for errors in (0, 1)] == [45, 77]
    assert at_most(20_000, 100_000, 0.3) < 1e-9 < 0.999 < at_most(31_000, 100_000, 0.3)


def test_the_budget_holds_nine_times_in_ten():
    """Confidence is uniform on 0.5 to 1 and true, so the error from a threshold t up is (1 - t) / 2."""
    rng, errors = random.Random(0), []
    for _ in range(200):
        confidences = [rng.uniform(0.5, 1) for _ in range(1500)]
        errors.append((1 - find_threshold([(c, rng.random() < c) for c in confidences], 0.15)) / 2)
    assert sum(error > 0.15 for error in errors) <= 20
    assert sum(errors) / len(errors) > 0.12


def test_it_holds_with_several_recordings_and_a_few_rows_move_it_little():
    """Half of a sentence's errors are its own, and befall all four of its recordings."""

    def recordings(rng):
        confidence = rng.uniform(0.5, 1)
        shared = rng.random() if rng.random() < 0.5 else None
        return [(confidence, (shared or rng.random()) < confidence) for _ in range(4)]

    def threshold(sentences):
        answers = [answer for sentence in sentences for answer in sentence]
        return find_threshold(answers, 0.15, [0.25] * len(answers))

    samples = [[recordings(rng) for _ in range(1000)] for rng in map(random.Random, range(60))]
    found = list(map(threshold, samples))
    assert sum((1 - one) / 2 > 0.15 for one in found) <= 6
    moves = [2 * abs(threshold(sample[5:]) - one) for sample, one in zip(samples, found, strict=True)]
    assert sum(moves) / len(moves) < 0.01


def test_too_many_errors_promise_nothing():
    with pytest.raises(BudgetNotMet, match="20 of the 100 surest"):
        find_threshold([(0.9, i % 5 > 0) for i in range(100)], 0.05)


def fresh(count):
    return [example(f"play some [jazz](genre) in the [hall](room) {i}", "music") for i in range(count)]


def test_calibrating_writes_a_copy_with_a_new_threshold(parser, tmp_path):
    examples = fresh(120)
    strict = meant.calibrate(parser, examples, tmp_path / "strict", max_error=0.05)
    lowest = min(r.confidence for e in examples if (r := strict.parse(e.text)).decision == "accept")
    assert strict.manifest.accept_from == lowest != meant.load(parser.path).manifest.accept_from
    assert strict.parse("lights off").ranking == parser.parse("lights off").ranking


def test_an_overall_budget_counts_wrong_slots(parser, run, tmp_path):
    def data(marked):
        return write_jsonl(tmp_path / "data.jsonl", [row(f"{i} {marked}", "alarm") for i in range(150)])

    command = "calibrate", parser.path, data("wake me at nine"), "--output", tmp_path / "strict"
    assert (run(*command)[0], run(*command, "--overall")[0]) == (0, 1)
    data("wake me at [nine](time)")
    assert "covers intents and slots" in run(*command, "--overall")[1]
    assert meant.load(tmp_path / "strict").manifest.overall_from > 0


def test_the_copy_has_the_lists_that_the_parser_was_given(parser, tmp_path):
    given = parser.with_lists({"city": [{"value": 7, "synonyms": ["oslo"]}]})
    strict = meant.calibrate(given, fresh(120), tmp_path / "strict", max_error=0.05)
    assert strict.parse("book a train to oslo").slots[0].value == 7


def test_recordings_of_one_sentence_count_once(parser, tmp_path):
    examples = [example(e.text, "music", heard=["play jazz"] * 50) for e in fresh(10) * 10]
    with pytest.raises(BudgetNotMet, match=r"at least 45 .* this data has 10"):
        meant.calibrate(parser, examples, tmp_path / "m", max_error=0.05)
    assert not (tmp_path / "m").exists()


def test_training_rows_are_refused(parser, tmp_path, caplog):
    with pytest.raises(meant.MeantError, match="trained on this sentence"):
        meant.calibrate(parser, home(), tmp_path / "m", max_error=0.05)
    meant.calibrate(parser, [*fresh(120), example("Lights off!", "alarm")], tmp_path / "m", max_error=0.05)
    assert "1 sentences from training are left out" in caplog.text


def test_decision_scores():
    def answer(intent, confidence, decision):
        return intent, meant.Result("", None, confidence, decision, ranking=(RankedIntent("a", confidence),))

    answers = [
        answer("a", 0.9, "accept"),
        answer(None, 0.9, "accept"),
        answer("a", 0.5, "confirm"),
        answer("b", 0.1, "reject"),
    ]
    assert list(vars(score_decisions(answers)).values()) == [50, 25, 25, 50, 0.35]
    assert auroc([0.9, 0.5], [0.5, 0.1]) == 0.875
