"""What is fitted around the network without gradient descent on it: class means, n-grams and confidence."""

import copy
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from meant.model.answers import Answers
from meant.model.ngrams import NGrams
from meant.model.scope import Scope
from meant.model.selector import UNCALIBRATED, Selector
from meant.training.augment.corpus import Corpus
from meant.training.batches import Collator
from meant.training.fit.answers import fit_answers
from meant.training.fit.class_means import ClassMeans
from meant.training.fit.ngrams import fit_ngrams, no_ngrams
from meant.training.fit.scope import fit_near_misses
from meant.training.fit.selector import calibrate
from meant.training.network.model import Network
from meant.training.rows import Row


class Fitted(NamedTuple):
    scope: Scope
    ngrams: NGrams
    selector: Selector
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


def fit(network: Network, collate: Collator, corpus: Corpus, selector: Selector) -> Fitted:
    """This also moves the intent layer towards the class means."""
    return Fitted(*_fit_intents(network, collate, corpus), selector, fit_answers(network, collate, corpus))


def fit_on_unseen(network: Network, collate: Collator, corpus: Corpus, unseen: Sequence[Row]) -> Selector:
    """The selector for the model as it would now be saved. The network is left as it was."""
    if not corpus.plan.config.calibrate:
        return UNCALIBRATED
    layer = copy.deepcopy(network.intent.state_dict())
    selector = calibrate(network, collate, corpus, *_fit_intents(network, collate, corpus), unseen)
    network.intent.load_state_dict(layer)
    return selector


def _fit_intents(network: Network, collate: Collator, corpus: Corpus) -> tuple[Scope, NGrams]:
    plan, count = corpus.plan, network.intent.out_features
    means = ClassMeans.measure(network, collate, corpus.rows)
    if _uses_means(network, corpus):
        means.finish(network.intent)
    ngrams = no_ngrams(count)
    if plan.config.ngrams and _by_words(network):
        # A hashed n-gram can be found again by trying, so a caller's words are kept out of them.
        logged = set(map(id, (*plan.logged.early, *plan.logged.late)))
        ngrams = fit_ngrams([r for r in corpus.rows if id(r) not in logged], count, small=plan.config.student)
    whitening = means.whitening(0.1).numpy()
    centres = means.centres[: plan.labels.in_scope].numpy() @ whitening
    near_misses = fit_near_misses(network, collate, corpus)
    return Scope(whitening.astype(np.float32), centres.astype(np.float32), near_misses), ngrams
