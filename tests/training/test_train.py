import json

import pytest
import torch
from samples import SHARED, build_encoder, example, home, needs_shared_data, plan, unseen

import meant
from meant.cli.demo import AMBIGUOUS, BY_PLANE, BY_TRAIN, EXAMPLES, MISHEARD, PLAIN
from meant.config import ENGLISH_ENCODER, MULTILINGUAL_ENCODER
from meant.model.graphs import Graphs
from meant.training.batches import predict
from meant.training.pipeline import fine_tune
from meant.training.setup import set_up
from meant.training.trainer import Environment

REAL = {"encoder": ENGLISH_ENCODER, "encoder_rate": 2e-4, "freeze_embeddings": True, "bfloat16": None}


def slots(result):
    return [(slot.name, slot.text) for slot in result.slots]


@pytest.mark.parametrize(
    "settings",
    [
        {"preset": "jpis", "encoder": "bilstm"},
        {"preset": "jpis", "pooling": "attention"},
        {"preset": "c2a", "pool_size": 20, "batch_size": 16, "epochs": 3, **REAL},
        {
            "preset": "c2a",
            "encoder": "bilstm",
            "pool_size": 5,
            "pool_repeats": 1,
            "batch_size": 4,
            "epochs": 4,
        },
        {"cross_attention": True, "partner": "hypotheses"},
        {"bfloat16": True},
    ],
    ids=str,
)
def test_each_architecture_learns(train, settings):
    parser = train(home(heard=True), dev=home(each=6, seed=1, heard=True), **settings)
    result = parser.parse("wait me at nine")
    assert (result.intent, slots(result)) == ("alarm", [("time", "nine")])
    assert not any(parser.model.was_trained_on(one.text) for one in unseen())
    scores = meant.evaluate(parser, unseen()).text
    assert scores.intent >= 65
    assert scores.slu_f1 >= 40


def test_c2as_blocks_do_not_drown_the_sentences_own_vector():
    """MiniLM is half as wide as RoBERTa-base, so it takes a higher rate to show the same."""
    settings = {"epochs": 1, "batch_size": 4, "head_rate": 5e-3, "pool_size": 20, **REAL}
    setup = set_up(plan(home(each=16, heard=True), preset="c2a", **settings))
    network, _ = fine_tune(setup, Environment())
    own = predict(network, setup.collate, setup.collate.groups(setup.plan.rows)).vectors
    assert network.contrastive(network.cross(own, own)).norm() < 1.5 * own.norm()


@pytest.mark.parametrize("kind", ["xlnet", "electra", "roberta"])
@pytest.mark.parametrize("preset", ["jpis", "c2a"])
def test_other_encoders_train_and_export(train, tmp_path, kind, preset):
    encoder = build_encoder(tmp_path / "encoder", kind)
    parser = train(home(heard=True), preset=preset, encoder=encoder, epochs=6, batch_size=8, pool_size=20)
    assert parser.parse("play some jazz in the kitchen").intent == "music"
    assert parser.parse("lights off").intent == "lights"


def test_two_trainings_give_the_same_answers_and_leave_torchs_seed_alone(train):
    state = torch.get_rng_state()
    runs = [train(home(), str(i), epochs=3, seed=seed) for i, seed in enumerate((0, 0, 1))]
    first, again, other = (parser.parse_many(e.text for e in home(seed=3)) for parser in runs)
    assert first == again != other
    assert torch.equal(state, torch.get_rng_state())


def test_one_intent_with_one_example_and_no_slots(train, caplog):
    parser = train([example("lights off", "off", profile={"room": "hall"})], epochs=1)
    assert parser.parse("lights off").intent == "off"
    assert "off (1)" in caplog.text


def test_out_of_scope_examples_teach_rejection(train):
    outside = [example(text, None) for text in ("zq xv", "qqq", "xv zz qj", "jq zq")] * 6
    result = train(home() + outside).parse("zq xv")
    assert (result.intent, result.decision, len(result.ranking)) == (None, "reject", 5)


