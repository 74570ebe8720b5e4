"""Talking around a command: "um yeah hi so I was wondering, could I, could I book, thanks"."""

import random

from meant.lang.cues import Entries
from meant.text.tags import Cue
from meant.training.augment.corpus import Augmentation, Corpus
from meant.training.rows import Row, Sentence


def pad(corpus: Corpus) -> Augmentation:
    cues = corpus.cues

    def augment(row: Row, rng: random.Random) -> list[Row]:
        def maybe(entries: Entries, probability: float) -> Sentence:
            return corpus.draw_phrase(entries if rng.random() < probability else (), Cue.FILLER, rng)

        said = row.typed
        if rng.random() < 0.25:  # A repetition, mostly of the first words.
            start = rng.choice((0, rng.choice(said.gaps[:-1])))
            again = said.forms[start : start + rng.choice((1, 1, 2, 2, 3))]
            if not said[start : start + len(again)].is_marked:
                said = said[:start] + Sentence.of(again, Cue.FILLER) + maybe(cues.fillers, 0.3) + said[start:]
        for _ in range(rng.choice((0, 0, 1, 1, 2))):
            # People hesitate before a value and within it, more than elsewhere.
            _, start, stop = rng.choice([*(said.spans or ()), (0, 0, len(said))])
            at = rng.randrange(start, stop)
            cut = said[:at] + maybe(cues.fillers, 1) + said[at:]
            said = cut if at in said.gaps else cut.without_slots()
        before = maybe(cues.openers, 0.55) + maybe(cues.fillers, 0.2) + maybe(cues.openers, 0.25)
        if remark := maybe(cues.remarks, 0.2):
            more = maybe(cues.remarks, 0.4)
            before += remark + maybe(cues.joins[:1], bool(more)) + more + maybe(cues.links, 0.8)
        after = maybe(cues.closers, 0.4) + maybe(cues.closers, 0.1)
        return [row.saying(before + maybe(cues.lead_ins, 0.4) + said + after)]

    return augment
