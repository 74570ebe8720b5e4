"""Reading the slots that no word carries."""

from collections.abc import Sequence
from dataclasses import replace

from meant.errors import excerpt
from meant.model.fixed_slots import FixedSlot, features
from meant.model.graphs import Floats
from meant.parse.result import DIGITS, Slot
from meant.reasons import Doubt
from meant.text.tags import covered_words
from meant.text.words import Word

_SURE_FROM = 0.7


def read_fixed(
    fixed: Sequence[FixedSlot], words: Sequence[Word], said: Sequence[Slot], intent: int, vector: Floats
) -> tuple[Slot, ...]:
    """Each runs from 0 to 0. One that words do carry is left to them."""
    named = {(slot.name, slot.role, slot.group) for slot in said}
    if not (wanted := [one for one in fixed if intent in one.by_intent and one.label not in named]):
        return ()
    spans = [(slot.name, covered_words(words, slot.start, slot.end)) for slot in said]
    forms = tuple(word.form for word in words)
    found = features(forms, [(name, s.start, s.stop) for name, s in spans if s], intent, vector)
    slots = []
    for one in wanted:
        ranked = one.ranked(found, intent)
        sure = ranked[0][1] >= _SURE_FROM
        if sure and ranked[0][0] is None:
            continue
        # A slot that is lost may widen a command, so one that is only perhaps absent is kept, in doubt.
        (value, probability), *others = (pair for pair in ranked if pair[0] is not None)
        name, role, group = one.label
        slot = Slot(name, "", 0, 0, value, round(probability, DIGITS), role, group)
        if not sure:
            rival = next(other for other, _ in ranked if other is not value)
            doubt = "may not be meant" if rival is None else f"may be {excerpt(rival)}"
            likely = tuple(other for other, chance in others if chance >= 0.1)
            slot = replace(
                slot, alternatives=likely, doubt=Doubt("unsure_slot", f"no word carries it, and it {doubt}")
            )
        slots.append(slot)
    return tuple(slots)
