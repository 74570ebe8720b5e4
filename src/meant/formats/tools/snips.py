"""Snips NLU's data sets, in JSON or in YAML."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import regex

from meant.data.examples import Dataset, Example
from meant.errors import MeantError, excerpt, raise_problems
from meant.formats.markup import Piece, check_length, join_pieces
from meant.formats.source import Notes
from meant.formats.tools.entities import Entities, Entity
from meant.formats.trees import Node, as_node, noting, spoken, yaml_trees
from meant.text.fields import SlotType
from meant.values.entries import make_entry

logger = logging.getLogger(__name__)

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
_KEYS = {
    "intent": ("type", "name", "slots", "utterances"),
    "entity": ("type", "name", "values", "automatically_extensible", "use_synonyms", "matching_strictness"),
}
_DOCUMENT = regex.compile(r"""^["']?type["']?[ \t]*:[ \t]*["']?(intent|entity)\b""", regex.M | regex.I)
_SLOT = regex.compile(r"\[([^\[\]:]++)(?::([^\[\]]++))?\](?:\(([^()]*+)\))?")


def is_yaml(text: str) -> bool:
    return bool(_DOCUMENT.search(text))


def _entity(path: Path, node: Node, values: Sequence[Sequence[Any]]) -> Entity:
    if node.get("matching_strictness", 1) not in (1, "1", "1.0"):
        logger.warning(f"{path}:{node.line}: matching_strictness is not carried over; lists match by sound")
    with_synonyms = node.at("use_synonyms", bool, True)
    entries = [
        make_entry(value, synonyms if with_synonyms else ()) for value, *synonyms in filter(None, values)
    ]
    return Entity(entries, node.at("automatically_extensible", bool, True))


def read_json(path: Path, tree: Node) -> Dataset:
    examples, entities, problems = [], Entities(_BUILT_IN), list[str]()

    def piece(chunk: Node, intent: str) -> Piece:
        if not chunk.has("slot_name") and not chunk.has("entity"):
            return chunk.at("text", str), ()
        slot = chunk.at("slot_name", str)
        entities.use(slot, intent, chunk.at("entity", str))
        return chunk.at("text", str), [{"name": slot}]

    with noting(problems, path, tree):
        entities.language = tree.at("language", str, "en")
        for name, node in tree.node("entities").items():
            with noting(problems, path, node):
                if not name.startswith("snips/"):
                    data = as_node(node).nodes("data", optional=True)
                    values = [[one.at("value", str), *one.at("synonyms", list, [])] for one in data]
                    entities.own[name] = _entity(path, node, values)
        for intent, node in tree.at("intents", dict).items():
            with noting(problems, path, node):
                for one in as_node(node).nodes("utterances"):
                    with noting(problems, path, one):
                        fields = join_pieces(piece(chunk, intent) for chunk in one.nodes("data"))
                        examples.append(Example(**fields, intent=intent, file=str(path), line=one.line))
    raise_problems(problems)
    return entities.dataset(path, examples)


class YamlFiles:
    """An intent may use an entity from another file, so examples are made once all are read."""

    def __init__(self) -> None:
        self._entities = Entities(_BUILT_IN)
        self._intents: list[tuple[Path, Node]] = []

    def read(self, path: Path, text: str) -> None:
        problems: list[str] = []
        with Notes() as notes:
            for node in yaml_trees(path, text):
                with noting(problems, path, node):
                    self._document(path, as_node(node), notes)
        raise_problems(problems)

    def _document(self, path: Path, node: Node, notes: Notes) -> None:
        kind, name = node.at("type", str).lower(), node.at("name", str)
        if kind not in _KEYS:
            raise MeantError(f"type: should be intent or entity, not {excerpt(kind)}")
        node.note_others(notes, path, _KEYS[kind])
        if kind == "intent":
            self._intents.append((path, node))
        elif name in self._entities.own:
            raise MeantError(f"the entity {name!r} is defined twice")
        elif not name.startswith("snips/"):
            rows = (row if isinstance(row, list) else [row] for row in node.at("values", list, []))
            values = [[spoken(one, notes, path) for one in row] for row in rows]
            self._entities.own[name] = _entity(path, node, values)

    def dataset(self) -> Dataset:
        examples, problems = [], list[str]()
        with Notes() as notes:
            for path, node in self._intents:
                with noting(problems, path, node):
                    intent, utterances = str(node.at("name", str)), node.at("utterances", list)
                    slots = _slot_entities(node, utterances)
                    for one in utterances:
                        with noting(problems, path, one if hasattr(one, "line") else node):
                            fields = join_pieces(self._pieces(spoken(one, notes, path), intent, slots))
                            examples.append(Example(**fields, intent=intent, file=str(path), line=one.line))
        raise_problems(problems)
        return self._entities.dataset(self._intents[0][0] if self._intents else "Snips YAML", examples)

    def _pieces(self, marked: str, intent: str, slots: dict[str, str]) -> Iterator[Piece]:
        """The markup is Rasa's turned round: `[slot:entity](text)`."""
        check_length(marked)
        if regex.search(r"[\[\]]", _SLOT.sub("", marked)) or regex.search(r"\]\([^()]*+(\(|$)", marked):
            raise MeantError(f"a bracket in {excerpt(marked)} is not of the form [slot](text)")
        position = 0
        for match in _SLOT.finditer(marked):
            slot = match[1].strip()
            entity = str(match[2] or slots.get(slot, slot)).strip()
            if not entity.startswith("snips/"):
                self._entities.own.setdefault(entity, Entity())
            self._entities.use(slot, intent, entity)
            if not (text := match[3] or self._entities.next_value(entity)):
                raise MeantError(
                    f"a slot has no text, and its entity {entity!r} has no values to fill it with"
                )
            yield marked[position : match.start()], ()
            yield text, [{"name": slot}]
            position = match.end()
        yield marked[position:], ()


def _slot_entities(intent: Node, utterances: Sequence[Any]) -> dict[str, str]:
    slots = {slot.at("name", str): slot.at("entity", str) for slot in intent.nodes("slots", optional=True)}
    for match in _SLOT.finditer("\n".join(one for one in utterances if isinstance(one, str))):
        if match[2]:
            slots.setdefault(match[1].strip(), match[2].strip())
    return slots
