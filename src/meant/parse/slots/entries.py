"""The list entry of a code or a name, which all hypotheses find together."""

import copy
from collections.abc import Sequence
from dataclasses import replace

from meant.parse.result import DIGITS, Slot
from meant.parse.slots.repeats import CHOICE, TWICE
from meant.reasons import Doubt
from meant.text.fields import SlotType
from meant.text.words import word_forms
from meant.values.lists import EntryList
from meant.values.value import Context

UNLISTED = Doubt("no_value", "is not in the slot's list")


def with_entry(
    slot: Slot,
    kind: SlotType,
    heard: Sequence[tuple[str, float]],
    entries: EntryList,
    is_open: bool,
    context: Context,
) -> Slot:
    """`heard` is the slot's text in each hypothesis, with its weight."""
    if slot.doubt is CHOICE:
        return slot
    texts, weights = zip(*heard, strict=True)
    match = entries.nearest(kind, texts, context, weights)
    if not match and slot.value is None:  # A word such as `mum` may stand for a number.
        match = entries.find(word_forms(slot.text))
    # Where any code may come, one that is nearly an entry is more often another.
    is_own = is_open and slot.value is not None and kind != "name" and match and match.distance
    if not match or is_own or (is_open and not match.sure):
        return slot if is_open or slot.match else replace(slot, doubt=slot.doubt or UNLISTED)
    is_about_words = slot.doubt is TWICE or (slot.doubt and slot.doubt.code in ("correction", "unused_words"))
    value, alternatives = copy.deepcopy((match.value, match.alternatives))
    shares = [1 / rank for rank in range(1, len(alternatives) + 2)]
    return replace(
        slot,
        value=value,
        match=match.kind,
        alternatives=alternatives,
        support=tuple(round(share / sum(shares), DIGITS) for share in shares),
        doubt=slot.doubt if is_about_words else match.doubt,
    )
