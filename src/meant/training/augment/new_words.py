"""Words that the examples lack. Without them a new word would look like a cue, or like another subject."""

import random

from meant.training.augment.corpus import Augmentation, Corpus
from meant.training.rows import Row, Sentence


def new_words(corpus: Corpus) -> Augmentation:
    """In place of a slot they leave the intent as it was. They teach no slot, or any word would be one."""

    def augment(row: Row, rng: random.Random) -> list[Row]:
        said, at = row.typed, rng.randrange(len(row.typed))
        _, start, stop = rng.choice(said.spans or [(0, at, at + 1)])
        words = corpus.mishearer.any_words(rng.randint(1, 2), rng)
        if rng.random() < 0.3:  # As rare names are, this is unknown to the encoder too.
            words = ("".join(word[: rng.randint(2, 4)] for word in corpus.mishearer.any_words(2, rng)),)
        return [row.saying(said[:start] + Sentence(words) + said[stop:], with_intent=bool(said.spans))]

    return augment
