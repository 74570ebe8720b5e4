"""What is fitted around the network without gradient descent on it: class means, n-grams and confidence."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from meant.model.answers import Answers
from meant.model.confidence import Confidence
from meant.model.ngrams import NGrams
from meant.training.augment.corpus import Corpus
from meant.training.batches import Collator
from meant.training.fit.answers import fit_answers
from meant.training.fit.calibration import Weights, fit_weights
from meant.training.fit.class_means import ClassMeans
from meant.training.fit.ngrams import fit_ngrams, no_ngrams
from meant.training.fit.scope import fit_scope
from meant.training.network.model import Network
from meant.training.rows import Row


class Fitted(NamedTuple):
    confidence: Confidence
    ngrams: NGrams
    answers: Answers


def _by_words(network: Network) -> bool:
    """Class means and n-grams see the words alone. They would memorise what is the profile's to decide."""
    return not (network.profile_attention or (network.prior and network.prior.weight.any()))


def _uses_means(network: Network, corpus: Corpus) -> bool:
    return (
        corpus.plan.config.class_means and _by_words(network) and not (network.cross or network.contrastive)
    )


def start_intents(network: Network, collate: Collator, corpus: Corpus) -> None:
    if _uses_means(network, corpus):
        ClassMeans.measure(network, collate, corpus.rows, limit=0).start(network.intent)


def fit(network: Network, collate: Collator, corpus: Corpus, weights: Sequence[Sequence[float]]) -> Fitted:
    """`weights` are those of `calibrate`. This also moves the intent layer towards the class means."""
    confidence, ngrams = _fit_intents(network, collate, corpus, Weights(*weights))
    answers, scope = fit_answers(network, collate, corpus), fit_scope(network, collate, corpus)
    return Fitted(replace(confidence, scope_weights=scope), ngrams, answers)


def calibrate(
    network: Network, collate: Collator, corpus: Corpus, unseen: Sequence[Row]
) -> list[Sequence[float]]:
    """The confidence's weights, from the model as it would now be saved. The network is left as it was."""
    if not corpus.plan.config.calibrate:
        return list(Weights())
    layer = copy.deepcopy(network.intent.state_dict())
    weights = fit_weights(
        network, collate, corpus, *_fit_intents(network, collate, corpus, Weights()), unseen
    )
    network.intent.load_state_dict(layer)
    return list(weights)


def _fit_intents(
    network: Network, collate: Collator, corpus: Corpus, weights: Weights
) -> tuple[Confidence, NGrams]:
    config, count = corpus.plan.config, network.intent.out_features
    means = ClassMeans.measure(network, collate, corpus.rows)
    if _uses_means(network, corpus):
        means.finish(network.intent)
    with_ngrams = config.ngrams and _by_words(network)
    ngrams = fit_ngrams(corpus.rows, count, small=config.student) if with_ngrams else no_ngrams(count)
    whitening = means.whitening(0.1).numpy()
    parts = whitening, means.centres[: corpus.plan.labels.in_scope].numpy() @ whitening, *weights
    return Confidence(*(np.array(part, dtype=np.float32) for part in parts)), ngrams
