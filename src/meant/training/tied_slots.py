"""Finding slots that play one part under different intents, so that they are learnt as one.

A `song_artist` of one intent and a `book_author` of another may stand in the same places and hold alike
values. If no intent has both, the tagger can learn one tag from all their examples, and the intent says
which name it takes. Only the examples count here, never how a label is spelt.
"""

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from meant.model.manifest import TiedSlots
from meant.training.rows import Row, Sentence

_ALIKE_FROM = 0.45
_HASHES = 4096
_MIN_USES = 5


def tie_slots(rows: Sequence[Row], slot_count: int, share: bool) -> list[TiedSlots]:
    """Every slot has one pair of tags; without `share`, or without a likeness, it has that pair alone."""
    uses: list[Counter[int]] = [Counter() for _ in range(slot_count)]
    for row in rows:
        for span in row.typed.spans or ():
            uses[span.slot][row.intent] += 1
    groups = {slot: [slot] for slot in range(slot_count)}
    if share and slot_count:
        likeness = _likeness(rows, slot_count)
        owners = np.zeros((slot_count, max(row.intent for row in rows) + 1), dtype=np.float32)
        for slot, intents in enumerate(uses):
            owners[slot, list(intents)] = 1
        thin = np.array([intents.total() < _MIN_USES for intents in uses])
        likeness[(owners @ owners.T > 0) | thin | thin[:, None]] = -np.inf
        # Average linkage. Slots that share an intent are infinitely unlike, and so stay their clusters.
        while likeness.max() >= _ALIKE_FROM:
            kept, gone = sorted(divmod(int(likeness.argmax()), slot_count))
            sizes = len(groups[kept]), len(groups[gone])
            likeness[kept] = likeness[:, kept] = np.average(likeness[[kept, gone]], axis=0, weights=sizes)
            likeness[gone] = likeness[:, gone] = -np.inf
            groups[kept] += groups.pop(gone)
    tags = []
    for members in groups.values():
        usual = max(members, key=lambda slot: uses[slot].total())
        others = {intent: slot for slot in members if slot != usual for intent in uses[slot]}
        tags.append(TiedSlots(usual=usual, by_intent=others))
    return tags


def _likeness(rows: Sequence[Row], slot_count: int) -> NDArray[np.float64]:
    """The geometric mean of three cosines: of the slots' words, of the word before and of the word after."""
    counts = np.zeros((3, slot_count, _HASHES))
    for row in rows:
        forms = ("<", *row.typed.forms, ">")
        for slot, start, stop in row.typed.spans or ():
            for view, words in enumerate((forms[start + 1 : stop + 1], [forms[start]], [forms[stop + 1]])):
                counts[view, slot, [zlib.crc32(word.encode()) % _HASHES for word in words]] += 1
    unit = counts / np.linalg.norm(counts, axis=2, keepdims=True).clip(min=1)
    return np.asarray(np.cbrt((unit @ unit.swapaxes(1, 2)).prod(axis=0)))


def with_tags(rows: Sequence[Row], tags: Sequence[TiedSlots]) -> list[Row]:
    """The rows with each slot's number replaced by that of its tags."""
    numbers = {slot: i for i, tag in enumerate(tags) for slot in tag.members}

    def renumbered(typed: Sentence) -> Sentence:
        spans = typed.spans and [span._replace(slot=numbers[span.slot]) for span in typed.spans]
        return Sentence(typed.forms, spans)

    return [replace(row, typed=renumbered(row.typed)) for row in rows]
