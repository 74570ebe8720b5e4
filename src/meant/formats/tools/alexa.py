"""An Alexa skill's interaction model. Its samples are templates, and each gives one example."""

from pathlib import Path
from typing import Any

import regex

from meant.data.examples import Dataset
from meant.errors import MeantError, excerpt
from meant.formats.markup import Piece, read_marks
from meant.formats.source import Notes
from meant.formats.tools.entities import Entities, Entity
from meant.formats.trees import Part, from_json, spoken
from meant.text.fields import SlotType
from meant.values.entries import make_entry

_BUILT_IN: dict[str, SlotType] = {
    "AMAZON.NUMBER": "number",
    "AMAZON.Ordinal": "ordinal",
    "AMAZON.DURATION": "duration",
    "AMAZON.DATE": "date",
    "AMAZON.TIME": "time",
    "AMAZON.FOUR_DIGIT_NUMBER": "code",
    "AMAZON.PhoneNumber": "phone",
    **{f"AMAZON.{name}": "name" for name in ("FirstName", "US_FIRST_NAME", "GB_FIRST_NAME", "DE_FIRST_NAME")},
}
_FALLBACK = "AMAZON.FallbackIntent"
_SLOT = regex.compile(r"\{(?:(?P<text>[^{}|]++)\|)?(?P<name>[^{}|]++)\}")
_LOCALE = regex.compile(r"[a-z]{2}-[A-Z]{2}")


class _Names(Part):
    value: str
    synonyms: tuple[Any, ...] = ()


class _Value(Part):
    name: _Names
    id: Any = None


class _Values(Part):
    values: tuple[_Value, ...] = ()
    valueCatalog: Any = None


class _Type(_Values):
    name: str
    valueSupplier: _Values | None = None


class _Slot(Part):
    name: str
    type: str
    samples: tuple[Any, ...] = ()


class _Intent(Part):
    name: str
    slots: tuple[_Slot, ...] = ()
    samples: tuple[Any, ...] = ()


class _LanguageModel(Part):
    intents: list[_Intent]
    types: tuple[_Type, ...] = ()


class _Skill(Part):
    interactionModel: "_Skill | None" = None
    languageModel: _LanguageModel | None = None
    dialog: Part | None = None


def read(path: Path, text: str) -> Dataset:
    """The model does not state its language; a skill's files are named for it, as in `de-DE.json`."""
    skill = from_json(_Skill, path, text)
    skill = skill.interactionModel or skill
    entities = Entities(_BUILT_IN, path.stem if _LOCALE.fullmatch(path.stem) else None)
    if not skill.languageModel:
        raise MeantError(f"{skill.place}: languageModel: this key is missing")
    with Notes() as notes:
        for kind in skill.languageModel.types:
            with notes.checking(kind.place):
                entities.own[kind.name] = _entity(kind, notes)
        for intent in skill.languageModel.intents:
            _add_samples(intent, entities, notes)
        if skill.dialog and skill.dialog.model_extra:
            notes.add(skill.dialog.place, "the dialog and its prompts are not carried over")
    return entities.dataset(path, notes.examples)


def _entity(kind: _Type, notes: Notes) -> Entity:
    """Alexa returns values outside a type's list too, so the list is open."""
    supplier = kind.valueSupplier or kind
    if supplier.valueCatalog:
        notes.add(kind.place, f"the values of {kind.name!r} are in a catalog, and not in this file")
    if any(row.id for row in supplier.values):
        notes.add(kind.place, "the ids of values are not carried over; a slot's value is the name")
    entries, samples = [make_entry(row.name.value, row.name.synonyms) for row in supplier.values], []
    if kind.name.startswith("AMAZON.") and entries:
        samples = [name for entry in entries for name in entry.names]
        notes.add(
            kind.place,
            f"Amazon's own values of {kind.name} are not in this file, so its examples have only "
            f"the {len(samples):,} names that extend it; add more to `types`, or give the slot a list",
        )
    return Entity(entries, type=_BUILT_IN.get(kind.name), samples=samples)


def _add_samples(intent: _Intent, entities: Entities, notes: Notes) -> None:
    name = None if intent.name == _FALLBACK else intent.name
    slots = {slot.name: slot for slot in intent.slots}

    def piece(match: regex.Match[str]) -> Piece:
        if not (slot := slots.get(match["name"].strip())):
            raise MeantError(f"its intent does not list the slot {match['name']!r}")
        entities.use(slot.name, name, slot.type)
        if not (text := match["text"] or entities.next_value(slot.type)):
            text = regex.sub(r"_|(?<=\p{Ll})(?=\p{Lu})", " ", slot.name).lower()
            notes.add(
                slot.place,
                f"{slot.type} has no values here, so the words {text!r} stand in for them; "
                "add some to `types`, or give the slot a list",
            )
        return text, [{"name": slot.name}]

    if name and not intent.samples:
        notes.add(intent.place, f"the intent {name!r} has no samples of its own; write examples for it")
    # A slot's own samples are answers to the question that asks for it.
    answers = [(slot.samples, {"intent": name, "slots": [slot.name]}) for slot in intent.slots]
    for samples, expect in [(intent.samples, None), *answers]:
        for sample, place in intent.each(samples):
            with notes.checking(place):
                if regex.search(r"[{}]", _SLOT.sub("", sample := spoken(sample, notes))):
                    raise MeantError(f"a brace in {excerpt(sample)} is not of the form {{slot}}")
                notes.keep(place, **read_marks(sample, _SLOT, piece), intent=name, expect=expect)
