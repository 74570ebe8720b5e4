"""An Alexa skill's interaction model. Its samples are templates, and each gives one example."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import regex

from meant.data.examples import Dataset, Example
from meant.errors import MeantError, excerpt, raise_problems
from meant.formats.markup import Piece, check_length, join_pieces
from meant.formats.source import Notes
from meant.formats.tools.entities import Entities, Entity
from meant.formats.trees import Node, noting, spoken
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
}
_FALLBACK = "AMAZON.FallbackIntent"
_SLOT = regex.compile(r"\{(?:(?P<text>[^{}|]++)\|)?(?P<name>[^{}|]++)\}")
_LOCALE = regex.compile(r"[a-z]{2}-[A-Z]{2}")


def read(path: Path, tree: Node) -> Dataset:
    """The model does not state its language; a skill's files are named for it, as in `de-DE.json`."""
    with Notes() as notes:
        skill = _Skill(path, notes)
        with noting(skill.problems, path, tree):
            model = (tree.node("interactionModel") or tree).node("languageModel")
            for key, add in (("types", skill.add_type), ("intents", skill.add_intent)):
                for node in model.nodes(key, optional=key == "types"):
                    with noting(skill.problems, path, node):
                        add(node)
            if dialog := (tree.node("interactionModel") or tree).node("dialog"):
                notes.add(f"{path}:{dialog.line}", "the dialog and its prompts are not carried over")
    raise_problems(skill.problems)
    return skill.entities.dataset(path, skill.examples)


class _Skill:
    def __init__(self, path: Path, notes: Notes) -> None:
        self._path, self._notes = path, notes
        self.entities = Entities(_BUILT_IN, path.stem if _LOCALE.fullmatch(path.stem) else None)
        self.examples: list[Example] = []
        self.problems: list[str] = []

    def _note(self, node: Node, cause: str) -> None:
        self._notes.add(f"{self._path}:{node.line}", cause)

    def add_type(self, node: Node) -> None:
        """Alexa returns values outside a type's list too, so the list is open."""
        name, supplier = node.at("name", str), node.node("valueSupplier")
        if supplier.has("valueCatalog"):
            self._note(node, f"the values of {name!r} are in a catalog, and not in this file")
        entries = []
        for row in (*node.nodes("values", optional=True), *supplier.nodes("values", optional=True)):
            names = row.node("name")
            entries.append(make_entry(names.at("value", str), names.at("synonyms", list, [])))
            if row.get("id"):
                self._note(node, "the ids of values are not carried over; a slot's value is the name")
        self.entities.own[name] = Entity(entries, type=_BUILT_IN.get(name))

    def add_intent(self, node: Node) -> None:
        name, slots = node.at("name", str), node.nodes("slots", optional=True)
        intent = None if name == _FALLBACK else name
        types = {slot.at("name", str): slot.at("type", str) for slot in slots}
        if intent and not node.at("samples", list, []):
            self._note(node, f"the intent {name!r} has no samples of its own; write examples for it")
        # A slot's own samples are answers to the question that asks for it.
        for owner, asked in ((node, None), *((slot, slot.at("name", str)) for slot in slots)):
            for sample in owner.at("samples", list, []):
                with noting(self.problems, self._path, sample if hasattr(sample, "line") else owner):
                    pieces = self._pieces(owner, spoken(sample, self._notes, self._path), intent, types)
                    expect = {"intent": intent, "slots": [asked]} if asked else None
                    fields = join_pieces(pieces)
                    fields.update(intent=intent, expect=expect)
                    self.examples.append(Example(**fields, file=str(self._path), line=sample.line))

    def _pieces(
        self, node: Node, sample: str, intent: str | None, types: Mapping[str, str]
    ) -> Iterator[Piece]:
        check_length(sample)
        if regex.search(r"[{}]", _SLOT.sub("", sample)):
            raise MeantError(f"a brace in {excerpt(sample)} is not of the form {{slot}}")
        position = 0
        for match in _SLOT.finditer(sample):
            if (slot := match["name"].strip()) not in types:
                raise MeantError(f"{excerpt(sample)} has the slot {slot!r}, which its intent does not list")
            self.entities.use(slot, intent, types[slot])
            if not (text := match["text"] or self.entities.next_value(types[slot])):
                text = regex.sub(r"_|(?<=\p{Ll})(?=\p{Lu})", " ", slot).lower()
                self._note(
                    node,
                    f"{types[slot]} has no values here, so the words {text!r} stand in for them; "
                    "add some to `types`, or give the slot a list",
                )
            yield sample[position : match.start()], ()
            yield text, [{"name": slot}]
            position = match.end()
        yield sample[position:], ()
