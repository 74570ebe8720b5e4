"""Words beside a typed slot that change its value and are no part of it, as in "before Friday"."""

from collections.abc import Iterable
from dataclasses import replace

from meant.data.examples import SlotLabel
from meant.errors import excerpt
from meant.lang.vocabulary import load_language
from meant.model.store import Model
from meant.parse.commands.command import Command
from meant.parse.result import Slot
from meant.parse.slots.reader import Reading
from meant.reasons import Doubt
from meant.text.tags import covered_words
from meant.text.words import Forms
from meant.values.mentions import ends_range
from meant.values.tokens import tokenise


def find_modified(forms: Forms, value: range, wordings: Iterable[Forms]) -> range | None:
    """The words of a value and of the first wording that stands around it. In those, `*` is the value."""
    for wording in wordings:
        before = wording.index("*")
        start, stop = value.start - before, value.stop + len(wording) - before - 1
        if start >= 0 and (*forms[start : value.start], "*", *forms[value.stop : stop]) == wording:
            return range(start, stop)
    return None


def doubt_modified(model: Model, command: Command, reading: Reading, intent: str) -> Reading:
    slots = tuple(
        replace(slot, doubt=Doubt("range", f"is only part of {excerpt(whole)}"))
        if slot.type and not slot.doubt and (whole := _modified(model, command, reading, intent, slot))
        else slot
        for slot in reading.slots
    )
    if slots == reading.slots or model.was_trained_on(command.text):
        return reading
    return reading._replace(slots=slots)


def _modified(model: Model, command: Command, reading: Reading, intent: str, slot: Slot) -> str | None:
    """The text of a slot and its modifier, unless another slot has the modifier or it joins a range."""
    manifest, words = model.manifest, command.clause.words
    use = model.intent_numbers[intent], SlotLabel(slot.name, slot.role, slot.group)
    kinds = (kind for kind in model.wording.modifiers if slot.type in kind.types and use not in kind.plain)
    wordings = (wording for kind in kinds for wording in kind.wordings)
    value = covered_words(words, slot.start, slot.end)
    if not value or not (found := find_modified(command.forms, value, wordings)):
        return None
    start, end = words[found.start].start, words[found[-1]].end
    others = [other for other in reading.slots if other is not slot]
    if any(other.start < end and start < other.end for other in others):
        return None
    lead = tokenise(command.text, load_language(manifest.language), start, slot.start)
    is_until = any(map(ends_range, lead))
    if is_until and any(other.type == slot.type and other.start < slot.start for other in others):
        return None
    return command.text[start:end]
