import random

import numpy as np
import pytest
import torch
from samples import QUICK, build_encoder, home, plan

from meant.training.pretraining import PreTraining, contrastive_loss, mask_tokens, pre_train
from meant.training.setup import set_up
from meant.training.trainer import Environment


def test_contrastive_loss_is_equation_3():
    vectors = np.random.default_rng(0).normal(size=(6, 4))

    def odds(i, j):
        return np.exp(vectors[i] @ vectors[j] / np.linalg.norm(vectors[i]) / np.linalg.norm(vectors[j]) / 0.2)

    positives = [(0, 1), (1, 0), (2, 3), (3, 2), (4, 5), (5, 4)]
    terms = [np.log(odds(i, j) / sum(odds(i, k) for k in range(6) if k != i)) for i, j in positives]
    assert float(contrastive_loss(torch.tensor(vectors), 0.2)) == pytest.approx(-sum(terms) / 6)


def test_masking_follows_berts_rule():
    torch.manual_seed(0)
    ids, maskable = torch.full((200, 200), 7), (torch.arange(200) > 0).expand(200, -1)
    masked, chosen = mask_tokens(ids, maskable, 0.15, mask_id=4, size=10_000)
    assert not chosen[:, 0].any()
    assert (masked[~chosen] == 7).all()
    shares = [chosen, masked[chosen] == 4, masked[chosen] == 7]
    assert [float(share.float().mean()) for share in shares] == pytest.approx([0.15, 0.8, 0.1], abs=0.02)


def prepared(encoder, **settings):
    setup = set_up(plan(home(heard=True), preset="c2a", encoder=encoder, **QUICK, **settings))
    pairs = [pair for row in setup.plan.rows[::5] for pair in setup.collate.pairs(row, random.Random(0))]
    return setup, PreTraining(setup, 1), pairs


@pytest.mark.parametrize("kind", ["bert", "roberta", "electra"])
def test_loss_is_equation_14_with_the_librarys_own_mlm_loss(kind, tmp_path):
    setup, objective, pairs = prepared(build_encoder(tmp_path, kind), contrastive_weight=0.3)
    batch = setup.collate(pairs)
    ids, mask, backbone = batch.inputs.ids, batch.inputs.token_mask, setup.backbone
    torch.manual_seed(1)
    masked, chosen = mask_tokens(
        ids, mask & (ids > 4), 0.15, 4, backbone.featuriser.tokenizer.get_vocab_size()
    )
    output = backbone.mlm(
        masked, mask.long(), labels=ids.masked_fill(~chosen, -100), output_hidden_states=True
    )
    expected = 0.3 * contrastive_loss(output.hidden_states[-1][:, 0], 0.2) + 0.7 * output.loss
    torch.manual_seed(1)
    assert objective.loss(pairs, 1.0).item() == pytest.approx(expected.item(), abs=1e-4)


def test_a_new_head_first_learns_without_moving_the_encoder(encoder):
    setup, objective, pairs = prepared(encoder, contrastive_weight=0.0)
    objective.loss(pairs, 0.0).backward()
    assert setup.backbone.mlm_is_new
    assert setup.backbone.mlm.cls.predictions.transform.dense.weight.grad.any()
    assert not any(p.grad.any() for p in setup.backbone.mlm.base_model.encoder.parameters())


def test_pre_training_lowers_its_loss(encoder):
    setup, objective, pairs = prepared(encoder, pretrain_steps=60)
    before = objective.loss(pairs, 1.0).item()
    pre_train(setup, Environment())
    assert objective.loss(pairs, 1.0).item() < 0.85 * before


def test_without_transcripts_it_is_left_out_with_a_warning(train, caplog):
    train(home(each=6), preset="c2a", epochs=1)
    assert "pre-training needs examples with `heard`" in caplog.text
