import json
import re
from itertools import product

import numpy as np
import pytest
from results import RELEASED_MODEL, comparison_of, labelled, result
from samples import home_rows, write_jsonl

import meant
from meant.evaluation.compare import compare
from meant.evaluation.outcomes import MOVES
from meant.evaluation.paired import p_values


def compared(old, new, recordings=1):
    """A letter for each sentence of the intent `a`: the intent that is found, in capitals if accepted."""

    def found(letter):
        return recordings * [result("", letter.lower(), "accept" if letter.isupper() else "confirm")]

    both = enumerate(zip(old, new, strict=True))
    return comparison_of(*((labelled(f"sentence {i}", "a"), *map(found, two)) for i, two in both)).to_dict()


def test_a_small_steady_loss_is_real_since_the_sentences_are_paired():
    found = compared("a" * 250 + "b" * 250, "a" * 240 + "b" * 260)
    change = found["text"]["metrics"]["intent"]
    assert (change["old"], change["new"], change["change"], found["outcome"]) == (50, 48, -2, "worse")
    assert change["interval"] == pytest.approx([-3.3, -0.8], abs=0.25)
    assert [[*one.values()] for one in found["text"]["worse_intents"]] == [
        ["a", 500, 250, 240, 250, 240, 0, 0]
    ]
    assert compared("a" * 240 + "b" * 260, "a" * 250 + "b" * 250)["outcome"] == "better"


def test_chance_is_no_loss_however_many_recordings_a_sentence_has():
    assert compared("a" * 30 + "b" * 25, "b" * 30 + "a" * 25)["outcome"] == "same"
    assert compared("a" * 50, "b" * 3 + "a" * 47, recordings=10)["outcome"] == "same"


def test_a_loss_on_too_few_sentences_is_unclear():
    assert compared("a" * 50, "b" * 4 + "a" * 46)["outcome"] == "unclear"


def test_losing_the_intent_breaks_a_sentence_whose_slot_was_wrong_already():
    example = labelled("play [jazz](genre)", "music")
    found = comparison_of((example, *([result("play jazz", intent)] for intent in ("music", "alarm"))))
    assert found.sections["text"].moves == ["broken"]


def test_accepting_wrong_answers_is_a_loss_that_no_gain_makes_up_for():
    found = compared("b" * 50, "A" * 40 + "B" * 10)
    assert (found["text"]["metrics"]["intent"]["outcome"], found["outcome"]) == ("better", "worse")


def test_each_answer_that_changed_stands_in_one_list():
    found = compared("AbbBAaAaB", "bABBABaAb")["text"]
    assert {move: [int(pair["text"][-1]) for pair in found[move]] for move in MOVES} == {
        "newly_accepted_wrong": [2, 5],
        "no_longer_accepted": [6],
        "newly_accepted": [7],
        "broken": [0],
        "mended": [1],
        "caught": [8],
        "still_wrong": [],
    }
    assert found["outcomes"]["wrong_accepted"] == {"old": 2, "new": 3}


def test_a_wrong_answer_that_is_now_accepted_is_not_mended():
    example = labelled("play [jazz](genre)", "music")
    found = comparison_of(
        (example, [result("play jazz", "alarm", "confirm")], [result("play jazz", "music")])
    )
    assert found.sections["text"].moves == ["newly_accepted_wrong"]
    assert [finding.moves for finding in found.findings] == [["newly_accepted_wrong"]]


@pytest.mark.parametrize("intent", ["music", None])
def test_whatever_changed_every_finding_has_sentences(intent):
    texts = ["play [jazz](genre)", "play jazz"]
    answers = [[result(*one)] for one in product(texts, ["music", "alarm"], ["accept", "confirm", "reject"])]
    example, outcomes = labelled(texts[0], intent), set()
    for old, new in product(answers, answers):
        comparison = comparison_of(*8 * [(example, old, new)])
        outcomes.add(comparison.outcome)
        for finding in comparison.findings:
            assert [len(comparison.sections["text"].moved(move)) for move in finding.moves] == [8]
    assert outcomes == {"worse", "better", "same"}