def test_chinese_slots_roles_and_a_slot_before_an_apostrophe(train):
    trip = {"name": "city", "start": 5, "end": 9, "role": "origin", "group": "1"}
    examples = [
        example("[周五](date)在[上海](city)开会", "meet"),
        example("[周六](date)在[北京](city)开会", "meet"),
        example("play [mom](person)'s list", "play"),
        meant.Example("from oslo", "trip", [trip]),
    ]
    parser = train(examples * 8, mishear=0.0, epochs=60)
    assert slots(parser.parse("周五在北京开会")) == [("date", "周五"), ("city", "北京")]
    assert slots(parser.parse("play mom's list")) == [("person", "mom")]
    assert parser.parse("from oslo").to_dict()["slots"][0].items() >= trip.items()


def test_every_bad_row_is_named_before_training(train, tmp_path):
    bad = [example("a [!](mark)", "x", file="f", line=2), example("a " * 100, "x", file="f", line=5)]
    with pytest.raises(meant.MeantError, match=r"(?s)f:2: .*holds no word.*f:5: .*limit of 64"):
        train(home() + bad)
    assert not (tmp_path / "model").exists()


def test_labels_that_differ_only_in_case_are_refused(train):
    with pytest.raises(meant.MeantError, match="'Alarm' is 'alarm' in other rows"):
        train([*home(), example("wake me", "Alarm")])


def test_a_mistyped_encoder_folder_is_not_downloaded(train):
    with pytest.raises(meant.MeantError, match="no such folder"):
        train(home(), encoder="./nowhere")


def test_an_export_that_differs_from_the_network_is_refused(train, monkeypatch, tmp_path):
    classify = Graphs.classify
    monkeypatch.setattr(Graphs, "classify", lambda *arguments: -classify(*arguments))
    with pytest.raises(meant.MeantError, match="differs from the trained one"):
        train(home(), epochs=3)
    assert list(tmp_path.iterdir()) == []


def test_the_encoder_is_chosen_by_the_language(caplog):
    def chosen(text):
        return plan([example(text, "a")], encoder=None).config.encoder

    assert chosen("turn off the lights in the kitchen") == ENGLISH_ENCODER
    assert "multilingual" not in caplog.text
    assert chosen("请把灯关掉") == chosen("éteins les lumières de la chambre") == MULTILINGUAL_ENCODER
    assert "multilingual" in caplog.text


def test_quality_floor_with_the_real_encoder(demo):
    examples = meant.read_examples(EXAMPLES / "train.jsonl")
    assert not {e.text.lower() for e in examples} & {
        t.lower() for t in (*MISHEARD.values(), AMBIGUOUS, PLAIN)
    }
    parser = meant.load(demo[0])
    scores = meant.evaluate(parser, meant.read_examples(EXAMPLES / "test.jsonl"))
    assert scores.text.intent >= 88
    assert scores.text.slot_f1 >= 80
    assert scores.heard.intent >= 80
    for said, heard in MISHEARD.items():
        assert parser.parse(heard).intent == parser.parse(said).intent is not None
    assert parser.parse(AMBIGUOUS, profile=BY_TRAIN).intent == "book_train"
    assert parser.parse(AMBIGUOUS, profile=BY_PLANE).intent == "book_flight"
    assert parser.parse(PLAIN, profile=BY_TRAIN).intent == "book_flight"
    assert sum(file.stat().st_size for file in parser.path.iterdir()) < 40e6


@needs_shared_data
def test_c2a_with_minilm_on_a_part_of_snips(tmp_path):
    examples = meant.read_examples(SHARED / "snips" / "dev.jsonl")[::10]
    config = meant.Config(preset="c2a", epochs=6, batch_size=8)
    parser = meant.train(examples, tmp_path / "m", config, progress=False)
    assert parser.parse("what is the weather in paris").intent == "GetWeather"
    assert json.loads((parser.path / "meant.json").read_text())["config"]["encoder"] == ENGLISH_ENCODER
