"""Snips NLU's data sets, in JSON or in YAML."""

from pathlib import Path
from typing import Any

import regex
from pydantic import Field

from meant.data.examples import Dataset
from meant.errors import MeantError, excerpt
from meant.formats.markup import Piece, join_pieces, read_marks
from meant.formats.source import Notes
from meant.formats.tools.entities import Entities, Entity
from meant.formats.trees import Part, checked, from_json, spoken, yaml_trees
from meant.text.fields import SlotType
from meant.values.entries import make_entry

_BUILT_IN: dict[str, SlotType] = {
    **{f"snips/{name}": "number" for name in ("number", "percentage", "amountOfMoney", "temperature")},
    "snips/ordinal": "ordinal",
    "snips/duration": "duration",
    "snips/date": "date",
    "snips/datePeriod": "date",
    "snips/time": "time",
    "snips/timePeriod": "datetime",
    "snips/datetime": "datetime",
}
_DOCUMENT = regex.compile(r"""^["']?type["']?[ \t]*:[ \t]*["']?(intent|entity)\b""", regex.M | regex.I)
_SLOT = regex.compile(r"\[([^\[\]:]++)(?::([^\[\]]++))?\](?:\(([^()]*+)\))?")


class _Chunk(Part):
    text: str
    slot_name: str = ""
    entity: str = ""


class _Utterance(Part):
    data: list[_Chunk]


class _Intent(Part):
    utterances: list[_Utterance]


class _Value(Part):
    value: str
    synonyms: tuple[Any, ...] = ()


class _Entity(Part):
    data: tuple[_Value, ...] = ()
    use_synonyms: bool = True
    automatically_extensible: bool = True
    matching_strictness: float = 1

    def read(self, notes: Notes, values: list[list[Any]]) -> Entity:
        if self.matching_strictness != 1:
            notes.add(self.place, "matching_strictness is not carried over; lists match by sound")
        entries = [make_entry(row[0], row[1:] if self.use_synonyms else ()) for row in values if row]
        return Entity(entries, self.automatically_extensible)


class _Json(Part):
    language: str = "en"
    intents: dict[str, _Intent]
    entities: dict[str, _Entity] = Field({})


class _Slot(Part):
    name: str
    entity: str


class _Document(_Entity):
    """An intent or an entity, in YAML."""

    type: str
    name: str
    slots: tuple[_Slot, ...] = ()
    utterances: tuple[Any, ...] = ()
    values: tuple[Any, ...] = ()


def is_yaml(text: str) -> bool:
    return bool(_DOCUMENT.search(text))


def read_json(path: Path, text: str) -> Dataset:
    def piece(chunk: _Chunk, intent: str) -> Piece:
        if bool(chunk.slot_name) != bool(chunk.entity):
            raise MeantError("a slot needs both `slot_name` and `entity`")
        if chunk.slot_name:
            entities.use(chunk.slot_name, intent, chunk.entity)
        return chunk.text, [{"name": chunk.slot_name}] if chunk.slot_name else ()

    file = from_json(_Json, path, text)
    entities = Entities(_BUILT_IN, file.language)
    with Notes() as notes:
        for name, entity in file.entities.items():
            with notes.checking(entity.place):
                if not name.startswith("snips/"):
                    values = [[one.value, *one.synonyms] for one in entity.data]
                    entities.own[name] = entity.read(notes, values)
        for name, intent in file.intents.items():
            for one in intent.utterances:
                with notes.checking(one.place):
                    pieces = (piece(chunk, name) for chunk in one.data)
                    notes.keep(one.place, **join_pieces(pieces), intent=name)
    return entities.dataset(path, notes.examples)


class YamlFiles:
    """An intent may use an entity from another file, so examples are made once all are read."""

    def __init__(self) -> None:
        self._entities = Entities(_BUILT_IN)
        self._intents: list[_Document] = []

    def read(self, path: Path, text: str) -> None:
        with Notes() as notes:
            for document in checked(list[_Document], yaml_trees(path, text), path):
                with notes.checking(document.place):
                    self._add(document, notes)

    def _add(self, document: _Document, notes: Notes) -> None:
        document.note_others(notes)
        if (kind := document.type.lower()) not in ("intent", "entity"):
            raise MeantError(f"type: should be intent or entity, not {excerpt(kind)}")
        if kind == "intent" and not document.utterances:
            raise MeantError("utterances: this key is missing")
        if kind == "intent":
            self._intents.append(document)
        elif document.name in self._entities.own:
            raise MeantError(f"the entity {document.name!r} is defined twice")
        elif not document.name.startswith("snips/"):
            rows = (row if isinstance(row, list) else [row] for row in document.values)
            values = [[spoken(one, notes) for one in row] for row in rows]
            self._entities.own[document.name] = document.read(notes, values)

    def dataset(self) -> Dataset:
        with Notes() as notes:
            for intent in self._intents:
                marks = _SLOT.findall("\n".join(one for one in intent.utterances if isinstance(one, str)))
                slots = {slot.strip(): entity.strip() for slot, entity, _ in reversed(marks) if entity}
                slots |= {slot.name: slot.entity for slot in intent.slots}
                for one, place in intent.each(intent.utterances):
                    with notes.checking(place):
                        notes.keep(place, **self._unmark(spoken(one, notes), intent.name, slots))
        source = self._intents[0].place.file if self._intents else "Snips YAML"
        return self._entities.dataset(source, notes.examples)

    def _unmark(self, marked: str, intent: str, slots: dict[str, str]) -> dict[str, Any]:
        """The markup is Rasa's turned round: `[slot:entity](text)`."""

        def piece(match: regex.Match[str]) -> Piece:
            slot = match[1].strip()
            if not (entity := (match[2] or slots.get(slot, slot)).strip()).startswith("snips/"):
                self._entities.own.setdefault(entity, Entity())
            self._entities.use(slot, intent, entity)
            if not (text := match[3] or self._entities.next_value(entity)):
                raise MeantError(
                    f"a slot has no text, and its entity {entity!r} has no values to fill it with"
                )
            return text, [{"name": slot}]

        if regex.search(r"[\[\]]", _SLOT.sub("", marked)) or regex.search(r"\]\([^()]*+(\(|$)", marked):
            raise MeantError(f"a bracket in {excerpt(marked)} is not of the form [slot](text)")
        return read_marks(marked, _SLOT, piece) | {"intent": intent}
