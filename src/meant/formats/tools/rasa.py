"""A Rasa project. It is spread over files, so its lists and types are made once all are read."""

import logging
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import regex

from meant.data.examples import Dataset, Example
from meant.errors import MeantError
from meant.formats.source import Notes, Place
from meant.formats.tools.entities import in_language
from meant.formats.tools.rasa_files import Content
from meant.formats.trees import Part, checked, yaml_trees
from meant.text.fields import SlotType
from meant.values.entries import Entry

logger = logging.getLogger(__name__)

_CONFIG = regex.compile(r"""^["']?pipeline["']?[ \t]*:""", regex.MULTILINE)
_DUCKLING: dict[str, SlotType] = {
    **dict.fromkeys(("number", "amount-of-money", "temperature", "distance", "volume", "quantity"), "number"),
    "ordinal": "ordinal",
    "duration": "duration",
    "time": "datetime",
    "phone-number": "phone",
    "credit-card-number": "code",
    "email": "email",
}
# These also part the words or levels of one intent's name, as in `check_balance`.
_WITHIN_NAMES = ("_", "-", ".", "/", " ")


class _Step(Part):
    name: str = ""
    dimensions: list[str] | str = ""
    """`null` means all."""
    locale: str = ""
    intent_split_symbol: str = ""


class _Config(Part):
    language: str = ""
    pipeline: list[_Step] | str = ""
    """It may also be the name of a ready pipeline."""


def is_config(text: str) -> bool:
    return bool(_CONFIG.search(text))


class Project:
    def __init__(self) -> None:
        self._examples: list[Example] = []
        self._synonyms: list[tuple[Place, Entry]] = []
        self._lookups: list[tuple[Place, str, list[Entry]]] = []
        self._split_symbols = ["+"]
        self._duckling: list[tuple[Place, list[str]]] = []
        self._config: Path | None = None
        self._language: str | None = None

    def read(self, path: Path, reader: Callable[[Content, str], None], text: str) -> list[Example]:
        """The file's examples. Its synonyms and lookups are kept for `complete`."""
        with Content(path) as content:
            reader(content, text)
        self._examples += content.examples
        self._synonyms += content.synonyms
        self._lookups += content.lookups
        return content.examples

    def read_config(self, path: Path, text: str) -> None:
        """A config is not needed, so what is wrong with it is only a warning."""
        self._config = path
        try:
            for tree in yaml_trees(path, text):
                self._add_config(checked(_Config, tree, path))
        except MeantError as error:
            logger.warning(f"{error}; the rest of the config is passed over")

    def _add_config(self, config: _Config) -> None:
        self._language = config.language
        for step in config.pipeline if isinstance(config.pipeline, list) else ():
            if "duckling" in step.name.lower():
                dimensions = step.dimensions if isinstance(step.dimensions, list) else []
                self._duckling.append((step.place, dimensions))
                if step.locale not in ("", "null"):
                    self._language = step.locale
            self._split_symbols += filter(None, [step.intent_split_symbol])

    def complete(self, data: Dataset) -> Dataset:
        """All the data that was read, with the project's commands, lists and types."""
        own, intents = set(map(id, self._examples)), {example.intent or "" for example in self._examples}
        commands = {intent: self._commands(intent, intents) for intent in intents}
        examples = []
        with Notes() as notes:
            for example in data:
                if id(example) in own and (parts := commands[example.intent or ""]):
                    notes.add(example.place, f"{example.intent!r} is read as the commands {', '.join(parts)}")
                    example = replace(example, intent=parts[0], commands=parts)
                examples.append(example)
        config = in_language(self._config, Dataset(slot_types=self._types()), self._language)
        return Dataset.join([data.holding(examples), self._lists(), config])

    def _commands(self, intent: str, intents: set[str]) -> tuple[str, ...]:
        for symbol in self._split_symbols:
            parts = tuple(part.strip() for part in intent.split(symbol))
            sure = symbol not in _WITHIN_NAMES and "/" not in intent
            if len(parts) > 1 and all(parts) and (sure or intents.issuperset(parts)):
                return parts
        return ()

    def _types(self) -> dict[str, SlotType]:
        """Duckling names an entity for its dimension, and looks for every one unless some are listed."""
        slots = {span.name for example in self._examples for span in example.slots}
        types: dict[str, SlotType] = {}
        for place, dimensions in self._duckling:
            types |= {
                name: _DUCKLING[name]
                for name in dimensions or _DUCKLING
                if name in slots and name in _DUCKLING
            }
            if unmarked := ", ".join([name for name in dimensions if name not in slots]):
                logger.warning(
                    f"{place}: no example marks Duckling's {unmarked}; "
                    "a slot is found only where examples mark it, as in [tomorrow](time)"
                )
            if untyped := ", ".join([name for name in dimensions if name in slots - types.keys()]):
                logger.warning(f"{place}: Duckling's {untyped} has no type here, so its value is its text")
            if not dimensions:
                logger.warning(f"{place}: of Duckling's dimensions, only those that examples mark are found")
        return types

    def _lists(self) -> Dataset:
        """Open lists. A synonym names no slot, so it goes to those that are seen with one of its names."""
        if not self._synonyms and not self._lookups:
            return Dataset()
        slots_of: dict[str, set[str]] = {}
        renamed: set[tuple[str, str]] = set()
        for example in self._examples:
            for span in example.slots:
                text = example.text[span.start : span.end]
                for said in (text, span.value or text):
                    slots_of.setdefault(str(said).casefold(), set()).add(span.name)
                if span.value not in (None, text):
                    renamed.add((span.name, text.casefold()))
        slots = set[str]().union(*slots_of.values())
        for place, name, entries in self._lookups:
            if name not in slots:
                logger.warning(
                    f"{place}: the lookup {name!r} is not carried over, as no example has that slot"
                )
            for entry in entries if name in slots else ():
                slots_of.setdefault(entry.names[0].casefold(), set()).add(name)

        lists: dict[str, list[Entry]] = {}
        for place, entry in self._synonyms:
            names = [name.casefold() for name in entry.names]
            owners = slots if len(slots) == 1 else set[str]().union(*(slots_of.get(n, ()) for n in names))
            if not owners:
                logger.warning(
                    f"{place}: the synonym {entry.value!r} is not carried over, as no slot is seen with it"
                )
            for slot in sorted(owners):
                lists.setdefault(slot, []).append(entry)
                renamed.update((slot, name) for name in names)
        for _, name, entries in self._lookups:
            if name in slots:
                kept = (entry for entry in entries if (name, entry.names[0].casefold()) not in renamed)
                lists.setdefault(name, []).extend(kept)
        return Dataset((), lists, open_lists=lists)
