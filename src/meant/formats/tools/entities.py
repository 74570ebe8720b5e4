"""Other tools give each slot an entity. Here entities become the slots' lists and types."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from meant.data.examples import Dataset, Example
from meant.text.fields import SlotType, check_language
from meant.text.words import word_forms
from meant.values.entries import Entry, make_entry
from meant.values.typed import unreadable

logger = logging.getLogger(__name__)

# For a slot that a template names and leaves empty.
_SAMPLES: dict[SlotType, tuple[str, ...]] = {
    "number": ("two", "15", "forty five"),
    "ordinal": ("first", "third", "12th"),
    "duration": ("ten minutes", "an hour", "30 seconds"),
    "datetime": ("tomorrow", "at nine", "next Friday"),
    "date": ("tomorrow", "next Friday", "March 3rd"),
    "time": ("9 am", "half past six", "noon"),
    "code": ("4471", "two oh one nine", "8356"),
    "phone": ("07700 900461", "202 555 0143", "555 0199"),
    "name": ("Maria", "Sam", "Priya", "Daniel"),
}
_NEUTRAL_SAMPLES: dict[SlotType, tuple[str, ...]] = {
    "number": ("2", "15", "45"),
    "date": ("2027-03-03", "2027-11-20"),
    "time": ("9:30", "18:15"),
    "code": ("4471", "8356"),
    **{kind: _SAMPLES[kind] for kind in ("phone", "name")},
}


@dataclass(frozen=True)
class Entity:
    entries: Sequence[Entry] = ()
    open: bool = True
    type: SlotType | None = None
    samples: Sequence[str] = ()
    """What fills a template, if not the entries' values."""


class Entities:
    """A project's own entities, and which of them, or of the tool's built-in ones, each slot uses."""

    def __init__(self, built_in: Mapping[str, SlotType], language: str | None = None) -> None:
        self.own: dict[str, Entity] = {}
        self.language = language
        self._built_in = built_in
        self._used: dict[tuple[str, str | None], set[str]] = {}
        self._turns: Counter[str] = Counter()

    def use(self, slot: str, intent: str | None, entity: str) -> None:
        self._used.setdefault((slot.strip(), intent and intent.strip()), set()).add(entity)

    def next_value(self, name: str) -> str | None:
        """The entity's values in turn, to fill a template with."""
        turn, entity = self._turns[name], self._entity(name) or Entity()
        self._turns[name] += 1
        if entity.entries and not entity.samples:
            return entity.entries[turn % len(entity.entries)].names[0]
        samples = _SAMPLES if (self.language or "en").lower().startswith("en") else _NEUTRAL_SAMPLES
        texts = [*entity.samples, *(samples.get(entity.type, ()) if entity.type else ())]
        return texts[turn % len(texts)] if texts else None

    def _entity(self, name: str) -> Entity | None:
        return self.own.get(name) or (Entity(type=self._built_in[name]) if name in self._built_in else None)

    def dataset(self, source: object, examples: Sequence[Example]) -> Dataset:
        if unused := sorted(self.own.keys() - set[str]().union(*self._used.values())):
            logger.warning(
                f"{source}: no example marks these entities, which are left out: {', '.join(unused)}"
            )
        # For each slot, the intents that give it the same entities, and what they mark.
        uses: dict[str, dict[tuple[str, ...], dict[str | None, list[str]]]] = {}
        for example in examples:
            for span in example.slots:
                names = tuple(sorted(self._used[span.name, example.intent]))
                said = uses.setdefault(span.name, {}).setdefault(names, {}).setdefault(example.intent, [])
                if example.split in (None, "train"):
                    said.append(example.text[span.start : span.end])

        lists, types, opened = {}, {}, []
        for slot, groups in uses.items():
            every = sorted({name for names in groups for name in names})
            found = {name: entity for name in every if (entity := self._entity(name))}
            kinds = {entity.type for entity in found.values()}
            if len(kinds) > 1 and kinds <= {"date", "time", "datetime"}:
                kinds = {"datetime"}
            if len(found) < len(every) or len(kinds) > 1:
                logger.warning(
                    f"{source}: slot {slot!r} is {' or '.join(every)}, which is not carried over; "
                    "its value is its text, unless a config gives it a type"
                )
                continue
            if kind := kinds.pop():
                types[slot] = kind
            if is_open := any(entity.open for entity in found.values()):
                opened.append(slot)
            if is_open and not all(entity.open for entity in found.values()):
                logger.warning(f"{source}: slot {slot!r} has open and closed entities, so its list is open")
            lists[slot] = [
                entry.model_copy(update={"intents": tuple(filter(None, said))}) if len(groups) > 1 else entry
                for names, said in groups.items()
                for entry in _entries([found[name] for name in names], said.values())
            ]
        data = Dataset(examples, {slot: entries for slot, entries in lists.items() if entries}, types, opened)
        return in_language(source, data, self.language)


def _entries(entities: Sequence[Entity], said: Iterable[Sequence[str]]) -> list[Entry]:
    """What an example marks belongs to a closed entity."""
    entries = [entry for entity in entities for entry in entity.entries]
    if any(entity.open for entity in entities):
        return entries
    known = {word_forms(name) for entry in entries for name in entry.names}
    more = {word_forms(text): text for texts in said for text in reversed(texts)}
    return entries + [make_entry(text) for forms, text in more.items() if forms and forms not in known]


def in_language(source: object, data: Dataset, stated: str | None) -> Dataset:
    """The data with the language that its source states, and without the types that are not read in it."""
    try:
        language = check_language(stated.strip()) if stated else None
    except ValueError as error:
        logger.warning(f"{source}: {error}, and is passed over")
        language = None
    types = {}
    for slot, kind in data.slot_types.items():
        if causes := unreadable(kind, language or "en"):
            logger.warning(f"{source}: {causes[0]}, so the value of slot {slot!r} is its text")
        else:
            types[slot] = kind
    return Dataset(list(data), data.lists, types, data.open_lists, language)
