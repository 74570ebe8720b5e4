"""New rows from the user's own, drawn anew each epoch. Each file makes one `Augmentation` from a `Corpus`."""

import random
from collections.abc import Callable, Collection, Mapping, Sequence

from meant.config import ENGLISH_ENCODER, MULTILINGUAL_ENCODER
from meant.training.augment.answer import answer
from meant.training.augment.ask_about import ask_about
from meant.training.augment.coordinate import coordinate
from meant.training.augment.corpus import Augmentation, Corpus
from meant.training.augment.correct import correct
from meant.training.augment.cross_values import cross_values
from meant.training.augment.exclude import exclude
from meant.training.augment.explain import explain
from meant.training.augment.join import join
from meant.training.augment.mishear import mishear
from meant.training.augment.negate import negate
from meant.training.augment.new_words import new_words
from meant.training.augment.out_of_scope import out_of_scope
from meant.training.augment.pad import pad
from meant.training.augment.ramble import ramble
from meant.training.augment.refuse import refuse
from meant.training.augment.restrict import restrict
from meant.training.augment.shorten import shorten
from meant.training.augment.swap_values import swap_values
from meant.training.augment.word_dropout import word_dropout
from meant.training.rows import Row

_Way = tuple[Callable[[Corpus], Augmentation], ...]
# Cues need this many rows an epoch however few the examples are. The multilingual encoder has no adapter.
_FEWEST = {ENGLISH_ENCODER: 45, MULTILINGUAL_ENCODER: 130}
# The ways to say a command, each with how often it is drawn. Several in a row are applied in that order.
_SPOKEN: dict[_Way, int] = {
    (negate,): 20,
    (correct,): 24,
    (exclude,): 16,
    (join,): 15,
    (pad,): 11,
    (restrict,): 24,
    (refuse,): 18,
    (explain,): 7,
    (ramble,): 5,
    (coordinate,): 5,
    (answer,): 14,
    (new_words,): 10,
    (out_of_scope,): 56,
    (ask_about,): 17,
    (shorten,): 5,
    (shorten, join): 7,
    (shorten, correct): 2,
    (shorten, negate, join): 2,
    (negate, join): 3,
    (negate, pad): 3,
    (correct, join): 1,
    (correct, pad): 2,
    (coordinate, join): 1,
    (new_words, pad): 3,
    (join, pad): 2,
    (restrict, pad): 2,
    (answer, correct): 8,
    (answer, exclude): 12,
    (answer, pad): 2,
}


def as_heard(corpus: Corpus) -> Augmentation:
    """The row, with other values and a recogniser's mistakes, and others with its slots in new orders."""
    steps, cross = [make(corpus) for make in (swap_values, mishear, word_dropout)], cross_values(corpus)
    return lambda row, rng: [*_chain(steps, row, rng), *cross(row, rng)]


def as_spoken(corpus: Corpus, without: Collection[object] = ()) -> Augmentation:
    """The row as people may say it, in a way that suits it and has none of the steps `without`."""
    ways = {way: weight for way, weight in _SPOKEN.items() if not any(step in without for step in way)}
    made = {make: make(corpus) for make in {make for way in ways for make in way}}
    first = [make(corpus) for make in (swap_values, mishear)]
    marking = {way: weight for way, weight in ways.items() if way not in [(out_of_scope,), (ask_about,)]}
    config, more = corpus.plan.config, 0
    if config.encoder in _FEWEST and config.spoken_rate:
        more = round(_FEWEST[config.encoder] / (config.spoken_rate * len(corpus.rows))) - 1

    def said(row: Row, among: Mapping[_Way, int], rng: random.Random) -> Sequence[Row]:
        for way in rng.choices(list(among), list(among.values()), k=5):
            if rows := _chain([*first, *map(made.__getitem__, way)], row, rng):
                return rows
        return []

    def augment(row: Row, rng: random.Random) -> Sequence[Row]:
        others = (new for one in rng.choices(corpus.rows, k=more) for new in said(one, marking, rng))
        return [*said(row, ways, rng), *(new.saying(new.typed, with_intent=False) for new in others)]

    return augment


def _chain(steps: Sequence[Augmentation], row: Row, rng: random.Random) -> list[Row]:
    rows = [row]
    for step in steps:
        rows = [new for old in rows for new in step(old, rng)]
    return rows
