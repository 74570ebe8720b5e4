import json

import numpy as np
import pytest
from results import RELEASED_MODEL, labelled, result
from samples import home_rows, write_jsonl

import meant
from meant.evaluation.compare import compare_answers
from meant.evaluation.evaluate import summarise
from meant.evaluation.paired import p_values


def compared(old, new, recordings=1):
    """A letter for each sentence of the intent `a`: the intent that is found, in capitals if accepted."""
    examples = [labelled(f"sentence {i}", "a") for i in range(len(old))]

    def evaluation(letters):
        found = (
            result("", letter.lower(), "accept" if letter.isupper() else "confirm") for letter in letters
        )
        return summarise([(e, recordings * [one]) for e, one in zip(examples, found, strict=True)], [])

    return compare_answers(evaluation(old), evaluation(new)).to_dict()


def test_a_small_steady_loss_is_real_since_the_sentences_are_paired():
    found = compared("a" * 250 + "b" * 250, "a" * 240 + "b" * 260)
    change = found["text"]["metrics"]["intent"]
    assert (change["old"], change["new"], change["change"], found["outcome"]) == (50, 48, -2, "worse")
    assert change["interval"] == pytest.approx([-3.3, -0.8], abs=0.25)
    assert [list(one.values()) for one in found["text"]["worse_intents"]] == [["a", 500, 250, 240, 250, 240]]
    assert compared("a" * 240 + "b" * 260, "a" * 250 + "b" * 250)["outcome"] == "better"


def test_chance_is_no_loss_however_many_recordings_a_sentence_has():
    assert compared("a" * 30 + "b" * 25, "b" * 30 + "a" * 25)["outcome"] == "same"
    assert compared("a" * 50, "b" * 3 + "a" * 47, recordings=10)["outcome"] == "same"


def test_a_loss_on_too_few_sentences_is_unclear():
    assert compared("a" * 50, "b" * 4 + "a" * 46)["outcome"] == "unclear"


def test_losing_the_intent_breaks_a_sentence_whose_slot_was_wrong_already():
    example = labelled("play [jazz](genre)", "music")
    old, new = (summarise([(example, [result("play jazz", intent)])], []) for intent in ("music", "alarm"))
    changes = compare_answers(old, new).sections["text"]
    assert (len(changes.broken), changes.worse_intents) == (1, [("music", 1, 1, 0, 0, 0)])


def test_accepting_wrong_answers_is_a_loss_that_no_gain_makes_up_for():
    found = compared("b" * 50, "A" * 40 + "B" * 10)
    assert (found["text"]["metrics"]["intent"]["outcome"], found["outcome"]) == ("better", "worse")


def test_the_sentences_that_changed():
    found = compared("AbbBAa", "bABBAB")["text"]
    numbers = {
        k: [int(p["text"][-1]) for p in found[k]] for k in ("broken", "mended", "newly_accepted_wrong")
    }
    assert numbers == {"broken": [0, 5], "mended": [1], "newly_accepted_wrong": [2, 5]}


def test_many_scores_raise_no_more_false_alarms_than_one():
    rng = np.random.default_rng(0)
    trials = np.stack([rng.random((100, 2, 60, 10)) < 0.7, np.ones((100, 2, 60, 10))], axis=-1)
    assert sum(p_values(old, new).min() <= 0.05 for old, new in trials) <= 10


def test_the_command(run, tmp_path):
    data, strict = write_jsonl(tmp_path / "test.jsonl", home_rows(each=8, heard=True)), tmp_path / "strict"
    meant.load(RELEASED_MODEL).accepting_from(1.0).model.save(strict)
    status, out, _ = run("compare", RELEASED_MODEL, RELEASED_MODEL, data, "--fail-if-worse")
    assert (status, "do not differ beyond chance" in out) == (0, True)
    status, out, _ = run("compare", RELEASED_MODEL, strict, data, "--report", tmp_path / "report.html")
    assert (status, "Do not ship" in out) == (0, True)
    assert "Do not ship" in (tmp_path / "report.html").read_text(encoding="utf-8")
    status, out, err = run("compare", RELEASED_MODEL, strict, data, "--json", "--fail-if-worse")
    assert (status, "heard.accepted_right" in err) == (1, True)
    scores = meant.evaluate(meant.load(strict), meant.read_examples(data)).heard
    for name in ("intent", "slu_f1", "wholly_right"):
        assert json.loads(out)["heard"]["metrics"][name]["new"] == getattr(scores, name)
