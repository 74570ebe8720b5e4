"""Answering a question with values alone: "Thursday", "how about four"."""

import random

from meant.lang.cues import draw
from meant.text.tags import Cue
from meant.training.augment.corpus import Augmentation, Corpus
from meant.training.augment.templates import fill
from meant.training.rows import Row


def answer(corpus: Corpus) -> Augmentation:
    def augment(row: Row, rng: random.Random) -> list[Row]:
        if not (spans := row.typed.spans):
            return []
        first = last = rng.randrange(len(spans))
        if first + 1 < len(spans) and spans[first + 1].start - spans[first].stop <= 1 and rng.random() < 0.5:
            last += 1
        values = row.typed[spans[first].start : spans[last].stop]
        return [
            row.saying(fill(draw(corpus.cues.answers, rng) or ("*",), Cue.KEEP, [values]), with_intent=False)
        ]

    return augment
