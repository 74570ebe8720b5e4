"""Garbling typed text as a recogniser might."""

import random

from meant.training.augment.corpus import Augmentation, Corpus
from meant.training.rows import Row, Sentence


def mishear(corpus: Corpus, rate: float | None = None) -> Augmentation:
    """`rate` is the fraction of words that are hit; by default, the config's."""

    def augment(row: Row, rng: random.Random) -> list[Row]:
        typed, hit = row.typed, rate or corpus.plan.config.mishear or 0
        forms, spans = corpus.mishearer.with_slots(typed.forms, typed.spans or (), hit, rng)
        return [row.saying(Sentence(forms, None if typed.spans is None else spans))]

    return augment
