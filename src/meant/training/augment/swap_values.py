"""Giving a slot another of its values, from other examples or from its list."""

import random

from meant.text.tags import WordSpan
from meant.training.augment.corpus import Augmentation, Corpus
from meant.training.rows import Row, Sentence


def swap_values(corpus: Corpus) -> Augmentation:
    def augment(row: Row, rng: random.Random) -> list[Row]:
        forms, spans, rate = row.typed.forms, row.typed.spans, corpus.plan.config.swap_values
        if not spans or not rate:
            return [row]
        words: list[str] = []
        moved, position = [], 0
        for slot, start, stop in spans:
            words += forms[position:start]
            value = corpus.draw_value(row.intent, slot, rng) if rng.random() < rate else forms[start:stop]
            moved.append(WordSpan(slot, len(words), len(words) + len(value)))
            words += value
            position = stop
        return [row.saying(Sentence((*words, *forms[position:]), moved))]

    return augment
