"""The JSON export of a project of Azure's Conversational Language Understanding."""

from pathlib import Path
from typing import Any

from pydantic import Field

from meant.data.examples import Dataset
from meant.errors import MeantError, excerpt
from meant.formats.tools.azure import CODE_UNITS, Export, Utterance, code_points, prebuilt_type
from meant.formats.tools.entities import Entity
from meant.formats.trees import Part, from_json
from meant.values.entries import make_entry


class _Named(Part):
    category: str


class _Label(_Named):
    offset: int
    length: int


class _Utterance(Utterance):
    entities: tuple[_Label, ...] = ()


class _Synonyms(Part):
    values: tuple[Any, ...] = ()


class _Sublist(Part):
    listKey: str
    synonyms: tuple[_Synonyms, ...] = ()


class _Component(Part):
    sublists: tuple[_Sublist, ...] = ()
    expressions: tuple[Any, ...] = ()


class _Entity(_Named):
    requiredComponents: tuple[str, ...] = ()
    prebuilts: tuple[_Named, ...] = ()
    listed: _Component | None = Field(None, alias="list")
    regex: _Component | None = None


class _Assets(Part):
    utterances: list[_Utterance]
    entities: tuple[_Entity, ...] = ()


class _Project(Part):
    stringIndexType: str = "Utf16CodeUnit"
    metadata: Part | None = None
    assets: _Assets


def read(path: Path, text: str) -> Dataset:
    project = from_json(_Project, path, text)
    if (unit := project.stringIndexType.lower()) not in CODE_UNITS:
        raise MeantError(f"{project.place}: stringIndexType: {excerpt(unit)} is not known")
    labelled = {label.category for one in project.assets.utterances for label in one.entities}
    with Export() as export:
        export.entities.language = str(getattr(project.metadata, "language", ""))
        for entity in project.assets.entities:
            with export.checking(entity.place):
                _define(export, entity, entity.category in labelled)
        for one in project.assets.utterances:
            with export.checking(one.place):
                marks = [
                    {"name": label.category}
                    | code_points(one.text, label.offset, label.offset + label.length, unit)
                    for label in one.entities
                ]
                export.keep_marked(one, marks)
    return export.entities.dataset(path, export.examples)


def _define(export: Export, entity: _Entity, learnt: bool) -> None:
    """An entity is whatever its components find, unless some are required."""
    name, required = entity.category, {one.lower() for one in entity.requiredComponents}
    rows = entity.listed.sublists if entity.listed else ()
    entries = [make_entry(row.listKey, [said for one in row.synonyms for said in one.values]) for row in rows]
    prebuilts = [one.category for one in entity.prebuilts]
    kinds = set(map(prebuilt_type, prebuilts))
    if None in kinds or len(kinds) > 1:
        export.add(entity.place, f"the prebuilt {' and '.join(prebuilts)} of {name!r} is not carried over")
    if has_regex := bool(entity.regex and entity.regex.expressions):
        export.add(entity.place, "a regex component is not carried over; slots are learnt from examples")
    is_open = "list" not in required and (learnt or has_regex or bool(prebuilts) or not entries)
    kind = kinds.pop() if len(kinds) == 1 else None
    export.define(name, Entity(entries, is_open, kind), matched=required <= {"list"})
