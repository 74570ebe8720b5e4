"""New rows from the user's own, drawn anew each epoch. Each file makes one `Augmentation` from a `Corpus`."""

import random

from meant.training.augment.corpus import Augmentation, Corpus
from meant.training.augment.mishear import mishear
from meant.training.augment.swap_values import swap_values
from meant.training.augment.word_dropout import word_dropout
from meant.training.rows import Row


def augmentation(corpus: Corpus) -> Augmentation:
    """All of them, each on what the one before has made."""
    steps = [make(corpus) for make in (swap_values, mishear, word_dropout)]

    def augment(row: Row, rng: random.Random) -> list[Row]:
        rows = [row]
        for step in steps:
            rows = [new for old in rows for new in step(old, rng)]
        return rows

    return augment
