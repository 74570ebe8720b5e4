"""What `default` fits around the network."""

import random

import numpy as np
import pytest
import torch
from samples import home, plan

from meant.model.ngrams import hashed, weighted
from meant.training.augment.corpus import Corpus
from meant.training.finetuning import FineTuning
from meant.training.fit.class_means import ClassMeans
from meant.training.fit.ngrams import fit_ngrams
from meant.training.setup import set_up


def test_ngram_weights_are_those_of_ridge_regression():
    rows = plan(home(each=6)).rows
    ngrams = fit_ngrams(rows, 5)
    features = np.zeros((len(rows), len(ngrams.rarity)))
    for line, row in zip(features, rows, strict=True):
        buckets, words = hashed(row.typed.forms, len(line))
        values = weighted(buckets, words, ngrams.rarity)
        line[buckets] = values
    kernel, targets = features @ features.T, np.eye(5)[[row.intent for row in rows]]
    expected = 3 * kernel @ np.linalg.solve(kernel + np.eye(len(rows)), targets)
    assert np.stack([ngrams.scores(row.typed.forms) for row in rows]) == pytest.approx(expected, abs=0.01)


def test_class_means_alone_tell_the_intents_apart():
    setup = set_up(plan([e for e in home(each=8) if "ticket" not in e.text], profile="none"))
    means = ClassMeans.measure(setup.network, setup.collate, setup.plan.rows)
    means.start(setup.network.intent)
    assert setup.network.intent(means.centres.float()).argmax(1).tolist() == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(("alone_weight", "reads_partner"), [(0.0, True), (1.0, False)])
def test_alone_weight_takes_the_partner_out_of_the_loss(alone_weight, reads_partner):
    setup = set_up(plan(home(each=2, heard=True), cross_attention=True, alone_weight=alone_weight))
    torch.nn.init.normal_(setup.network.eval().cross.attention.value.weight)
    objective = FineTuning(setup.network, setup.collate, Corpus.of(setup.plan, setup.plan.rows, {}))
    pairs = objective.batches(random.Random(0))[0]
    before, batch = objective.loss(pairs, 0.0).item(), setup.collate(pairs)
    batch.partner_mix.copy_(batch.partner_mix.flip(0))
    objective.collate = lambda groups: batch
    assert (objective.loss(pairs, 0.0).item() != pytest.approx(before)) == reads_partner
