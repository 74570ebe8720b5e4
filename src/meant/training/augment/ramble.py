"""Asking for one thing twice over: "my card was declined, why doesn't it work". That is one command."""

import random

from meant.training.augment.corpus import Augmentation, Corpus
from meant.training.rows import Row


def ramble(corpus: Corpus) -> Augmentation:
    """What is added has no slots, as a second value would make a second command."""
    bare: dict[int, list[Row]] = {}
    for row in corpus.rows:
        if row.typed.spans is not None and not row.typed.spans and not row.fixed:
            bare.setdefault(row.intent, []).append(row)

    def augment(row: Row, rng: random.Random) -> list[Row]:
        if row.intent not in bare:
            return []
        first, second = rng.sample([row.typed, rng.choice(bare[row.intent]).typed], 2)
        return [row.saying(first + second)]

    return augment
