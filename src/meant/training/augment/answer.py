"""Answering a question with values alone: "Thursday", "how about four"."""

import random

from meant.lang.cues import draw
from meant.text.tags import Cue
from meant.training.augment.corpus import Augmentation, Corpus
from meant.training.augment.templates import fill
from meant.training.rows import Row


def answer(corpus: Corpus) -> Augmentation:
    led: dict[str, set[int]] = {}
    for example in corpus.rows:
        for tag, start, _ in example.typed.spans or ():
            if start and corpus.plan.label(tag, example.intent).name in corpus.plan.values.types:
                led.setdefault(example.typed.forms[start - 1], set()).add(tag)

    def augment(row: Row, rng: random.Random) -> list[Row]:
        if not (spans := row.typed.spans):
            return []
        first = last = rng.randrange(len(spans))
        if first + 1 < len(spans) and spans[first + 1].start - spans[first].stop <= 1 and rng.random() < 0.5:
            last += 1
        start, template = spans[first].start, draw(corpus.cues.answers, rng) or ("*",)
        values, at = row.typed[start : spans[last].stop], template.index("*")
        # A word that tells slots apart, as `at` does a time from a count, must not come before any of them.
        if at and spans[first].slot not in led.get(template[at - 1], (spans[first].slot,)):
            template = template[at:]
        return [row.saying(fill(template, Cue.KEEP, [values]), with_intent=False)]

    return augment
