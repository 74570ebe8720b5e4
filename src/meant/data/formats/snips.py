"""Snips NLU's data sets, in JSON or in YAML."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import regex

from meant.data.entries import make_entry
from meant.data.examples import Dataset, Example
from meant.data.fields import SlotType
from meant.data.formats.entities import Entity, with_entities
from meant.data.formats.markup import Piece, check_length, join_pieces
from meant.data.formats.trees import Node, as_node, json_tree, noting, yaml_trees
from meant.errors import MeantError, excerpt, raise_problems

logger = logging.getLogger(__name__)

_BUILT_IN: dict[str, SlotType] = {
    "snips/number": "number",
    "snips/percentage": "number",
    "snips/ordinal": "ordinal",
    "snips/duration": "duration",
    **{f"snips/{name}": "datetime" for name in ("datetime", "date", "time", "datePeriod", "timePeriod")},
}
# For a slot that an utterance names and leaves empty.
_SAMPLES = {
    "number": ("two", "15", "forty five"),
    "ordinal": ("first", "third", "12th"),
    "duration": ("ten minutes", "an hour", "30 seconds"),
    "datetime": ("tomorrow", "at nine", "next Friday"),
}
_DOCUMENT = regex.compile(r"""^["']?type["']?[ \t]*:[ \t]*["']?(intent|entity)\b""", regex.M | regex.I)
_SLOT = regex.compile(r"\[([^\[\]:]++)(?::([^\[\]]++))?\](?:\(([^()]*+)\))?")


def is_json(text: str) -> bool:
    return all(regex.search(rf'(?i)"{key}"\s*:', text) for key in ("intents", "utterances"))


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


def read_json(path: Path, text: str) -> Dataset:
    tree, examples, entities, language = json_tree(path, text), [], {}, "en"
    used: dict[str, set[str]] = {}
    problems: list[str] = []

    def piece(chunk: Node) -> Piece:
        if not chunk.has("slot_name") and not chunk.has("entity"):
            return chunk.at("text", str), ()
        slot = chunk.at("slot_name", str).strip()
        used.setdefault(slot, set()).add(chunk.at("entity", str))
        return chunk.at("text", str), [{"name": slot}]

    with noting(problems, path, tree):
        language = as_node(tree).at("language", str, "en")
        for name, node in tree.at("entities", dict, {}).items():
            with noting(problems, path, node):
                if not name.startswith("snips/"):
                    data = as_node(node).nodes("data", optional=True)
                    values = [[one.at("value", str), *one.at("synonyms", list, [])] for one in data]
                    entities[name] = _entity(path, node, values)
        for intent, node in tree.at("intents", dict).items():
            with noting(problems, path, node):
                for one in as_node(node).nodes("utterances"):
                    with noting(problems, path, one):
                        fields = join_pieces(map(piece, one.nodes("data")))
                        examples.append(Example(**fields, intent=intent, file=str(path), line=one.line))
    raise_problems(problems)
    return with_entities(path, examples, used, entities, _BUILT_IN, language)


class YamlFiles:
    """An intent may use an entity from another file, so examples are made once all are read."""

    def __init__(self) -> None:
        self._entities: dict[str, Entity] = {}
        self._intents: list[tuple[Path, Node]] = []
        self._used: dict[str, set[str]] = {}
        self._filled: Counter[str] = Counter()

    def read(self, path: Path, text: str) -> None:
        problems: list[str] = []
        for node in yaml_trees(path, text):
            with noting(problems, path, node):
                kind, name = as_node(node).at("type", str).lower(), node.at("name", str)
                if kind == "intent":
                    self._intents.append((path, node))
                elif kind != "entity":
                    raise MeantError(f"type: should be intent or entity, not {excerpt(kind)}")
                elif name in self._entities:
                    raise MeantError(f"the entity {name!r} is defined twice")
                elif not name.startswith("snips/"):
                    values = [v if isinstance(v, list) else [v] for v in node.at("values", list, [])]
                    self._entities[name] = _entity(path, node, values)
        raise_problems(problems)

    def dataset(self) -> Dataset:
        examples, problems = [], list[str]()
        for path, node in self._intents:
            with noting(problems, path, node):
                slots = {s.at("name", str): s.at("entity", str) for s in node.nodes("slots", optional=True)}
                utterances = node.at("utterances", list)
                for match in _SLOT.finditer("\n".join(one for one in utterances if isinstance(one, str))):
                    if match[2]:
                        slots.setdefault(match[1].strip(), match[2].strip())
                for one in utterances:
                    with noting(problems, path, one):
                        fields, intent = join_pieces(self._pieces(one, slots)), str(node.at("name", str))
                        examples.append(Example(**fields, intent=intent, file=str(path), line=one.line))
        raise_problems(problems)
        for name in set[str]().union(*self._used.values()):
            if not name.startswith("snips/"):
                self._entities.setdefault(name, Entity((), open=True))
        source = self._intents[0][0] if self._intents else "Snips YAML"
        return with_entities(source, examples, self._used, self._entities, _BUILT_IN, "en")

    def _pieces(self, marked: Any, slots: dict[str, str]) -> Iterator[Piece]:
        """The markup is Rasa's turned round: `[slot:entity](text)`."""
        if not isinstance(marked, str):
            raise MeantError(f"an utterance should be text, in quotes if need be, not {excerpt(marked)}")
        check_length(marked)
        if regex.search(r"[\[\]]", _SLOT.sub("", marked)) or regex.search(r"\]\([^()]*+(\(|$)", marked):
            raise MeantError(f"a bracket in {excerpt(marked)} is not of the form [slot](text)")
        position = 0
        for match in _SLOT.finditer(marked):
            slot = match[1].strip()
            entity = str(match[2] or slots.get(slot, slot)).strip()
            self._used.setdefault(slot, set()).add(entity)
            yield marked[position : match.start()], ()
            yield match[3] or self._next_value(entity), [{"name": slot}]
            position = match.end()
        yield marked[position:], ()

    def _next_value(self, entity: str) -> str:
        turn = self._filled[entity]
        self._filled[entity] += 1
        if entity in self._entities and (entries := self._entities[entity].entries):
            return entries[turn % len(entries)].names[0]
        if entity in _BUILT_IN:
            return _SAMPLES[_BUILT_IN[entity]][turn % 3]
        raise MeantError(f"a slot has no text, and its entity {entity!r} has no values to fill it with")
