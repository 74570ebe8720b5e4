"""Giving a slot another of its values, from other examples, its list or its type."""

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
            # The examples' few numbers would tell two typed slots apart, which only the context must do.
            kind = corpus.plan.values.types.get(corpus.plan.label(slot, row.intent).name)
            is_kept = rng.random() < (1 - rate) ** (1 if kind in (None, "name") else 3)
            value = forms[start:stop] if is_kept else corpus.draw_value(row.intent, slot, rng)
            moved.append(WordSpan(slot, len(words), len(words) + len(value)))
            words += value
            position = stop
        return [row.saying(Sentence((*words, *forms[position:]), moved))]

    return augment
