"""The targets that a sentence names: those that the tagger found, mended by the home's own names."""

from collections.abc import Sequence
from typing import NamedTuple

from meant.home_assistant.grammar import Grammar
from meant.home_assistant.names import Mention, Names
from meant.parse.result import Slot
from meant.text.words import Word

Place = Slot | Mention | Word


def within(inner: Place, outer: Place) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end


def overlap(one: Place, other: Place) -> bool:
    return one.start < other.end and other.start < one.end


class Found(NamedTuple):
    mentions: list[Mention]
    values: list[Slot]
    """The other slots that words carry."""
    unknown: list[Slot]
    """Targets that are not in the home."""


def takes_name(grammar: Grammar, names: Names, intent: str, name: str) -> bool:
    blocks = {form.block for form in grammar.forms[intent] if "name" in form.targets}
    return any(block.takes(entity) for entity in names.entities(name) for block in blocks)


def find_mentions(
    grammar: Grammar, names: Names, intent: str, words: Sequence[Word], slots: Sequence[Slot]
) -> Found:
    """A whole name wins over a part of it: "bedroom lamp" must not become the bedroom's lights."""
    kinds = {kind for form in grammar.forms[intent] for kind in form.targets}
    tagged = [slot for slot in slots if slot.name in kinds]
    # The words of a slot that the intent lacks, or of a value that comes twice, are left to be accounted for.
    taken = {name for form in grammar.forms[intent] for name in form.values} - kinds
    values = [*{(s.name, s.text.lower()): s for s in reversed(slots) if s.name in taken}.values()][::-1]
    heard = [Mention(s.name, str(s.value), s.start, s.end, not s.doubt) for s in tagged if s.match]
    usual = grammar.words(intent, frozenset())

    def is_meant(one: Mention) -> bool:
        beside = [slot for slot in values if overlap(slot, one)]
        fits = one.kind != "name" or takes_name(grammar, names, intent, one.value)
        if beside:  # "Red Lamp" is a name, and "red" a colour.
            is_free = any(slot.name in grammar.free_slots[intent] for slot in beside)
            is_longer = all(within(s, one) and (fits or not within(one, s)) for s in beside)
            return one.kind == "name" and is_longer and not is_free
        if any(overlap(slot, one) for slot in tagged):
            return True
        # An untagged name that stands beside a tagged one may have been taken back.
        if any(slot.name == one.kind for slot in tagged):
            return False
        if not all(word.form in usual for word in words if within(word, one)):
            return True
        area = next((other.value for other in heard if other.kind == "area"), None)
        here = any(names.home.stands_in(e, area, None) for e in names.entities(one.value))
        return fits and (one.kind != "name" or here)

    mentions: list[Mention] = []
    for rivals in names.spot(words):
        said = {slot.name for slot in tagged if overlap(slot, rivals[0])}
        fitting = [one for one in rivals if one.kind in kinds and is_meant(one)]
        one = next((one for one in fitting if one.kind in said), next(iter(fitting), None))
        is_part = one and any(within(one, other) and not within(other, one) for other in heard)
        if one and not is_part and not any(overlap(one, other) for other in mentions):
            mentions.append(one)
    mentions += [one for one in heard if not any(overlap(one, other) for other in mentions)]

    unknown = []
    for slot in tagged:
        if slot.match or any(within(slot, one) for one in mentions):
            continue
        like = [
            (kind, value)
            for kind, value in dict.fromkeys(names.like(slot.text))
            if kind in kinds and (kind != "name" or takes_name(grammar, names, intent, value))
        ]
        if len(like) == 1 and not any(overlap(slot, one) for one in mentions):
            mentions.append(Mention(*like[0], slot.start, slot.end, sure=False))
        else:
            unknown.append(slot)
    values = [slot for slot in values if not any(overlap(slot, one) for one in mentions)]
    return Found(sorted(mentions, key=lambda one: one.start), values, unknown)
