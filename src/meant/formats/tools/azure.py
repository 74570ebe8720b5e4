"""What the exports of LUIS, and of CLU, which took its place in Azure, have in common."""

from collections.abc import Iterator, Sequence
from typing import Any

from meant.errors import MeantError, excerpt
from meant.formats.source import Notes, Place
from meant.formats.tools.entities import Entities, Entity
from meant.formats.trees import Part
from meant.text.fields import SlotType, check_text
from meant.text.words import Forms, split_words, word_forms

Mark = dict[str, Any]
"""The fields of a `Span`."""

_QUANTITIES = ("number", "percentage", "age", "money", "currency", "temperature", "dimension")
# Both services' names, as `prebuilt_type` spells them.
_PREBUILT: dict[str, SlotType] = {
    **dict.fromkeys(_QUANTITIES, "number"),
    "ordinal": "ordinal",
    "datetime": "datetime",
    "phonenumber": "phone",
    **dict.fromkeys(("personname", "name"), "name"),
    "email": "email",
}
CODE_UNITS = {
    "utf8codeunit": ("utf-8", 1),
    "utf16codeunit": ("utf-16-le", 2),
    "utf32codeunit": ("utf-32-le", 4),
}
_MAX_LISTED_WORDS = 12


def prebuilt_type(name: str) -> SlotType | None:
    return _PREBUILT.get(name.lower().rpartition(".")[2].removesuffix("v2").replace(" ", ""))


def code_points(text: str, start: int, end: int, unit: str) -> Mark:
    """From the export's code units to code points."""
    encoding, width = CODE_UNITS[unit]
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


class Utterance(Part):
    text: str
    intent: str
    dataset: str = ""


class Export(Notes):
    def __init__(self) -> None:
        super().__init__()
        self.entities = Entities({})
        self.made_of: dict[str, list[str]] = {}
        """The entities that give a label its list or type, where that is not its own."""
        self._listed: dict[Forms, set[str]] = {}

    def define(self, name: str, entity: Entity, matched: bool = True) -> None:
        """A list that is `matched` finds its entries in any utterance, labelled or not."""
        self.entities.own[name] = entity
        for entry in entity.entries if matched else ():
            for said in entry.names:
                self._listed.setdefault(word_forms(said), set()).add(name)

    def keep_marked(self, utterance: Utterance, marks: Sequence[Mark]) -> None:
        intent, split = None if utterance.intent == "None" else utterance.intent, utterance.dataset or None
        marks = [*marks, *(self._listed_marks(utterance.place, utterance.text, marks) if intent else ())]
        for mark in marks:
            for name in self.made_of.get(mark["name"], [mark["name"]]):
                self.entities.own.setdefault(name, Entity())
                self.entities.use(mark["name"], intent, name)
        self.keep(utterance.place, text=utterance.text, intent=intent, slots=marks, split=split)

    def _listed_marks(self, place: Place, text: str, marks: Sequence[Mark]) -> Iterator[Mark]:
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
                self.add(place, f"words in the lists {' and '.join(sorted(names))} are left unmarked")
            elif stop:
                self.add(place, "a list's entry has no label, and is marked as the service would find it")
                yield {"name": min(names), "start": words[start].start, "end": words[stop - 1].end}
            start = stop or start + 1
