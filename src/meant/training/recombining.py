"""New sentences from old, by giving a slot another of its values."""

import random
from collections.abc import Mapping, Sequence

from meant.data.tags import WordSpan
from meant.data.words import Forms
from meant.training.rows import Row, Sentence

_VARIED_FROM = 5


class Recombiner:
    def __init__(self, rows: Sequence[Row], listed: Mapping[int, Sequence[Forms]]) -> None:
        """`listed` holds the entries of slots that have a list."""
        self._values: dict[tuple[int, int], list[Forms]] = {}
        pooled: dict[int, list[Forms]] = {}
        for row in rows:
            for slot, start, stop in row.typed.runs or ():
                self._values.setdefault((row.intent, slot), []).append(row.typed.forms[start:stop])
                pooled.setdefault(slot, []).append(row.typed.forms[start:stop])
        # Names and dates fit any intent. A few values that keep coming, such as on and off, may decide it.
        varied = {slot for slot, seen in pooled.items() if len(set(seen)) >= max(_VARIED_FROM, len(seen) / 2)}
        self._values |= {key: pooled[key[1]] for key in self._values if key[1] in varied}
        seen = {slot: set(values) for slot, values in pooled.items()}
        self._unseen = {slot: [v for v in values if v not in seen[slot]] for slot, values in listed.items()}

    def __call__(self, row: Row, share: float, rng: random.Random) -> Sentence:
        """The row's sentence, in which each slot takes another value with the chance `share`."""
        forms, runs = row.typed.forms, row.typed.runs
        if not runs or not share:
            return row.typed
        words: list[str] = []
        moved, position = [], 0
        for slot, start, stop in runs:
            words += forms[position:start]
            value = forms[start:stop]
            if rng.random() < share:
                unseen = self._unseen.get(slot)
                value = rng.choice(
                    unseen if unseen and rng.random() < 0.5 else self._values[row.intent, slot]
                )
            moved.append(WordSpan(slot, len(words), len(words) + len(value)))
            words += value
            position = stop
        return Sentence((*words, *forms[position:]), moved)
