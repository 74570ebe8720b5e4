"""A slot that is filled twice: a choice, a list that the examples have, or words that were misread."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from meant.data.examples import SlotLabel
from meant.lang.vocabulary import Language
from meant.model.usage import Usage
from meant.parse.result import Slot
from meant.reasons import Doubt
from meant.values.tokens import tokenise

CHOICE = Doubt("ambiguous", "is a choice of several values")
TWICE = Doubt("ambiguous", "was given twice")


def label_of(slot: Slot) -> SlotLabel:
    return SlotLabel(slot.name, slot.role, slot.group)


def settle_repeats(text: str, slots: Sequence[Slot], usage: Usage, language: Language) -> tuple[Slot, ...]:
    if len(slots) < 2 or len({*map(label_of, slots)}) == len(slots):
        return tuple(slots)
    kept = [slots[0]]
    for slot in slots[1:]:
        last = kept[-1]
        gap = tokenise(text, language, last.end, slot.start) if label_of(last) == label_of(slot) else ()
        if any("or" in token.meanings for token in gap):
            others = (*last.alternatives, *[slot.value] * (slot.value is not None))
            kept[-1] = replace(
                last, text=text[last.start : slot.end], end=slot.end, alternatives=others, doubt=CHOICE
            )
        else:
            kept.append(slot)
    # A day that is said again is one day, but `two adults and two children` are not two.
    said = {(label_of(slot), slot.start if slot.type == "number" else repr(slot.value)) for slot in kept}
    values = Counter(label for label, _ in said)

    def is_once_too_often(slot: Slot) -> bool:
        repeats = usage.of(label_of(slot)).repeats
        return values[label_of(slot)] > 1 and (bool(slot.type) if repeats is None else not repeats)

    return tuple(replace(s, doubt=s.doubt or TWICE) if is_once_too_often(s) else s for s in kept)
