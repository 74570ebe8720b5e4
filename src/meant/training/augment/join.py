"""Several commands in a breath: "cancel Monday and book Thursday"."""

import random

from meant.lang.cues import every
from meant.text.tags import Cue
from meant.training.augment.corpus import Augmentation, Corpus
from meant.training.augment.shorten import shorten
from meant.training.rows import Row, Sentence


def join(corpus: Corpus) -> Augmentation:
    outside = [Sentence.of(forms) for forms in every(corpus.cues.background) if len(forms) > 2]
    shortened = shorten(corpus)

    def another(short: bool, rng: random.Random) -> Sentence:
        if outside and rng.random() < 0.1:
            return rng.choice(outside)
        rows = rng.choices(corpus.rows, k=5)
        return next((new for row in rows if short for new in shortened(row, rng)), rows[0]).typed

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
            other = another(rng.random() < (0.6 if len(row.typed) < 4 else 0.1), rng)
            sentence = joined(sentence, other, rng) if rng.random() < 0.5 else joined(other, sentence, rng)
        return [row.saying(sentence.without_slots(), with_intent=False)]

    return augment
