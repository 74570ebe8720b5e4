"""A command's slots, from all its hypotheses."""

from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from meant.errors import excerpt
from meant.model.store import Model
from meant.parse.commands.command import Command, Versions
from meant.parse.commands.vote import CLOSE
from meant.parse.result import Slot
from meant.parse.slots.edited import read_command
from meant.parse.slots.expect import Expectation
from meant.parse.slots.fixed import read_fixed
from meant.parse.slots.reader import Reading, SlotReader
from meant.reasons import Doubt, Reason
from meant.text.words import word_forms


class Question(NamedTuple):
    """What a request says about how its slots are to be read."""

    reader: SlotReader
    """It has the request's lists."""
    now: datetime | None
    expect: Expectation | None


class Filled(NamedTuple):
    command: Command
    """The hypothesis that the slots were read from."""
    reading: Reading
    excluded: tuple[Slot, ...]


def read_slots(
    model: Model, question: Question, versions: Versions, intent: int, chosen: int, alone: bool
) -> Filled:
    """`chosen` is the hypothesis that agrees best with the intent. Commands that are not `alone` in their
    text must all be read from it.
    """
    commands, weights = versions
    filled = _read(model, question, commands[chosen], intent)
    for i, (other, weight) in enumerate(zip(commands, weights, strict=True)):
        if i != chosen and weight >= CLOSE * weights[chosen]:
            rival = _read(model, question, other, intent).reading
            if [*map(_meaning, rival.slots)] != [*map(_meaning, filled.reading.slots)]:
                return filled._replace(reading=_contest(filled.reading, rival, other.text))
    return filled


def _read(model: Model, question: Question, command: Command, intent: int) -> Filled:
    bias = question.expect.bias(command, intent) if question.expect else None
    reading, excluded = read_command(command, question.reader, intent, question.now, bias)
    known, words = model.manifest.fixed_slots, command.clause.words
    if known and (fixed := read_fixed(known, words, reading.slots, intent, command.encoded.vector)):
        probability = reading.probability * min(slot.confidence for slot in fixed)
        reading = reading._replace(slots=(*fixed, *reading.slots), probability=probability)
    return Filled(command, reading, excluded)


def _contest(reading: Reading, rival: Reading, text: str) -> Reading:
    doubt, theirs = (
        Doubt("misheard", f"the recogniser may have heard {excerpt(text)}"),
        [*map(_meaning, rival.slots)],
    )
    slots = tuple(s if s.doubt or _meaning(s) in theirs else replace(s, doubt=doubt) for s in reading.slots)
    unplaced = (Reason("misheard", warning=doubt),) * (not any(slot.doubt for slot in slots))
    return reading._replace(slots=slots, reasons=reading.reasons + unplaced)


def _meaning(slot: Slot) -> tuple[object, ...]:
    """Without what two spellings of one utterance may differ in."""
    value = "".join(word_forms(slot.value)) if isinstance(slot.value, str) else slot.value
    return slot.name, slot.role, slot.group, value