def test_a_rejected_answer_is_wholly_right_in_every_count_or_none():
    example = labelled("play", "music")
    found = comparison_of((example, [result("play", "music")], [result("play", "music", "reject")]))
    (intent,) = found.sections["text"].worse_intents()
    assert (found.changes["text"]["wholly_right"].new, intent.new_wholly, intent.new_served) == (100, 1, 0)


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
    assert (status, "On transcripts, the new model is worse in “Served”" in err) == (1, True)
    assert json.loads(out)["findings"][0]["lists"] == ["text.no_longer_accepted"]
    scores = meant.evaluate(meant.load(strict), meant.read_examples(data)).heard
    for name in ("intent", "slu_f1", "wholly_right"):
        assert json.loads(out)["heard"]["metrics"][name]["new"] == getattr(scores, name)


@pytest.fixture
def models(monkeypatch):
    """Two copies of one model, which the command opens as `old` and `new`."""
    models = {name: meant.load(RELEASED_MODEL) for name in ("old", "new")}
    monkeypatch.setattr(meant, "load", lambda path: models[path.name])
    return models


def judged(run, folder, *rows):
    data, report = write_jsonl(folder / "test.jsonl", rows), folder / "report.html"
    status, out, _ = run("compare", "old", "new", data, "--json", "--fail-if-worse", "--report", report)
    found = json.loads(out)
    for text in (found["advice"], *(finding["text"] for finding in found["findings"])):
        assert text in report.read_text(encoding="utf-8")
    return status, found["outcome"], [(one["text"], len(one["rows"])) for one in found["findings"]]


def with_more(monkeypatch, parser, key, name):
    more = {key: (*getattr(parser, key), name)}
    monkeypatch.setattr(parser, "__class__", type("WithMore", (meant.Parser,), more))


ROW = {"text": "could you play some jazz for us", "intent": "music"}


@pytest.mark.parametrize("kind", ["intent", "slot"])
def test_a_lost_intent_or_slot_is_worse_though_no_row_has_it(run, tmp_path, monkeypatch, models, kind):
    with_more(monkeypatch, models["old"], f"{kind}s", "gone")
    status, outcome, findings = judged(run, tmp_path, ROW)
    assert (status, outcome) == (1, "worse")
    assert findings == [(f"The new model lacks 1 {kind} of the old one: gone", 0)]
    models["old"], models["new"] = models["new"], models["old"]
    assert judged(run, tmp_path, ROW) == (0, "same", [])


@pytest.mark.parametrize("age", ["old", "new"])
def test_a_row_that_one_model_was_trained_on_is_unfair(run, tmp_path, monkeypatch, models, age):
    seen = models[age].model
    monkeypatch.setattr(type(seen), "was_trained_on", lambda model, text: model is seen and "jazz" in text)
    status, outcome, [(text, rows)] = judged(run, tmp_path, ROW, {"text": "louder", "intent": "music"})
    assert (status, outcome, f"Only the {age} model" in text, rows) == (1, "unfair", True, 1)


def test_a_label_that_no_model_has_is_part_of_the_advice(run, tmp_path, models):
    status, outcome, findings = judged(run, tmp_path, ROW | {"intent": "musik"})
    assert (status, outcome, findings[0][0].endswith("count as wrong: musik")) == (0, "same", True)


def test_a_row_may_expect_what_one_model_alone_has(monkeypatch, models):
    old, new = models.values()
    with_more(monkeypatch, new, "intents", "added")
    monkeypatch.setattr(new, "try_many", lambda requests: [result("", "music") for _ in requests])
    assert compare(old, new, [labelled("louder", "music", expect={"intent": "added"})]).outcome == "same"
    with pytest.raises(meant.MeantError, match=f"with {re.escape(str(old.path))}: .*'typo'"):
        compare(old, new, [labelled("louder", "music", expect={"intent": "typo"})])
