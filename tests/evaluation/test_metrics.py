import json

import pytest
from samples import SHARED, example, needs_shared_data

import meant
from meant.evaluation.metrics import Meaning, score, word_error_rate


def test_scores_worked_out_by_hand():
    gold = Meaning("alarm", [("time", "half past nine"), ("date", "Monday")])
    near = Meaning("alarm", [("time", "half past five"), ("date", "monday"), ("room", "hall")])
    scores = score([(gold, [near, Meaning("music", gold.slots)])])
    assert (scores.count, scores.intent, scores.overall) == (2, 50, 0)
    assert scores.slot_f1 == pytest.approx(100 * 2 * 3 / 9, abs=0.01)
    # Four pairs and one spare slot, counted twice; one pair is a word of three and two letters of 14 apart.
    assert scores.slu_f1 == pytest.approx(100 * 16 / (16 + 2 + 2 / 3 + 2 * 2 / 14), abs=0.01)
    assert scores.confusions == (("alarm", "music", 1),)


def test_recordings_of_one_sentence_do_not_narrow_the_interval():
    def interval(recordings):
        rows = [(Meaning("a"), [Meaning("a" if i < 80 else "b")] * recordings) for i in range(100)]
        return score(rows).intervals["intent"]

    assert interval(1) == interval(5) == pytest.approx((71.12, 86.66), abs=0.01)


def test_word_error_rate():
    assert word_error_rate([("Wake me, now", "wait me now"), ("stop", "")]) == 50


@needs_shared_data
def test_the_known_answer_on_the_slurp_authors_predictions():
    lines = (SHARED / "slurp" / "hermit-asr-test.jsonl").read_text(encoding="utf-8").splitlines()
    found = (
        Meaning(r["intent"], [(s["name"], s["text"]) for s in r["slots"]]) for r in map(json.loads, lines)
    )
    scores = score(
        [
            (
                Meaning(e.intent, [(s.name, e.text[s.start : s.end]) for s in e.slots]),
                [next(found) for _ in e.heard],
            )
            for e in meant.read_examples(SHARED / "slurp" / "asr-test.jsonl")
        ]
    )
    assert (scores.intent, scores.slot_f1, scores.slu_f1, scores.overall) == (77.44, 64.68, 71.28, 55.18)


def test_a_transcript_is_scored_alone_against_the_typed_slots(parser):
    scores = meant.evaluate(
        parser, [example("play [jazz](genre)", "music", heard=["play rock", "lights off", ""])]
    )
    assert (scores.text.count, scores.text.overall) == (1, 100)
    assert (scores.heard.count, scores.heard.intent, scores.heard.slot_f1) == (3, 33.33, 0)
    assert scores.heard.wer == 83.33


def test_unseen_intents_are_wrong_and_out_of_scope_rows_are_counted_apart(parser, caplog):
    scores = meant.evaluate(parser, [example("lights off", "dark"), example("...", None)]).to_dict()
    assert list(scores) == ["text"]
    assert (scores["text"]["count"], scores["text"]["intent"]) == (1, 0)
    assert scores["text"]["out_of_scope"] == {"count": 1, "rejected": 100, "auroc": 1}
    assert "count as wrong: dark" in caplog.text
