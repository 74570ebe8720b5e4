"""For the BiLSTM, rare words stand in for unseen ones, or the unknown word would never be trained."""

import random
from dataclasses import replace

from meant.check.tokenizer import UNKNOWN
from meant.config import BILSTM
from meant.training.augment.corpus import Augmentation, Corpus
from meant.training.rows import Row


def word_dropout(corpus: Corpus) -> Augmentation:
    def augment(row: Row, rng: random.Random) -> list[Row]:
        if corpus.plan.config.encoder != BILSTM:
            return [row]
        counts = corpus.plan.words
        forms = tuple(UNKNOWN if rng.random() < 0.25 / (0.25 + counts[f]) else f for f in row.typed.forms)
        return [row.saying(replace(row.typed, forms=forms))]

    return augment
