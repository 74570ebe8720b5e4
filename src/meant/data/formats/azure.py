"""Exports of LUIS, and of Conversational Language Understanding (CLU), which took its place in Azure."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from meant.data.entries import make_entry
from meant.data.examples import Dataset, Example
from meant.data.fields import SlotType, check_text
from meant.data.formats.entities import Entities, Entity
from meant.data.formats.source import Notes, choose_partition
from meant.data.formats.trees import Node, noting
from meant.data.words import Forms, split_words, word_forms
from meant.errors import MeantError, excerpt, raise_problems

Mark = dict[str, Any]
"""The fields of a `Span`."""

_QUANTITIES = ("number", "percentage", "age", "money", "currency", "temperature", "dimension")
# Both services' names, as `_prebuilt` spells them.
_PREBUILT: dict[str, SlotType] = {
    **dict.fromkeys(_QUANTITIES, "number"),
    "ordinal": "ordinal",
    "datetime": "datetime",
    "phonenumber": "phone",
}
_ENCODINGS = {
    "utf8codeunit": ("utf-8", 1),
    "utf16codeunit": ("utf-16-le", 2),
    "utf32codeunit": ("utf-32-le", 4),
}
_MAX_LISTED_WORDS = 12


def _prebuilt(name: str) -> SlotType | None:
    return _PREBUILT.get(name.lower().rpartition(".")[2].removesuffix("v2").replace(" ", ""))


def _offsets(text: str, start: int, end: int, unit: str) -> Mark:
    """From the export's code units to code points."""
    encoding, width = _ENCODINGS[unit]
    try:
        units = check_text(text).encode(encoding)
        if not 0 <= start < end <= len(units) // width:
            raise ValueError(f"a label runs from {start} to {end}, which is not within {excerpt(text)}")
        return {
            key: len(units[: at * width].decode(encoding)) for key, at in (("start", start), ("end", end))
        }
    except UnicodeDecodeError:
        raise MeantError(f"a label from {start} to {end} cuts a character of {excerpt(text)}") from None
    except ValueError as error:
        raise MeantError(str(error)) from None


class _Export:
    def __init__(self, path: Path, notes: Notes) -> None:
        self.path, self.notes = path, notes
        self.entities = Entities({})
        self.examples: list[Example] = []
        self.problems: list[str] = []
        self._listed: dict[Forms, set[str]] = {}

    def note(self, node: Node, cause: str) -> None:
        self.notes.add(f"{self.path}:{node.line}", cause)

    def define(self, name: str, entity: Entity, matched: bool = True) -> None:
        """A list that is `matched` finds its entries in any utterance, labelled or not."""
        self.entities.own[name] = entity
        for entry in entity.entries if matched else ():
            for said in entry.names:
                self._listed.setdefault(word_forms(said), set()).add(name)

    def add(self, utterance: Node, marks: Sequence[Mark]) -> None:
        text, name = utterance.at("text", str), utterance.at("intent", str)
        intent = None if name == "None" else name
        marks = [*marks, *(self._listed_marks(utterance, text, marks) if intent else ())]
        for mark in marks:
            self.entities.own.setdefault(mark["name"], Entity())
            self.entities.use(mark["name"], intent, mark["name"])
        slots: Any = marks
        self.examples.append(Example(text, intent, slots, file=str(self.path), line=utterance.line))

    def _listed_marks(self, utterance: Node, text: str, marks: Sequence[Mark]) -> Iterator[Mark]:
        words = split_words(text) if self._listed else []
        # A labelled word is in no entry.
        forms = tuple(
            "" if any(w.start < m["end"] and m["start"] < w.end for m in marks) else w.form for w in words
        )
        start = 0
        while start < len(words):
            stops = range(min(len(words), start + _MAX_LISTED_WORDS), start, -1)
            stop = next((stop for stop in stops if forms[start:stop] in self._listed), None)
            if stop and len(names := self._listed[forms[start:stop]]) > 1:
                self.note(utterance, f"words in the lists {' and '.join(sorted(names))} are left unmarked")
            elif stop:
                self.note(
                    utterance, "a list's entry has no label, and is marked as the service would find it"
                )
                yield {"name": min(names), "start": words[start].start, "end": words[stop - 1].end}
            start = stop or start + 1

    def dataset(self, examples: Sequence[Example]) -> Dataset:
        raise_problems(self.problems)
        return self.entities.dataset(self.path, examples)


def read_luis(path: Path, tree: Node) -> Dataset:
    with Notes() as notes:
        export = _Export(path, notes)
        with noting(export.problems, path, tree):
            if str(tree.at("luis_schema_version", object)).startswith("1."):
                raise MeantError(
                    "version 1 of LUIS's schema counts labels in its own tokens, and is not read"
                )
            export.entities.language = tree.at("culture", str, "")
            _luis_entities(export, tree)
            for key in ("patterns", "phraselists", "model_features"):
                if items := tree.nodes(key, optional=True):
                    export.note(items[0], f"the {key} are not carried over")
            composites = {node.at("name", str) for node in tree.nodes("composites", optional=True)}
            for utterance in tree.nodes("utterances"):
                with noting(export.problems, path, utterance):
                    export.add(utterance, _luis_marks(export, utterance, composites))
    return export.dataset(export.examples)


