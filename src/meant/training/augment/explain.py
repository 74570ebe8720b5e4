"""Giving the reason for a command, which may well be negative: "I won't be in, can you come on Friday"."""

import random

from meant.lang.cues import draw
from meant.text.tags import Cue
from meant.training.augment.corpus import Augmentation, Corpus
from meant.training.rows import Row, Sentence


def explain(corpus: Corpus) -> Augmentation:
    def augment(row: Row, rng: random.Random) -> list[Row]:
        if not (why := corpus.draw_phrase(corpus.cues.circumstances, Cue.FILLER, rng)):
            return []
        link = Sentence.of(draw(corpus.cues.links if rng.random() < 0.4 else (), rng), Cue.FILLER)
        return [row.saying(why + link + row.typed if rng.random() < 0.75 else row.typed + why)]

    return augment
