"""A command's slots, from all its hypotheses."""

from collections.abc import Sequence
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
from meant.reasons import Reason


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
    expect, commands, weights = question.expect, versions.commands, versions.weights.tolist()
    each = [_read(model, question, command, intent) for command in commands]
    asked, filled = expect.asked(intent) if expect else (), each[0]
    if each[1:]:
        readings, texts = [one.reading for one in each], [command.text for command in commands]
        chosen, reading = vote(readings, texts, weights, chosen, alone, asked, model.manifest.language)
        filled = each[chosen]._replace(reading=reading)
    if question.reader.pooled_names:
        slots = _with_entries(
            model, question.reader, filled, list(zip(each, weights, strict=True)), asked, intent
        )
        filled = filled._replace(reading=filled.reading._replace(slots=slots))
    if asked and expect and expect.is_named and not filled.reading.slots and not filled.excluded:
        missing = Reason("no_value", asked[0], warning="the answer has no value for what was asked")
        filled = filled._replace(reading=filled.reading._replace(reasons=(*filled.reading.reasons, missing)))
    return filled


def _with_entries(
    model: Model,
    reader: SlotReader,
    filled: Filled,
    each: Sequence[tuple[Filled, float]],
    asked: Sequence[str],
    intent: int,
) -> tuple[Slot, ...]:
    """The slots, of which each listed code or name has the entry that is nearest to all the hypotheses."""
    slots = by_place(filled.reading.slots)
    if not slots and not filled.excluded:
        slots = by_place(
            [_whole(model, filled.command, name) for name in asked[:1] if name in reader.pooled_names]
        )
    for place, slot in slots.items():
        if slot.name in reader.pooled_names and slot.text:
            heard = [
                ((own or _whole(model, one.command, slot.name)).text, weight)
                for one, weight in each
                if (own := by_place(one.reading.slots).get(place)) or slot.name in asked
            ]
            slots[place] = reader.pooled(slot, heard, intent)
    return tuple(slot for slot in slots.values() if filled.reading.slots or slot.match)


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
