"""BIO tags: 0 is O, and slot number k has B at 2k + 1 and I at 2k + 2."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from meant.text.words import Word


class Cue(IntEnum):
    """What a word does in speech. Each word has one, beside its slot tag."""

    KEEP = 0
    FILLER = 1
    REPAIR = 2
    """Taken back, or saying so."""
    NEGATION = 3
    EXCLUSION = 4
    """Saying that a value is ruled out."""
    EXCLUDED = 5
    """That value."""
    JOIN = 6
    """Between two commands."""
    START = 7
    """The first of a command that follows another with no word between."""
    RESTRICTION = 8
    """Saying when, how long or how much, so that the command is not the same without it."""


class WordSpan(NamedTuple):
    """A slot as a span of words, with `stop` exclusive."""

    slot: int
    start: int
    stop: int


def covered_words(words: Sequence[Word], start: int, end: int) -> range:
    """The positions of the words that a span of characters touches."""
    touched = [i for i, word in enumerate(words) if word.start < end and start < word.end]
    return range(touched[0], touched[-1] + 1) if touched else range(0)


def to_tags(spans: Iterable[WordSpan], length: int) -> list[int]:
    tags = [0] * length
    for slot, start, stop in spans:
        tags[start:stop] = [2 * slot + 1] + [2 * slot + 2] * (stop - start - 1)
    return tags


def to_spans(tags: Sequence[int]) -> list[WordSpan]:
    """The inverse of `to_tags`. An I that continues nothing starts a slot."""
    spans: list[WordSpan] = []
    for position, tag in enumerate(tags):
        if tag == 0:
            continue
        slot, inside = divmod(tag - 1, 2)
        if inside and spans and (spans[-1].slot, spans[-1].stop) == (slot, position):
            spans[-1] = spans[-1]._replace(stop=position + 1)
        else:
            spans.append(WordSpan(slot, position, position + 1))
    return spans


def legal_moves(slot_count: int) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which tags may come first, and which may follow which: an I only continues its own slot."""
    tags = np.arange(2 * slot_count + 1)
    first = (tags == 0) | (tags % 2 == 1)
    slots = (tags + 1) // 2
    return first, first[None, :] | (slots[:, None] == slots[None, :])
