"""A command's slots, from all its hypotheses."""

from datetime import datetime
from typing import NamedTuple

from meant.model.store import Model
from meant.parse.commands.command import Command, Versions
from meant.parse.result import Slot
from meant.parse.slots.edited import read_command
from meant.parse.slots.expect import Expectation
from meant.parse.slots.fixed import read_fixed
from meant.parse.slots.hypotheses import vote
from meant.parse.slots.reader import Reading, SlotReader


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
    commands, weights = versions[0], versions.weights.tolist()
    each = [_read(model, question, command, intent) for command in commands]
    asked, filled = question.expect.asked(intent) if question.expect else (), each[0]
    if each[1:]:
        readings, texts = [one.reading for one in each], [command.text for command in commands]
        chosen, reading = vote(readings, texts, weights, chosen, alone, asked, model.manifest.language)
        filled = each[chosen]._replace(reading=reading)
    return filled


def _read(model: Model, question: Question, command: Command, intent: int) -> Filled:
    if question.expect:
        reading, excluded = question.expect.read(command, intent)
    else:
        reading, excluded = read_command(command, question.reader, intent, question.now)
    known, words = model.manifest.fixed_slots, command.clause.words
    if known and (fixed := read_fixed(known, words, reading.slots, intent, command.encoded.vector)):
        probability = reading.probability * min(slot.confidence for slot in fixed)
        reading = reading._replace(slots=(*fixed, *reading.slots), probability=probability)
    return Filled(command, reading, excluded)
