import onnx
import pytest
import torch
from samples import QUICK, build_encoder, home, plan, unseen

import meant
from meant.training import export
from meant.training.augment.corpus import Corpus
from meant.training.batches import predict
from meant.training.ensemble import Ensemble
from meant.training.setup import set_up
from meant.training.trainer import Environment


@pytest.fixture(scope="module")
def second(tmp_path_factory):
    return build_encoder(tmp_path_factory.mktemp("second"), "electra")


def test_accurate_saves_both_encoders_as_one_model_that_learns(train, second):
    parser = train(home(), preset="accurate", second_encoder=second, second_epochs=6)
    assert parser.model.scope.centres.shape[1] == 32 + 32
    scores = meant.evaluate(parser, unseen()).text
    assert scores.intent >= 65
    assert scores.slu_f1 >= 40


def test_the_joined_network_has_the_mean_of_both_intent_scores_and_the_firsts_tags(encoder, second):
    setup = set_up(plan(home(), preset="accurate", encoder=encoder, second_encoder=second, **QUICK))
    corpus = Corpus.of(setup.plan, setup.plan.rows, {})
    ensemble, groups = Ensemble(setup, corpus, Environment()), setup.collate.groups(corpus.rows[:9])
    first, other, both = (
        predict(network, setup.collate, groups)
        for network in (setup.network, ensemble._second, ensemble.joined(corpus))
    )
    torch.testing.assert_close(both.scores, (first.scores + other.scores) / 2, atol=1e-3, rtol=1e-3)
    assert (both.tag_scores[0] == first.tag_scores[0]).all()


def test_encoders_with_other_tokens_are_refused(train):
    with pytest.raises(meant.MeantError, match="do not have the same tokens"):
        train(home(), preset="accurate", second_encoder="bilstm")


def test_an_ensemble_goes_with_no_student(train):
    with pytest.raises(meant.MeantError, match="ensemble: goes with neither"):
        train(home(), preset="accurate", student=True)


def test_where_one_scale_for_a_tensor_is_too_coarse_each_block_gets_its_own(train, monkeypatch):
    gap, calls = export._gap, iter([0.0, 1.0])
    monkeypatch.setattr(export, "_gap", lambda *arguments: next(calls, None) or gap(*arguments))
    parser = train(home())
    assert "MatMulNBits" in {node.op_type for node in onnx.load(parser.path / "encoder.onnx").graph.node}
    assert parser.parse("play some jazz in the kitchen").intent == "music"
