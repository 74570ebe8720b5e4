"""The slots of a command whose text has words that were dropped or ruled out."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from itertools import groupby, pairwise, zip_longest

import numpy as np

from meant.model.graphs import Floats
from meant.parse.commands.command import Command
from meant.parse.result import Slot
from meant.parse.slots.reader import Reading, SlotReader
from meant.reasons import Doubt
from meant.text.words import Word, split_words

# A value may have a filler in it, if the tagger is this sure that it is one value.
_ONE_VALUE_FROM = 0.9


def read_command(
    command: Command, reader: SlotReader, intent: int, now: datetime | None, bias: Floats | None = None
) -> tuple[Reading, tuple[Slot, ...]]:
    """The slots, and those that were ruled out. `bias` is added to the tag scores."""
    words, excluded = command.clause.words, command.clause.excluded
    scores = command.encoded.tag_scores if bias is None else command.encoded.tag_scores + bias
    if not command.edited and not excluded:
        return reader.read(command.text, words, scores, intent, now), ()

    def read(positions: Sequence[int], eagerness: float = 0.0) -> Reading:
        if not positions:
            return Reading((), 1.0)
        part = scores[list(positions)]
        for row, position in zip(part, positions, strict=True):
            if position and position - 1 not in positions:  # It may have gone on from a word now gone.
                row[1::2] = np.maximum(row[1::2], row[2::2])
        part[:, 0] -= eagerness
        said = [words[i] for i in positions]
        reading = reader.read(only(command.text, said), said, part, intent, now)
        reading = _doubt_hesitations(reading, command.text, said)
        return reading._replace(slots=tuple(_in_text(slot, command.text) for slot in reading.slots))

    spans = [list(span) for out, span in groupby(range(len(words)), excluded.__contains__) if out]
    ruled_out = tuple(slot for span in spans for slot in read(span, eagerness=6.0).slots)
    return read([i for i in range(len(words)) if i not in excluded]), ruled_out


def only(text: str, kept: Sequence[Word]) -> str:
    """The text with spaces in place of its other words, so that offsets hold."""
    characters, spared = list(text), {word.start for word in kept}
    for word in split_words(text):
        if word.start not in spared:
            characters[word.start : word.end] = " " * (word.end - word.start)
    return "".join(characters)


def _doubt_hesitations(reading: Reading, text: str, said: Sequence[Word]) -> Reading:
    """People correct themselves with no more than a hesitation: "to Lima, uh, Oslo"."""
    gaps = [(a.end, b.start) for a, b in pairwise(said) if split_words(text[a.end : b.start])]
    slots = list(reading.slots)
    for i, (slot, following) in enumerate(zip_longest(reading.slots, reading.slots[1:])):
        is_replaced = following and following.name == slot.name and (slot.end, following.start) in gaps
        is_split = slot.confidence < _ONE_VALUE_FROM and any(slot.start < at < slot.end for at, _ in gaps)
        if (is_replaced or is_split) and not slot.doubt:
            slots[i] = replace(
                slot, doubt=Doubt("correction", "the speaker hesitates, and may have taken this back")
            )
    return reading._replace(slots=tuple(slots))


def _in_text(slot: Slot, text: str) -> Slot:
    """A slot may reach over a filler, which is in its `text` but not in its `value`."""
    said = text[slot.start : slot.end]
    if said == slot.text:
        return slot
    gap = " " if " " in said else ""
    value = gap.join(part.rstrip(",.…，") for part in slot.text.split() if split_words(part))
    return replace(slot, text=said, value=value if slot.value == slot.text else slot.value)
