"""A command's slots, from all its hypotheses."""

from datetime import datetime
from typing import NamedTuple

from meant.model.store import Model
from meant.parse.commands.command import Command, Versions
from meant.parse.result import Slot
from meant.parse.slots.edited import read_command
from meant.parse.slots.expect import Expectation
from meant.parse.slots.fixed import read_fixed
from meant.parse.slots.hypotheses import by_place, vote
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
    pooled = [name for name in question.reader.names if question.reader.is_pooled(name)]
    if not pooled:
        return filled
    slots, places = by_place(filled.reading.slots), [by_place(one.reading.slots) for one in each]
    reasons = filled.reading.reasons
    if not slots and not filled.excluded and len(asked) == 1 and asked[0] in pooled:
        slots = by_place([_whole(model, filled.command, asked[0])])
    for place, slot in list(slots.items()):
        if slot.name in pooled and slot.text:
            heard = [
                (found[place].text if place in found else _whole(model, command, slot.name).text, weight)
                for found, command, weight in zip(places, commands, weights, strict=True)
                if place in found or slot.name in asked
            ]
            slots[place] = question.reader.pooled(slot, heard, intent)
    if not filled.reading.slots:
        slots = {place: slot for place, slot in slots.items() if slot.match}
        reasons = tuple(reason for reason in reasons if not slots or reason.code != "no_value")
    return filled._replace(reading=filled.reading._replace(slots=tuple(slots.values()), reasons=reasons))


def _whole(model: Model, command: Command, name: str) -> Slot:
    """A slot of all the words, for an answer in which none was found."""
    start, end = command.clause.words[0].start, command.clause.words[-1].end
    return Slot(name, command.text[start:end], start, end, None, 0.5, type=model.manifest.slot_types[name])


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
