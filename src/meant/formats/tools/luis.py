"""A LUIS app's JSON export. A label's `endPos` is its last character."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from meant.data.examples import Dataset
from meant.errors import MeantError
from meant.formats.tools.azure import Export, Mark, Utterance, code_points, prebuilt_type
from meant.formats.tools.entities import Entity
from meant.formats.trees import Keys, Part, from_json
from meant.values.entries import make_entry

_OrItsName = BeforeValidator(lambda given: Keys(name=given) if isinstance(given, str) else given)


class _Feature(Part):
    modelName: str = ""
    isRequired: bool = False


class _SubList(Part):
    canonicalForm: str
    synonyms: list[Any] = Field([], alias="list")


class _Entity(Part):
    name: str
    children: tuple[Annotated["_Entity", _OrItsName], ...] = ()
    instanceOf: str = ""
    features: tuple[_Feature, ...] = ()
    subLists: tuple[_SubList, ...] = ()


class _Label(Part):
    entity: str
    startPos: int
    endPos: int
    role: str = ""
    children: list["_Label"] = Field([])


class _Utterance(Utterance):
    entities: tuple[_Label, ...] = ()


class _App(Part):
    luis_schema_version: str | float
    culture: str = ""
    utterances: list[_Utterance]
    closedLists: tuple[_Entity, ...] = ()
    prebuiltEntities: tuple[_Entity, ...] = ()
    bing_entities: tuple[Annotated[_Entity, _OrItsName], ...] = ()
    entities: tuple[_Entity, ...] = ()
    hierarchicals: tuple[_Entity, ...] = ()
    composites: tuple[_Entity, ...] = ()


def read(path: Path, text: str) -> Dataset:
    app = from_json(_App, path, text)
    if str(app.luis_schema_version).startswith("1."):
        raise MeantError(
            f"{path}: version 1 of LUIS's schema counts labels in its own tokens, and is not read"
        )
    with Export() as export:
        export.entities.language = app.culture
        for key in ("patterns", "phraselists", "model_features", "regex_entities"):
            if getattr(app, key, None):
                export.add(path, f"the {key} are not carried over; slots are learnt from examples")
        wholes = _define_entities(export, app)
        for one in app.utterances:
            with export.checking(one.place):
                export.keep_marked(one, _marks(export, one, _nested(one.entities, wholes)))
    return export.entities.dataset(path, export.examples)


def _define_entities(export: Export, app: _App) -> list[str]:
    """Gives the entities that have parts, the outer ones first."""
    own, made_of = export.entities.own, export.made_of
    for node in app.closedLists:
        with export.checking(node.place):
            entries = [make_entry(row.canonicalForm, row.synonyms) for row in node.subLists]
            export.define(node.name, Entity(entries, open=False))
    for node in (*app.prebuiltEntities, *app.bing_entities):
        own[node.name] = Entity(type=prebuilt_type(node.name))
        if not own[node.name].type:
            export.add(app.place, f"the prebuilt {node.name} is not carried over; a slot's value is its text")
    learnt = [*app.entities, *app.hierarchicals]
    for node in learnt:
        learnt += node.children
        # An entity may be an instance of a list or a prebuilt one, or require one as a feature.
        models = [node.instanceOf, *(feature.modelName for feature in node.features if feature.isRequired)]
        if found := [model for model in models if model in own]:
            made_of.setdefault(node.name, found[:1])
    # Lists and prebuilt entities are found without labels, so a composite of them is labelled alone.
    for node in app.composites:
        names = [child.name.removeprefix("builtin.").partition(":")[0] for child in node.children]
        parts = [part for name in names for part in made_of.get(name, [name])]
        lists = [part for part in parts if part in own and own[part].entries]
        made_of[node.name] = parts if len(parts) == 1 else [*lists, node.name]
    return [node.name for node in (*app.composites, *(node for node in learnt if node.children))]


def _nested(labels: tuple[_Label, ...], wholes: list[str]) -> list[_Label]:
    """Up to schema 6, the labels of an entity's parts stand beside its own."""
    ranks = {label.entity: wholes.index(label.entity) for label in labels if label.entity in wholes}
    outermost: list[_Label] = []
    around: list[_Label] = []
    for label in sorted(
        labels, key=lambda one: (one.startPos, -one.endPos, ranks.get(one.entity, len(wholes)))
    ):
        while around and around[-1].endPos < label.endPos:
            around.pop()
        (around[-1].children if around else outermost).append(label)
        around += [label] if label.entity in ranks else []
    return outermost


def _marks(export: Export, utterance: _Utterance, labels: list[_Label]) -> list[Mark]:
    """Slots do not nest, so parts stand for their whole. A whole that is repeated numbers their groups."""
    marks = []
    levels: list[tuple[list[_Label], str, str | None]] = [(labels, "", None)]
    for siblings, outer_role, outer_group in levels:
        repeats, groups = Counter(label.entity for label in siblings if label.children), Counter[str]()
        for label in siblings:
            name, _, child = label.entity.removeprefix("builtin.").partition("::")
            role, group = label.role or outer_role, outer_group
            offsets = code_points(utterance.text, label.startPos, label.endPos + 1, "utf16codeunit")
            if repeats[label.entity] > 1 and not group:
                groups[label.entity] += 1
                group = str(groups[label.entity])
            if label.children:
                export.add(utterance.place, f"the entity {name!r} is read as its parts")
                levels.append((label.children, role, group))
            else:
                marks.append({"name": name, **offsets, "role": role or child or None, "group": group})
    return marks
