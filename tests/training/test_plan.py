"""What is settled before training, and what each stage may see."""

import random
import subprocess
import sys
from collections import Counter

import pytest
from samples import example, home, home_rows, plan, row, write_jsonl

import meant
from meant.config import MULTILINGUAL_ENCODER
from meant.training import pipeline
from meant.training.augment.corpus import Corpus
from meant.training.encoders import load_backbone
from meant.training.finetuning import FineTuning
from meant.training.plan import make_plan
from meant.training.schedule import defaults_for
from meant.training.usage import find_usage


def test_another_preset_is_that_preset_with_what_was_set():
    assert meant.Config().replace(preset="tiny") == meant.Config(preset="tiny")
    assert meant.Config(preset="c2a", seed=3).replace(preset="jpis") == meant.Config(preset="jpis", seed=3)


def test_the_datas_language_counts_unless_the_config_sets_one():
    german = meant.Dataset(home(each=2), language="de")
    assert [plan(german[1:], **given).config.language for given in ({}, {"language": "en"})] == ["de", "en"]


def test_held_out_sentences_spare_thin_intents():
    made = plan([*home(), *(example(f"hello {i}", "thin") for i in range(3))])
    held = Counter(row.intent for row in made.rows if row.typed.forms in made.held_out)
    assert 10 < held.total() <= 0.15 * len(made.rows)
    assert held[made.labels.intent_numbers["thin"]] == 0


@pytest.fixture
def stages(monkeypatch):
    """The words that any network has been shown, before calibration and after it."""
    shown, loss, calibrate = [set()], FineTuning.loss, pipeline.fit_on_unseen

    def watched(self, groups, progress):
        shown[-1].update(form for group in groups for form in group.sentences[0].forms)
        return loss(self, groups, progress)

    monkeypatch.setattr(FineTuning, "loss", watched)
    monkeypatch.setattr(pipeline, "fit_on_unseen", lambda *given: shown.append(set()) or calibrate(*given))
    return shown


@pytest.mark.parametrize(
    "settings",
    [
        {"swap_values": 1.0},
        {"preset": "tiny", "student_epochs": 3},
        {"keep": "loss", "patience": 1, "epochs": 20},
    ],
    ids=["swapped values", "a teacher", "early stopping"],
)
def test_held_out_rows_are_unseen_until_calibration_and_then_trained_on(train, stages, settings):
    names = [f"zq{a}{b}" for a in "abcde" for b in "abcdefgh"]
    examples = [example(f"{'ab'[i % 2]} [{name}](name)", "ab"[i % 2]) for i, name in enumerate(names)]
    held = {forms[1] for forms in plan(examples).held_out}
    contrary = [example("a zz", "b"), example("b zz", "a")]
    train(examples, dev=contrary, **{"epochs": 6, **settings})
    before, after = stages
    assert len(held) == 6
    assert not held & before
    assert held <= after


@pytest.mark.parametrize(
    "bad",
    [
        row("a [!](mark)", "music"),
        row("[ab](x)[cd](y)", "music"),
        row("a " * 600, "music"),
        row("play", "music", profile={"transport": [1, 2]}),
    ],
    ids=["no word", "one word", "too long", "another kind of field"],
)
def test_check_fails_what_train_refuses(run, tmp_path, bad):
    data = write_jsonl(tmp_path / "data.jsonl", [bad, *home_rows(each=2)])
    status, printed, _ = run("check", data, "--set", "encoder=bilstm")
    refusal, _, cause = run("train", data, "--output", tmp_path / "model", "--encoder", "bilstm")
    assert (status, refusal) == (1, 2)
    assert f"{data}:1: " in cause
    assert cause.partition("error: ")[2] in printed


def test_bad_settings_are_refused_before_torch_loads(tmp_path):
    program = """
import sys, meant
try:
    meant.train([meant.Example("hi", "hi")], sys.argv[1], meant.Config(slots={"colour": {"open": True}}))
except meant.MeantError as error:
    print(error, "torch" in sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", program, tmp_path / "model"], text=True)
    assert printed == "slots: no example has a slot 'colour'; the slots are none False\n"


def test_examples_that_their_type_cannot_read_are_named(caplog):
    plan([example("wait [ages](time)", "wait", file="f", line=7)], slots={"time": {"type": "duration"}})
    assert "f:7: 'ages' is not read as a duration" in caplog.text


def test_a_dataset_keeps_its_lists_and_types():
    first = meant.Dataset(home(each=1), {"room": ["hall"]}, {"time": "datetime"})
    both = first[:2] + meant.Dataset([], {"room": ["attic"]})
    assert ([entry.value for entry in both.lists["room"]], both.slot_types) == (
        ["hall", "attic"],
        first.slot_types,
    )


def _plan(*marked, **slots):
    examples = [example(text, "go") for text in marked]
    return make_plan(examples, [], meant.Config(slots={name: {"type": kind} for name, kind in slots.items()}))


def test_the_examples_show_how_their_slots_are_used():
    plan = _plan(
        "no later than [five](limit) for [2](count) crates",
        "[after six](window) in [Oslo](city) and [Lima](city)",
        "for [Ann](first) [Lee](last)",
        **{"limit": "time", "window": "time", "count": "number", "first": "name", "last": "name"},
    )
    uses = find_usage(plan).slots
    assert (uses["limit"].end, uses["limit"].leads, uses["window"].end) == ("to", ("no later than",), None)
    assert [name for name, use in uses.items() if use.ranges] == ["window"]
    assert [name for name, use in uses.items() if use.repeats] == ["city"]
    assert [name for name, use in uses.items() if use.is_part] == ["first", "last"]
    assert uses["count"].units == ("crat",)


def test_a_type_gives_its_slot_values_that_no_example_has():
    plan, rng = _plan("for [2 crates](count) at [six](hour)", count="number", hour="time"), random.Random(0)
    corpus = Corpus.of(plan, plan.rows, {})
    counts, hours = ({corpus.draw_value(0, tag, rng) for _ in range(1000)} for tag in (0, 1))
    assert {("six", "crates"), ("7", "crates")} <= counts
    assert all(said[-1] == "crates" for said in counts)
    assert {("2",), ("two",)} <= hours


@pytest.mark.long
def test_a_typed_slot_with_no_example_can_be_asked_for(train):
    parser = train(home(), slots={"address": {"type": "email"}}, epochs=2)
    said, intent = "it's j smyth at example dot com", parser.intents[0]
    asked = parser.parse(said, expect={"intent": intent, "slots": ["address"]})
    assert (asked.intent, [slot.value for slot in asked.slots]) == (intent, ["jsmyth@example.com"])
    assert "address" not in {slot.name for slot in parser.parse(said).slots}


@pytest.mark.parametrize(
    ("settings", "frozen"), [({}, 3), ({"preset": "c2a"}, 0), ({"freeze_embeddings": False}, 0)]
)
def test_the_lower_layers_learn_only_where_they_are_meant_to(settings, frozen):
    config = make_plan(home(each=80), [], meant.Config(**settings)).config
    model = load_backbone(config, ()).encoder.model
    learns = [any(p.requires_grad for p in layer.parameters()) for layer in model.encoder.layer]
    assert learns == [False] * frozen + [True] * (6 - frozen)


def test_the_multilingual_encoder_learns_slots_with_all_its_layers():
    config = meant.Config(encoder=MULTILINGUAL_ENCODER)
    assert [defaults_for(400, has_slots, config)["frozen_layers"] for has_slots in (False, True)] == [6, 0]
