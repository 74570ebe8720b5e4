"""Words that the examples lack. Without them a new word would look like a cue, or like another subject."""

import random

from meant.training.augment.corpus import Augmentation, Corpus
from meant.training.rows import Row, Sentence


def new_words(corpus: Corpus) -> Augmentation:
    """In place of a slot that has no type they are its value. Anywhere else they teach only the cues."""
    plan = corpus.plan

    def augment(row: Row, rng: random.Random) -> list[Row]:
        said, at = row.typed, rng.randrange(len(row.typed))
        tag, start, stop = rng.choice(said.spans or [(None, at, at + 1)])
        words = corpus.mishearer.any_words(rng.randint(1, 2), rng)
        if rng.random() < 0.4:  # As rare names are, this is unknown to the encoder too.
            words = ("".join(word[: rng.randint(2, 4)] for word in corpus.mishearer.any_words(2, rng)),)
        if tag is None or plan.labels.slots[plan.tags[tag].usual].name in plan.values.types:
            return [row.saying(said[:start] + Sentence(words) + said[stop:], with_intent=False)]
        return [row.saying(said[:start] + Sentence.value(words, tag) + said[stop:])]

    return augment