def _luis_entities(export: _Export, tree: Node) -> None:
    own = export.entities.own
    for node in tree.nodes("closedLists", optional=True):
        with noting(export.problems, export.path, node):
            rows = node.nodes("subLists", optional=True)
            entries = [make_entry(row.at("canonicalForm", str), row.at("list", list, [])) for row in rows]
            export.define(node.at("name", str), Entity(entries, open=False))
    prebuilt = [node.at("name", str) for node in tree.nodes("prebuiltEntities", optional=True)]
    for name in (*prebuilt, *map(str, tree.at("bing_entities", list, []))):
        own[name] = Entity(type=_prebuilt(name))
        if not own[name].type:
            export.note(tree, f"the prebuilt {name} is not carried over; a slot's value is its text")
    for node in tree.nodes("regex_entities", optional=True):
        export.note(node, "a regex entity is not carried over; slots are learnt from examples")
    learnt = [
        node for key in ("entities", "hierarchicals", "patternAnyEntities") for node in tree.nodes(key, True)
    ]
    for node in learnt:
        children = [child for child in node.at("children", list, []) if isinstance(child, Node)]
        learnt += children
        # An entity may be an instance of a list or a prebuilt one, or require one as a feature.
        features = [
            feature for feature in node.nodes("features", True) if feature.at("isRequired", bool, False)
        ]
        models = [node.at("instanceOf", str, ""), *(feature.at("modelName", str, "") for feature in features)]
        if not children:
            own.setdefault(node.at("name", str), next((own[m] for m in models if m in own), Entity()))


def _luis_marks(export: _Export, utterance: Node, composites: set[str]) -> list[Mark]:
    """Slots do not nest, so parts stand for their whole. A whole that is repeated numbers their groups."""
    text, labels = utterance.at("text", str), utterance.nodes("entities", optional=True)
    wholes = Counter(label.at("entity", str) for label in labels if label.at("children", list, []))
    marks, groups = [], Counter[str]()
    for label in sorted(labels, key=lambda label: label.at("startPos", int)):
        whole = label.at("entity", str)
        groups[whole] += 1
        parts = [(label, label.at("role", str, ""))]
        for part, role in parts:
            children = part.nodes("children", optional=True)
            parts += [(child, child.at("role", str, "") or role) for child in children]
            name, _, child_name = part.at("entity", str).removeprefix("builtin.").partition("::")
            offsets = _offsets(text, part.at("startPos", int), part.at("endPos", int) + 1, "utf16codeunit")
            if children or (name in composites and _holds_another(part, labels)):
                export.note(utterance, f"the entity {name!r} is read as its parts")
            else:
                group = str(groups[whole]) if wholes[whole] > 1 else None
                marks.append({"name": name, **offsets, "role": role or child_name or None, "group": group})
    return marks


def _holds_another(whole: Node, labels: Sequence[Node]) -> bool:
    start, end = whole.at("startPos", int), whole.at("endPos", int)
    return any(one is not whole and start <= one.at("startPos", int) <= end for one in labels)


def read_clu(path: Path, tree: Node, partition: str | None) -> Dataset:
    partitions = []
    with Notes() as notes:
        export = _Export(path, notes)
        with noting(export.problems, path, tree):
            if (unit := tree.at("stringIndexType", str, "Utf16CodeUnit").lower()) not in _ENCODINGS:
                raise MeantError(f"stringIndexType: {excerpt(unit)} is not known")
            export.entities.language = tree.node("metadata").at("language", str, "")
            utterances = tree.node("assets").nodes("utterances")
            labelled = {
                label.at("category", str) for one in utterances for label in one.nodes("entities", True)
            }
            for node in tree.node("assets").nodes("entities", optional=True):
                with noting(export.problems, path, node):
                    _clu_entity(export, node, node.at("category", str) in labelled)
            for utterance in utterances:
                with noting(export.problems, path, utterance):
                    export.add(
                        utterance,
                        [_clu_mark(utterance, one, unit) for one in utterance.nodes("entities", True)],
                    )
                    partitions.append(utterance.at("dataset", str, "").lower() or "train")
    raise_problems(export.problems)
    return export.dataset(choose_partition(path, export.examples, partitions, partition))


def _clu_mark(utterance: Node, label: Node, unit: str) -> Mark:
    start = label.at("offset", int)
    offsets = _offsets(utterance.at("text", str), start, start + label.at("length", int), unit)
    return {"name": label.at("category", str), **offsets}


def _clu_entity(export: _Export, node: Node, learnt: bool) -> None:
    """An entity is whatever its components find, unless some are required."""
    name, required = (
        node.at("category", str),
        [str(one).lower() for one in node.at("requiredComponents", list, [])],
    )
    entries = [
        make_entry(
            row.at("listKey", str),
            [s for one in row.nodes("synonyms", True) for s in one.at("values", list, [])],
        )
        for row in node.node("list").nodes("sublists", optional=True)
    ]
    prebuilts = [one.at("category", str) for one in node.nodes("prebuilts", optional=True)]
    kinds = set(map(_prebuilt, prebuilts))
    if None in kinds or len(kinds) > 1:
        export.note(node, f"the prebuilt {' and '.join(prebuilts)} of {name!r} is not carried over")
    if has_regex := bool(node.node("regex").nodes("expressions", optional=True)):
        export.note(node, "a regex component is not carried over; slots are learnt from examples")
    is_open = "list" not in required and (learnt or has_regex or bool(prebuilts) or not entries)
    entity = Entity(entries, is_open, kinds.pop() if len(kinds) == 1 else None)
    export.define(name, entity, matched=set(required) <= {"list"})
