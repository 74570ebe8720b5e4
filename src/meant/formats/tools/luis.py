"""A LUIS app's JSON export. A label's `endPos` is its last character."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from meant.data.examples import Dataset
from meant.errors import MeantError
from meant.formats.source import Notes
from meant.formats.tools.azure import Export, Mark, code_points, prebuilt_type
from meant.formats.tools.entities import Entity
from meant.formats.trees import Node, noting
from meant.values.entries import make_entry


def read(path: Path, tree: Node) -> Dataset:
    with Notes() as notes:
        export = Export(path, notes)
        with noting(export.problems, path, tree):
            if str(tree.at("luis_schema_version", object)).startswith("1."):
                raise MeantError(
                    "version 1 of LUIS's schema counts labels in its own tokens, and is not read"
                )
            export.entities.language = tree.at("culture", str, "")
            _define_entities(export, tree)
            for key in ("patterns", "phraselists", "model_features"):
                if items := tree.nodes(key, optional=True):
                    export.note(items[0], f"the {key} are not carried over")
            composites = {node.at("name", str) for node in tree.nodes("composites", optional=True)}
            for utterance in tree.nodes("utterances"):
                with noting(export.problems, path, utterance):
                    export.add(utterance, _marks(export, utterance, composites))
    return export.dataset(export.examples)


def _define_entities(export: Export, tree: Node) -> None:
    own = export.entities.own
    for node in tree.nodes("closedLists", optional=True):
        with noting(export.problems, export.path, node):
            rows = node.nodes("subLists", optional=True)
            entries = [make_entry(row.at("canonicalForm", str), row.at("list", list, [])) for row in rows]
            export.define(node.at("name", str), Entity(entries, open=False))
    prebuilt = [node.at("name", str) for node in tree.nodes("prebuiltEntities", optional=True)]
    for name in (*prebuilt, *map(str, tree.at("bing_entities", list, []))):
        own[name] = Entity(type=prebuilt_type(name))
        if not own[name].type:
            export.note(tree, f"the prebuilt {name} is not carried over; a slot's value is its text")
    for node in tree.nodes("regex_entities", optional=True):
        export.note(node, "a regex entity is not carried over; slots are learnt from examples")
    learnt = [
        node
        for key in ("entities", "hierarchicals", "patternAnyEntities")
        for node in tree.nodes(key, optional=True)
    ]
    for node in learnt:
        children = [child for child in node.at("children", list, []) if isinstance(child, Node)]
        learnt += children
        # An entity may be an instance of a list or a prebuilt one, or require one as a feature.
        features = [
            feature
            for feature in node.nodes("features", optional=True)
            if feature.at("isRequired", bool, False)
        ]
        models = [node.at("instanceOf", str, ""), *(feature.at("modelName", str, "") for feature in features)]
        if not children:
            own.setdefault(node.at("name", str), next((own[m] for m in models if m in own), Entity()))


def _marks(export: Export, utterance: Node, composites: set[str]) -> list[Mark]:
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
            offsets = code_points(text, part.at("startPos", int), part.at("endPos", int) + 1, "utf16codeunit")
            if children or (name in composites and _holds_another(part, labels)):
                export.note(utterance, f"the entity {name!r} is read as its parts")
            else:
                group = str(groups[whole]) if wholes[whole] > 1 else None
                marks.append({"name": name, **offsets, "role": role or child_name or None, "group": group})
    return marks


def _holds_another(whole: Node, labels: Sequence[Node]) -> bool:
    start, end = whole.at("startPos", int), whole.at("endPos", int)
    return any(one is not whole and start <= one.at("startPos", int) <= end for one in labels)
