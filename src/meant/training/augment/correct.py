"""Taking words back: "Tuesday, no sorry, Wednesday"."""

import random

from meant.lang.cues import draw
from meant.text.tags import Cue
from meant.training.augment.corpus import Augmentation, Corpus
from meant.training.rows import Row, Sentence


def correct(corpus: Corpus) -> Augmentation:
    cues = corpus.cues
    places: dict[str, list[tuple[Row, int]]] = {}
    for other in corpus.rows:
        for position, before in enumerate(("", *other.typed.forms[:-1])):
            places.setdefault(before, []).append((other, position))

    def repair(*parts: Sentence) -> Sentence:
        return sum(parts, Sentence((), ())).marked(Cue.REPAIR)

    def value(row: Row, cue: Sentence, rng: random.Random) -> Sentence | None:
        """Speakers often go back a word or two, as in "on Monday, no, on Friday"."""
        said = row.typed
        tag, start, stop = rng.choice(said.spans or ())
        old = Sentence.value(corpus.draw_other_value(row.intent, tag, said.forms[start:stop], rng), tag)
        back = max(gap for gap in said.gaps if gap <= max(0, start - rng.choice((0, 0, 0, 1, 1, 2))))
        if not old:
            return None
        if stop < len(said) and rng.random() < 0.2:  # The mistake is noticed only at the end.
            return said[:back] + repair(said[back:start], old) + said[stop:] + repair(cue) + said[back:stop]
        on = stop + (stop + 1 in said.gaps and rng.random() < 0.1)
        return said[:back] + repair(said[back:start], old, said[stop:on], cue) + said[back:]

    def words(row: Row, cue: Sentence, rng: random.Random) -> Sentence | None:
        """The wrong words are how another intent's example goes on from the same word."""
        said = row.typed
        start = rng.choice([gap for gap in said.gaps[:-1] if gap <= 4])
        other, at = rng.choice(places.get(said.forms[start - 1] if start else "") or places[""])
        wrong = other.typed[at : at + rng.choice((1, 1, 2, 2, 3))]
        if other.intent == row.intent or wrong.forms == said.forms[start : start + len(wrong)]:
            return None
        back = start - (start - 1 in said.gaps and rng.random() < 0.3)
        return said[:back] + repair(said[back:start], wrong, cue) + said[back:]

    def augment(row: Row, rng: random.Random) -> list[Row]:
        kind, cue, sentence = rng.random(), corpus.draw_phrase(cues.corrections, Cue.REPAIR, rng), None
        if cue and rng.random() < 0.15:
            cue = Sentence.of(draw(cues.fillers, rng)) + cue
        if kind < 0.15 and cues.restarts:
            other = rng.choice(corpus.rows).typed
            begun = other[: rng.choice((len(other), rng.randint(min(2, len(other)), len(other))))]
            sentence = repair(begun, corpus.draw_phrase(cues.restarts, Cue.REPAIR, rng)) + row.typed
        elif cue:
            sentence = (value if row.typed.spans and kind > 0.3 else words)(row, cue, rng)
        return [row.saying(sentence, with_intent=False)] if sentence else []

    return augment
