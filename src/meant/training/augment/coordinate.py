"""Two values in one command: "the hall and kitchen lights". Not every "and" starts another."""

import random

from meant.lang.cues import draw
from meant.training.augment.corpus import Augmentation, Corpus
from meant.training.rows import Row, Sentence


def coordinate(corpus: Corpus) -> Augmentation:
    def augment(row: Row, rng: random.Random) -> list[Row]:
        said, conjunction = row.typed, Sentence.of(draw(corpus.cues.conjunctions, rng))
        if not (said.spans and conjunction):
            return []
        tag, start, stop = rng.choice(said.spans)
        value = Sentence.value(corpus.draw_other_value(row.intent, tag, said.forms[start:stop], rng), tag)
        return [row.saying(said[:stop] + conjunction + value + said[stop:])] if value else []

    return augment
