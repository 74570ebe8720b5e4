"""Saying when, how long or how much: "lights off tomorrow", "a flight before Friday"."""

import random

from meant.lang.cues import draw
from meant.text.tags import Cue, to_tags
from meant.text.words import Forms
from meant.training.augment.corpus import Augmentation, Corpus
from meant.training.augment.measures import values_of
from meant.training.augment.templates import fill
from meant.training.rows import Row


def restrict(corpus: Corpus) -> Augmentation:
    """Words that an intent's examples leave outside their slots stay plain in it.

    In an intent that has a slot for a time or an amount it teaches no slots, as these words may fill that.
    """
    taught: set[tuple[int, Forms]] = set()
    for row in corpus.rows:
        tags = to_tags(row.typed.spans or (), len(row.typed))
        forms = tuple("*" if tag else form for form, tag in zip(row.typed.forms, tags, strict=True))
        taught.update((row.intent, forms[i : i + n]) for i in range(len(forms)) for n in (1, 2))

    measured = {(row.intent, span.slot) for row, span in values_of(corpus, "datetime", "duration", "number")}
    measuring = {intent for intent, _ in measured}

    def augment(row: Row, rng: random.Random) -> list[Row]:
        said, template = row.typed, draw(corpus.cues.restrictions, rng)
        marked = template[template.index("[") + 1 : template.index("]")] if template else ()
        known = [(*marked[:1], "*"), *[marked[:2]] * (template[-1:] != ("*",))]
        if not marked or any((row.intent, words) in taught for words in known):
            return []
        if "*" not in template:
            start = stop = rng.choice((0, len(said), len(said), len(said), rng.choice(said.gaps)))
            phrase = fill(template, Cue.RESTRICTION)
        elif spans := [span for span in said.spans or () if (row.intent, span.slot) in measured]:
            _, start, stop = rng.choice(spans)
            phrase = fill(template, Cue.RESTRICTION, [said[start:stop]])
            start -= said.has_preposition(start) and rng.random() < 0.7
        else:
            return []
        sentence = said[:start] + phrase + said[stop:]
        return [
            row.saying(sentence.without_slots() if row.intent in measuring else sentence, with_intent=False)
        ]

    return augment
