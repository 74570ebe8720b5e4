"""Ruling a value out: "any day but Friday", "not Friday, Monday"."""

import random

from meant.lang.cues import draw
from meant.text.tags import Cue
from meant.training.augment.corpus import Augmentation, Corpus
from meant.training.augment.templates import fill
from meant.training.rows import Row, Sentence


def exclude(corpus: Corpus) -> Augmentation:
    """Where the examples have a cue before a slot, as in "without [milk]", they say what it means."""
    typed = [row.typed for row in corpus.rows]
    taught = {
        s.forms[max(0, start - n) : start] for s in typed for _, start, _ in s.spans or () for n in (1, 2)
    }

    def augment(row: Row, rng: random.Random) -> list[Row]:
        said, at_end = row.typed, rng.random() < 0.3
        template = draw(corpus.cues.exceptions if at_end else corpus.cues.exclusions, rng)
        if not (said.spans and template):
            return []
        tag, start, stop = rng.choice(said.spans)
        back = start - (said.has_preposition(start) and rng.random() < 0.5)  # It may be said again.
        value = Sentence.value(corpus.draw_other_value(row.intent, tag, said.forms[start:stop], rng), tag)
        old = said[back:start].marked(Cue.EXCLUSION) + value.marked(Cue.EXCLUDED)
        phrase = fill(template, Cue.EXCLUSION, named={"<old>": old, "<new>": said[back:stop]})
        cue = phrase.forms[: phrase.cues.index(Cue.EXCLUDED) - (start - back)] if value else ()
        if not value or (cue and cue[-2:] in taught):
            return []
        if not at_end:
            sentence = said[:back] + phrase + said[stop:]
        else:
            sentence = (said if rng.random() < 0.3 else said[:back] + said[stop:]) + phrase
        return [row.saying(sentence, with_intent=False)]

    return augment
