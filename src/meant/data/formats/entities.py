"""Snips and Dialogflow give each slot an entity. Here entities become the slots' lists and types."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from meant.data.entries import Entry, make_entry
from meant.data.examples import Dataset, Example
from meant.data.fields import SlotType
from meant.data.words import word_forms

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Entity:
    entries: Sequence[Entry]
    open: bool


def with_entities(
    source: object,
    examples: Sequence[Example],
    used: Mapping[str, set[str]],
    entities: Mapping[str, Entity],
    built_in: Mapping[str, SlotType],
    language: str,
) -> Dataset:
    """`used` has the names of each slot's entities, which may differ from intent to intent."""
    if unused := sorted(entities.keys() - set[str]().union(*used.values())):
        logger.warning(f"{source}: no example uses these entities, which are left out: {', '.join(unused)}")
    said: dict[str, list[str]] = {}
    for example in examples:
        for span in example.slots:
            said.setdefault(span.name, []).append(example.text[span.start : span.end])

    lists, types, opened = {}, {}, []
    for slot, texts in said.items():
        names = sorted(used[slot])
        kinds = {built_in.get(name) for name in names}
        if all(name in entities for name in names):
            entries = [entry for name in names for entry in entities[name].entries]
            if any(entities[name].open for name in names):
                opened.append(slot)
            else:  # In both tools, what an example marks belongs to the entity.
                known = {word_forms(name) for entry in entries for name in entry.names}
                more = {word_forms(text): text for text in reversed(texts)}
                entries += [make_entry(text) for forms, text in more.items() if forms not in known]
            lists[slot] = entries
        elif len(kinds) == 1 and (kind := kinds.pop()) and language.lower().startswith("en"):
            types[slot] = kind
        else:
            logger.warning(
                f"{source}: slot {slot!r} is {' or '.join(names)}, which is not carried over; "
                "its value is its text, unless a config gives it a type"
            )
    return Dataset(examples, {slot: entries for slot, entries in lists.items() if entries}, types, opened)
