"""Several commands in a breath: "cancel Monday and book Thursday"."""

import random

from meant.cues import every
from meant.data.tags import Cue
from meant.training.augment.corpus import Augmentation, Corpus
from meant.training.rows import Row, Sentence


def join(corpus: Corpus) -> Augmentation:
    outside = [Sentence.of(forms) for forms in every(corpus.cues.background) if len(forms) > 2]

    def joined(first: Sentence, second: Sentence, rng: random.Random) -> Sentence:
        """A recogniser writes no comma, so some have no cue. A few words alone would be an opener."""
        if rng.random() < 0.22 and min(len(first), len(second)) > 3 and not second[:1].is_marked:
            return first + second[:1].marked(Cue.START) + second[1:]
        return first + corpus.draw_phrase(corpus.cues.joins, Cue.JOIN, rng) + second

    def augment(row: Row, rng: random.Random) -> list[Row]:
        if not corpus.cues.joins:
            return []
        sentence = row.typed
        for _ in range(rng.choices((1, 2, 3), (85, 12, 3))[0]):
            other = rng.choice(outside) if outside and rng.random() < 0.1 else rng.choice(corpus.rows).typed
            sentence = joined(sentence, other, rng) if rng.random() < 0.5 else joined(other, sentence, rng)
        return [row.saying(Sentence(sentence.forms, None, sentence.cues), with_intent=False)]

    return augment
