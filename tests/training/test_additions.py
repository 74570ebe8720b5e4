"""What `default` fits around the network."""

import random
from collections import Counter

import numpy as np
import pytest
import torch
from samples import example, home

import meant
from meant.runtime.ngrams import hashed, weighted
from meant.training import pipeline
from meant.training.class_means import ClassMeans
from meant.training.confidence import hold_out
from meant.training.finetuning import FineTuner
from meant.training.ngrams import fit_ngrams
from meant.training.recombining import Recombiner


def prepare(examples, **settings):
    return pipeline.prepare(
        examples, [], meant.Config(**{"encoder": "bilstm", "profile": "none", **settings})
    )


def test_ngram_weights_are_those_of_ridge_regression():
    rows = prepare(home(each=6)).rows
    ngrams = fit_ngrams(rows, 5)
    features = np.zeros((len(rows), len(ngrams.rarity)))
    for line, row in zip(features, rows, strict=True):
        places, words = hashed(row.typed.forms, len(line))
        values = weighted(places, words, ngrams.rarity)
        line[places] = values
    kernel, targets = features @ features.T, np.eye(5)[[row.intent for row in rows]]
    expected = 3 * kernel @ np.linalg.solve(kernel + np.eye(len(rows)), targets)
    assert np.stack([ngrams.scores(row.typed.forms) for row in rows]) == pytest.approx(expected, abs=0.01)


def test_class_means_alone_tell_the_intents_apart():
    job = prepare([e for e in home(each=8) if "ticket" not in e.text])
    means = ClassMeans.measure(job.network, job.batcher, job.rows)
    means.start(job.network.intent)
    assert job.network.intent(means.centres.float()).argmax(1).tolist() == [0, 1, 2, 3, 4]


def test_held_out_sentences_are_unseen_and_spare_thin_intents():
    thin = [example(f"hello {i}", "thin") for i in range(3)]
    job = prepare([*home(), *thin])
    first, held = hold_out(job.rows, random.Random(0))
    assert 10 < len(held) <= 0.15 * len(job.rows) == 0.15 * (len(first) + len(held))
    assert not {row.typed.forms for row in first} & {row.typed.forms for row in held}
    assert Counter(row.intent for row in held)[job.labels.intent_numbers["thin"]] == 0


def test_a_value_that_decides_the_intent_stays_with_it():
    names = {"on": ["ada", "bo", "cy"], "off": ["di", "ed", "flo"]}
    rows = prepare([example(f"[{s}](state) for [{n}](name)", s) for s in names for n in names[s]]).rows
    name = rows[0].typed.runs[1].slot
    recombine, rng = Recombiner(rows, {name: [("mary", "ann")]}), random.Random(0)
    made = [recombine(rows[0], 1.0, rng) for _ in range(100)]
    assert {sentence.forms[0] for sentence in made} == {"on"}
    values = {" ".join(s.forms[s.runs[1].start : s.runs[1].stop]) for s in made}
    assert values == {*names["on"], *names["off"], "mary ann"}


@pytest.mark.parametrize(("alone_weight", "reads_partner"), [(0.0, True), (1.0, False)])
def test_alone_weight_takes_the_partner_out_of_the_loss(alone_weight, reads_partner):
    job = prepare(home(each=2, heard=True), cross_attention=True, alone_weight=alone_weight)
    torch.nn.init.normal_(job.network.eval().cross.attention.value.weight)
    tuner, batch = (
        FineTuner(job.network, job.batcher, job.rows, job.config),
        job.batcher.collate(job.batcher.pairs(job.rows)),
    )
    before = tuner.loss(batch).item()
    batch.partner_mix.copy_(batch.partner_mix.flip(0))
    assert (tuner.loss(batch).item() != pytest.approx(before)) == reads_partner


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"slots": {"colour": {"type": "number"}}}, "no example has a slot 'colour'"),
        ({"slots": {"time": {"type": "clock"}}}, "'number', 'ordinal', 'duration' or 'datetime'"),
        ({"slots": {"time": {"type": "datetime"}}, "language": "fr"}, "English only"),
    ],
)
def test_bad_slot_settings_are_refused_before_training(settings, cause):
    with pytest.raises(meant.MeantError, match=cause):
        prepare(home(each=2), **settings)


def test_examples_that_their_type_cannot_read_are_named(caplog):
    prepare([example("wait [ages](time)", "wait", file="f", line=7)], slots={"time": {"type": "duration"}})
    assert "f:7: 'ages' is not read as a duration" in caplog.text


def test_a_dataset_keeps_its_lists_and_types():
    first = meant.Dataset(home(each=1), {"room": ["hall"]}, {"time": "datetime"})
    both = first[:2] + meant.Dataset([], {"room": ["attic"]})
    assert ([entry.value for entry in both.lists["room"]], both.slot_types) == (
        ["hall", "attic"],
        first.slot_types,
    )
