"""A command's result: what speaks against accepting it, its overall confidence, and the decision."""

from collections.abc import Mapping
from dataclasses import replace

from meant.errors import excerpt
from meant.model.confidence import slot_features
from meant.model.store import Model
from meant.parse.commands.command import Command
from meant.parse.decision.stray import breaks_off, stray_phrase
from meant.parse.result import DIGITS, RankedIntent, Result, Slot, decide
from meant.parse.slots.modifiers import doubt_modified
from meant.parse.slots.reader import Reading
from meant.text.words import word_forms

# The "day" of "any day but Friday" may pass for a value, but not as surely as this.
_REPLACES_FROM = 0.9


def contest(reading: Reading, rivals: Mapping[str, Reading]) -> Reading:
    """The reading, in doubt where that of a close hypothesis has other slots. `rivals` are by their text."""
    for text, rival in rivals.items():
        if (theirs := [*map(_meaning, rival.slots)]) != [*map(_meaning, reading.slots)]:
            doubt = f"the recogniser may have heard {excerpt(text)}"
            slots = [
                s if s.doubt or _meaning(s) in theirs else replace(s, doubt=doubt) for s in reading.slots
            ]
            warnings = reading.warnings + (doubt,) * (not any(slot.doubt for slot in slots))
            return reading._replace(slots=tuple(slots), sure=False, warnings=warnings)
    return reading


def conclude(
    model: Model,
    command: Command,
    ranking: tuple[RankedIntent, ...],
    reading: Reading,
    excluded: tuple[Slot, ...],
    doubts: tuple[str, ...],
) -> Result:
    """`doubts` are about the whole request. They and any others become `warnings`."""
    manifest, clause, (best, *_) = model.manifest, command.clause, ranking
    reading = doubt_modified(model, command, reading, best.intent)
    if clause.doubt:
        doubts += (f"the text {clause.doubt}",)
    elif stray := stray_phrase(model, command, reading, best.intent):
        doubts += (f"the text has {stray}, and the examples of {best.intent} seldom do",)
    elif ending := breaks_off(model, command, reading, best.intent):
        doubts += (f"the text breaks off after {ending}",)
    if clause.excluded and not excluded:
        doubts += ("the text rules out something that is no slot",)
    replacing = {slot.name for slot in reading.slots if slot.confidence >= _REPLACES_FROM}
    sure = reading.sure and not doubts and not clause.negated and all(s.name in replacing for s in excluded)

    overall = None
    if (slots_right := _slots_right(model, reading, best.intent)) is not None:
        overall = round(best.confidence * slots_right * (1 - clause.risk), DIGITS)
        if sure and overall < manifest.overall_from:
            sure = False
            doubts += ("a slot may be wrong or missed",) * (slots_right < 0.7)
    decision = decide(best.confidence, manifest.accept_from, sure)
    return Result(
        command.text,
        None if decision == "reject" else best.intent,
        best.confidence,
        decision,
        reading.slots,
        ranking,
        doubts + reading.warnings,
        overall,
        clause.negated,
        excluded,
    )


def _slots_right(model: Model, reading: Reading, intent: str) -> float | None:
    """A doubt makes the slots no better than even, and a slot with no value is of no use."""
    # Words that a type or a list has read were not misheard, however new they are.
    values = [() if s.type or s.match else word_forms(s.text) for s in reading.slots if s.text]
    probability = model.confidence.slots_right(slot_features(reading.probability, values, model.words))
    if probability is None:
        return None
    if reading.sure:
        return probability if values or model.manifest.intent_tags[model.intent_numbers[intent]] else 1.0
    return 0.0 if any(slot.value is None for slot in reading.slots) else min(probability, 0.5)


def _meaning(slot: Slot) -> tuple[object, ...]:
    """Without what two spellings of one utterance may differ in."""
    value = "".join(word_forms(slot.value)) if isinstance(slot.value, str) else slot.value
    return slot.name, slot.role, slot.group, value
