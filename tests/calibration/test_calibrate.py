import json
import shutil
from itertools import product

import pytest
from samples import ROOT, example, home, row, write_jsonl

import meant
from meant.errors import BudgetNotMet
from meant.model.manifest import Budget


def padded(marked, count=150):
    """So many different sentences, of which the model was trained on none."""
    return [" ".join((*words, marked)) for words in product(("please", "set", "an", "alarm"), repeat=4)][
        :count
    ]


def fresh(count):
    return [example(marked, "alarm") for marked in padded("wake me at [nine](time)", count)]


@pytest.fixture(scope="module")
def strict(parser, tmp_path_factory):
    return meant.calibrate(parser, fresh(120), tmp_path_factory.mktemp("strict") / "model", max_error=0.05)


def test_a_budget_covers_the_whole_result_and_is_recorded(parser, strict):
    lowest = min(r.overall_confidence for e in fresh(120) if (r := strict.parse(e.text)).decision == "accept")
    manifest = strict.model.manifest
    assert (manifest.overall_from, manifest.budget) == (lowest, Budget(max_error=0.05, overall=True))
    assert strict.parse("lights off").ranking == parser.parse("lights off").ranking


def test_only_a_budget_for_intents_passes_over_wrong_slots(parser, run, tmp_path):
    def data(marked):
        return write_jsonl(tmp_path / "data.jsonl", [row(one, "alarm") for one in padded(marked)])

    command = (
        "calibrate",
        parser.path,
        data("wake me at nine"),
        "--output",
        tmp_path / "m",
        "--max-error",
        0.05,
    )
    assert run(*command)[0] == 1
    assert "covers intents, not slots" in run(*command, "--intents-only")[1]
    assert meant.load(tmp_path / "m").model.manifest.overall_from == 0
    data("wake me at [nine](time)")
    assert "covers intents and slots" in run(*command)[1]


def test_labels_refit_the_confidence(parser, tmp_path):
    mistaken = [example(e.text, "music") for e in fresh(60)]
    assert parser.parse("please wake me at noon").decision == "accept"
    assert (
        meant.calibrate(parser, mistaken, tmp_path / "m").parse("please wake me at noon").decision != "accept"
    )
    assert (
        meant.calibrate(parser, fresh(60), tmp_path / "m").parse("please wake me at noon").decision
        == "accept"
    )


def test_logs_set_the_level(parser, run, tmp_path):
    def level(lines):
        (log := tmp_path / "log.txt").write_text("\n".join(lines))
        code, _, error = run("calibrate", parser.path, "--logs", log, "--output", tmp_path / "m")
        assert code == 0, error
        return meant.load(tmp_path / "m").model.selector.level

    wanted = [f"please {e.text}" for e in home()]
    questions = ("what does _ weigh", "tell me about _", "where can I buy _", "how old is _", "I have lost _")
    things = product(("a", "my", "your", "this"), ("whale", "ox", "piano", "tractor"))
    others = [question.replace("_", " ".join(thing)) for thing, question in product(things, questions)]
    assert level(wanted + others) < 0 < level(wanted)


def test_nothing_drops_a_budget_unless_forced(parser, strict, run, tmp_path):
    model = shutil.copytree(strict.path, tmp_path / "model")
    data = write_jsonl(
        tmp_path / "data.jsonl", [row(one, "alarm") for one in padded("wake me at [nine](time)")]
    )
    for command in (
        ("train", data, "--output", model),
        ("calibrate", parser.path, data, "--output", model),
        ("calibrate", model, "--logs", data, "--output", tmp_path / "other"),
    ):
        code, _, error = run(*command)
        assert (code, "an error budget of 5%" in error) == (2, True)
    assert meant.load(model).model.identity == strict.model.identity
    assert run("calibrate", model, data, "--output", model)[0] == 0
    assert meant.load(model).model.manifest.budget == strict.model.manifest.budget
    assert run("calibrate", parser.path, data, "--output", model, "--force")[0] == 0
    assert meant.load(model).model.manifest.budget is None


@pytest.mark.parametrize(
    ("release", "thresholds", "overall"),
    [
        ("format-1", {"accept_from": 0.93}, False),
        ("format-2", {"accept_from": 0.93}, False),
        ("format-2", {"accept_from": 0.3, "overall_from": 0.86}, True),
    ],
)
def test_an_older_model_keeps_its_budget(tmp_path, release, thresholds, overall):
    model = shutil.copytree(ROOT / "tests" / "released" / release / "model", tmp_path / "model")
    assert meant.load(model).model.manifest.budget is None
    (model / "meant.json").write_text(json.dumps(json.loads((model / "meant.json").read_text()) | thresholds))
    manifest = meant.load(model).model.manifest
    assert manifest.model_dump(include={*thresholds}) == thresholds
    assert manifest.budget == Budget(max_error=None, overall=overall)
    with pytest.raises(meant.MeantError, match="has an error budget"):
        meant.train(home(), model)


def test_the_copy_has_the_lists_that_the_parser_was_given(parser, tmp_path):
    given = parser.with_lists({"city": [{"value": 7, "synonyms": ["oslo"]}]})
    strict = meant.calibrate(given, fresh(120), tmp_path / "strict", max_error=0.05)
    assert strict.parse("book a train to oslo").slots[0].value == 7


def test_recordings_of_one_sentence_count_once(parser, tmp_path):
    examples = [example(e.text, "lights", heard=["lights off"] * 50) for e in fresh(10) * 10]
    with pytest.raises(BudgetNotMet, match=r"at least 45 .* this data has 10"):
        meant.calibrate(parser, examples, tmp_path / "m", max_error=0.05)
    assert not (tmp_path / "m").exists()


def test_training_rows_are_refused(parser, tmp_path, caplog):
    with pytest.raises(meant.MeantError, match="trained on this sentence"):
        meant.calibrate(parser, home(), tmp_path / "m", max_error=0.05)
    meant.calibrate(parser, [*fresh(120), example("Lights off!", "alarm")], tmp_path / "m", max_error=0.05)
    assert "1 sentences from training are left out" in caplog.text
