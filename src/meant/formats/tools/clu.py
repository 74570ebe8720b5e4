"""The JSON export of a project of Azure's Conversational Language Understanding."""

from pathlib import Path

from meant.data.examples import Dataset
from meant.errors import MeantError, excerpt, raise_problems
from meant.formats.source import Notes, choose_partition
from meant.formats.tools.azure import CODE_UNITS, Export, Mark, code_points, prebuilt_type
from meant.formats.tools.entities import Entity
from meant.formats.trees import Node, noting
from meant.values.entries import make_entry


def read(path: Path, tree: Node, partition: str | None) -> Dataset:
    partitions = []
    with Notes() as notes:
        export = Export(path, notes)
        with noting(export.problems, path, tree):
            if (unit := tree.at("stringIndexType", str, "Utf16CodeUnit").lower()) not in CODE_UNITS:
                raise MeantError(f"stringIndexType: {excerpt(unit)} is not known")
            export.entities.language = tree.node("metadata").at("language", str, "")
            utterances = tree.node("assets").nodes("utterances")
            labelled = {
                label.at("category", str)
                for one in utterances
                for label in one.nodes("entities", optional=True)
            }
            for node in tree.node("assets").nodes("entities", optional=True):
                with noting(export.problems, path, node):
                    _define_entity(export, node, node.at("category", str) in labelled)
            for utterance in utterances:
                with noting(export.problems, path, utterance):
                    labels = utterance.nodes("entities", optional=True)
                    export.add(utterance, [_mark(utterance, label, unit) for label in labels])
                    partitions.append(utterance.at("dataset", str, "").lower() or "train")
    raise_problems(export.problems)
    return export.dataset(choose_partition(path, export.examples, partitions, partition))


def _mark(utterance: Node, label: Node, unit: str) -> Mark:
    start = label.at("offset", int)
    offsets = code_points(utterance.at("text", str), start, start + label.at("length", int), unit)
    return {"name": label.at("category", str), **offsets}


def _define_entity(export: Export, node: Node, learnt: bool) -> None:
    """An entity is whatever its components find, unless some are required."""
    name = node.at("category", str)
    required = [str(one).lower() for one in node.at("requiredComponents", list, [])]
    entries = [
        make_entry(
            row.at("listKey", str),
            [s for one in row.nodes("synonyms", optional=True) for s in one.at("values", list, [])],
        )
        for row in node.node("list").nodes("sublists", optional=True)
    ]
    prebuilts = [one.at("category", str) for one in node.nodes("prebuilts", optional=True)]
    kinds = set(map(prebuilt_type, prebuilts))
    if None in kinds or len(kinds) > 1:
        export.note(node, f"the prebuilt {' and '.join(prebuilts)} of {name!r} is not carried over")
    if has_regex := bool(node.node("regex").nodes("expressions", optional=True)):
        export.note(node, "a regex component is not carried over; slots are learnt from examples")
    is_open = "list" not in required and (learnt or has_regex or bool(prebuilts) or not entries)
    entity = Entity(entries, is_open, kinds.pop() if len(kinds) == 1 else None)
    export.define(name, entity, matched=set(required) <= {"list"})
