"""What a model is told about its slots' values: types, lists, and the values named in examples."""

import json
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from meant.config import Config
from meant.data.examples import Dataset, Example
from meant.errors import excerpt, raise_problems
from meant.text.fields import SlotType
from meant.text.words import word_forms
from meant.values.dates import ANY_TIME
from meant.values.entries import Entry, Lists
from meant.values.settings import SlotSettings
from meant.values.typed import NO_SETTINGS, read_typed, unreadable

logger = logging.getLogger(__name__)

_ALIKE_FROM = 0.75


@dataclass(frozen=True)
class SlotValues:
    types: Mapping[str, SlotType]
    lists: Lists
    open: tuple[str, ...]


def learn_values(data: Dataset, config: Config) -> SlotValues:
    """The config overrules the data's own types. A slot with no list but its examples' values is open.

    One that the config gives a type needs no example, as a dialogue can ask for it.
    """
    shown = {span.name for example in data for span in example.slots}
    asked = {name: slot.type for name, slot in config.slots.items() if slot.type}
    names = sorted(shown | asked.keys())
    raise_problems(
        [
            f"{kind}: no example has a slot {excerpt(name)}; the slots are {', '.join(names) or 'none'}"
            for kind, given in (("lists", data.lists), ("slots", {**data.slot_types, **config.slots}))
            for name in given
            if name not in names
        ]
    )
    for name in asked.keys() - shown:
        for meant in get_close_matches(name, shown - asked.keys(), 1, _ALIKE_FROM):
            logger.warning(f"slots: no example has a slot {excerpt(name)}; did you mean {excerpt(meant)}?")
    types = {**data.slot_types, **asked}
    problems = [(name, slot.misfits(types.get(name))) for name, slot in config.slots.items()]
    problems += [(name, unreadable(kind, config.language)) for name, kind in types.items()]
    raise_problems([f"slot {name!r}: {problem}" for name, found in problems for problem in found])
    for name, kind in types.items():
        _warn_of_unread(data, name, kind, config.language, config.slots.get(name, NO_SETTINGS))

    named = _named_values([example for example in data if example.slots], types)
    lists = {name: (*data.lists.get(name, ()), *named.get(name, ())) for name in {**data.lists, **named}}
    opened = {name: name not in data.lists for name in named}
    opened |= dict.fromkeys(sorted(data.open_lists), True)
    opened |= {name: slot.open for name, slot in config.slots.items() if slot.open is not None}
    return SlotValues(types, lists, tuple(name for name, is_open in opened.items() if is_open))


def _named_values(examples: Sequence[Example], types: Mapping[str, SlotType]) -> dict[str, list[Entry]]:
    """A typed slot's value is read anew each time: `tomorrow` does not stay one date."""
    entries: dict[str, dict[tuple[str, str], Entry]] = {}
    for example in examples:
        for span in example.slots:
            text = example.text[span.start : span.end]
            if span.value not in (None, text) and span.name not in types and word_forms(text):
                entry = Entry(value=span.value, synonyms=(text,))
                entries.setdefault(span.name, {})[json.dumps(span.value), text] = entry
    return {name: list(found.values()) for name, found in entries.items()}


def _warn_of_unread(data: Dataset, name: str, kind: SlotType, language: str, settings: SlotSettings) -> None:
    texts = [(e, e.text[span.start : span.end]) for e in data for span in e.slots if span.name == name]
    listed = {word_forms(said) for entry in data.lists.get(name, ()) for said in entry.names}
    texts = [(example, text) for example, text in texts if word_forms(text) not in listed]
    if unread := [
        (e, text) for e, text in texts if read_typed(kind, text, language, ANY_TIME, settings) is None
    ]:
        example, text = unread[0]
        logger.warning(
            f"{example.place}: {excerpt(text)} is not read as a {kind}, so its value would be null; "
            f"so it is with {len(unread):,} of the {len(texts):,} examples of slot {name!r}"
        )
