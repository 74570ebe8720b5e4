"""Fine-tuning, and what is fitted around it: class means, n-grams and confidence."""

import copy
import random
from collections.abc import Sequence
from typing import NamedTuple

from meant.config import Config
from meant.network.model import Network
from meant.runtime.confidence import Confidence
from meant.runtime.ngrams import NGrams
from meant.training.batches import Batcher
from meant.training.checkpoints import Checkpoint
from meant.training.class_means import ClassMeans
from meant.training.confidence import ENOUGH_DEV_ROWS, Calibrator, hold_out, plain_softmax
from meant.training.distillation import Distiller
from meant.training.finetuning import FineTuner
from meant.training.ngrams import fit_ngrams, no_ngrams
from meant.training.rows import Labels, Row

_SHARE_BEFORE_CALIBRATION = 0.6


class Additions(NamedTuple):
    """What a model needs beside its network."""

    confidence: Confidence
    ngrams: NGrams


class Course:
    def __init__(
        self, network: Network, batcher: Batcher, rows: Sequence[Row], config: Config, labels: Labels
    ) -> None:
        self._network, self._batcher, self._rows, self._config = network, batcher, rows, config
        self._calibrator = Calibrator(
            network, batcher, sum(i is not None for i in labels.intents), config.seed
        )
        # Class means and n-grams see the words alone. They would memorise what is the profile's to decide.
        by_words = not (network.profile_attention or (network.prior and network.prior.weight.any()))
        self._use_means = config.class_means and by_words and not (network.cross or network.contrastive)
        self._use_ngrams = config.ngrams and by_words

    def run(
        self, dev: Sequence[Row], progress: bool, checkpoint: Checkpoint, distiller: Distiller | None = None
    ) -> Additions:
        """Without enough dev data, some rows join the training late, after confidence is fitted on them."""
        config, network, rows = self._config, self._network, self._rows
        assert config.epochs
        early = min(config.epochs - 1, round(_SHARE_BEFORE_CALIBRATION * config.epochs))
        first, held = list(rows), list[Row]()
        if config.calibrate and early and len(dev) < ENOUGH_DEV_ROWS:
            first, held = hold_out(rows, random.Random(config.seed))

        def before(epoch: int) -> None:
            if epoch == 0 and self._use_means:
                ClassMeans.measure(network, self._batcher, first, most=0).start(network.intent)
            if epoch == early and held:
                layer = copy.deepcopy(network.intent.state_dict())
                self._calibrator.fit(self._means(first), self._ngrams(first), first, held)
                network.intent.load_state_dict(layer)

        epochs = [first] * early + [[*rows, *held]] * (config.epochs - early)
        tuner = FineTuner(network, self._batcher, rows, config, distiller)
        tuner.run(epochs, dev, progress, before, checkpoint, self._calibrator.weights)

        ngrams = self._ngrams(rows)
        means = self._means(rows) if config.calibrate or self._use_means else None
        if not (means and config.calibrate):
            return Additions(plain_softmax(network.intent.in_features), ngrams)
        if not held:
            self._calibrator.fit(means, ngrams, rows, dev)
        return Additions(self._calibrator.confidence(means), ngrams)

    def _means(self, rows: Sequence[Row]) -> ClassMeans:
        """Where they are used, this also moves the intent layer towards them."""
        means = ClassMeans.measure(self._network, self._batcher, rows)
        if self._use_means:
            means.finish(self._network.intent)
        return means

    def _ngrams(self, rows: Sequence[Row]) -> NGrams:
        count = self._network.intent.out_features
        return fit_ngrams(rows, count, small=self._config.student) if self._use_ngrams else no_ngrams(count)
