"""Turning a day or a time down: "I'm away Friday", "tomorrow is bad, how about Monday"."""

import random
from itertools import pairwise

from meant.lang.cues import draw
from meant.text.tags import Cue
from meant.training.augment.answer import answer
from meant.training.augment.corpus import Augmentation, Corpus
from meant.training.augment.measures import values_of
from meant.training.augment.templates import fill
from meant.training.rows import Row, Sentence


def refuse(corpus: Corpus) -> Augmentation:
    """It takes any row with a day or a time, as few may have one.

    Where the examples have its words before a slot, as in "I'm away [Friday]", they say what they mean.
    """
    taught = {
        row.typed.forms[i : i + 2]
        for row in corpus.rows
        for span in row.typed.spans or ()
        for i in range(max(0, span.start - 3), span.start - 1)
    }
    answered, moments = answer(corpus), values_of(corpus, "datetime")

    def augment(_: Row, rng: random.Random) -> list[Row]:
        if not (moments and (template := draw(corpus.cues.refusals, rng))):
            return []
        row, (tag, start, stop) = rng.choice(moments)
        said = row.typed
        if "<new>" in template:  # It only looks like one: "I'm free Friday".
            return [
                row.saying(fill(template, Cue.KEEP, named={"<new>": said[start:stop]}), with_intent=False)
            ]
        value = Sentence.value(corpus.draw_other_value(row.intent, tag, said.forms[start:stop], rng), tag)
        refusal = fill(template, Cue.EXCLUSION, named={"<old>": value.marked(Cue.EXCLUDED)})
        telling = max((word for word in template if word != "<old>"), key=len)
        if not value or any(telling in pair and pair in taught for pair in pairwise(template)):
            return []
        if rng.random() < 0.4:
            wanted = rng.choice([row, *answered(row.saying(said[start:stop]), rng)]).typed
            link = Sentence.of(draw(corpus.cues.links if rng.random() < 0.3 else (), rng), Cue.EXCLUSION)
            refusal = refusal + link + wanted if rng.random() < 0.8 else wanted + refusal
        return [row.saying(refusal, with_intent=False)]

    return augment
