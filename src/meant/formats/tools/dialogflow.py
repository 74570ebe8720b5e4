"""A Dialogflow ES export: the ZIP file, or the folder that it unpacks to."""

import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar

import regex

from meant.data.examples import Dataset
from meant.errors import MeantError, raise_problems
from meant.formats.foreign import not_read
from meant.formats.markup import Piece, join_pieces
from meant.formats.source import Notes, opened_zip
from meant.formats.tools.entities import Entities, Entity
from meant.formats.trees import Part, from_json
from meant.text.fields import SlotType
from meant.text.reading import decode, read_text
from meant.values.entries import make_entry

logger = logging.getLogger(__name__)

T = TypeVar("T")

AGENT = "agent.json"
_UNITS = ("area", "currency", "information", "length", "speed", "volume", "weight")
_BUILT_IN: dict[str, SlotType] = {
    **{f"sys.{name}": "number" for name in ("number", "number-integer", "cardinal", "percentage")},
    **{f"sys.{name}": "number" for name in ("age", "temperature", *(f"unit-{unit}" for unit in _UNITS))},
    **{f"sys.{name}": "code" for name in ("number-sequence", "flight-number", "zip-code")},
    "sys.ordinal": "ordinal",
    "sys.duration": "duration",
    "sys.date": "date",
    "sys.date-period": "date",
    "sys.time": "time",
    "sys.time-period": "datetime",
    "sys.date-time": "datetime",
    "sys.phone-number": "phone",
    **{f"sys.{name}": "name" for name in ("person", "given-name", "last-name")},
    "sys.email": "email",
}


class _Settings(Part):
    language: str = ""
    defaultLanguageCode: str = ""


class _Entity(Part):
    name: str
    isRegexp: bool = False
    automatedExpansion: bool = False


class _Entry(Part):
    value: str
    synonyms: tuple[Any, ...] = ()


class _Intent(Part):
    name: str
    priority: int = 0
    fallbackIntent: bool = False


class _Chunk(Part):
    text: str
    meta: str = ""
    alias: str = ""


class _Phrase(Part):
    data: list[_Chunk]
    isTemplate: bool = False


def is_export(path: Path) -> bool:
    with suppress(MeantError), opened_zip(path) as archive:
        return any(PurePosixPath(name).name == AGENT for name in archive.namelist())
    return False


def read_folder(folder: Path) -> Dataset:
    if not (folder / AGENT).exists():
        raise MeantError(
            f"{folder}: has a Dialogflow ES export's files, but not its {AGENT}; give the whole export"
        )
    paths = [folder / AGENT, *folder.glob("*/*.[jJ][sS][oO][nN]")]
    return _Agent(folder, {p.relative_to(folder).as_posix(): partial(read_text, p) for p in paths}).read()


def read_zip(path: Path) -> Dataset:
    with opened_zip(path) as archive:
        names = archive.namelist()
        agents = [name for name in names if PurePosixPath(name).name == AGENT]
        if not agents:
            raise not_read(path, f"a ZIP file without Dialogflow's {AGENT}")
        if len(agents) > 1:
            raise MeantError(f"{path}: a Dialogflow ES export has one {AGENT}, and this has {len(agents)}")
        root = agents[0].removesuffix(AGENT)

        def text(name: str) -> str:
            return decode(f"{path}/{name}", archive.read(name))

        files = {name.removeprefix(root): partial(text, name) for name in names if name.startswith(root)}
        return _Agent(path / root, files).read()


class _Agent(Notes):
    def __init__(self, root: Path, files: Mapping[str, Callable[[], str]]) -> None:
        super().__init__()
        self._root, self._files = root, files
        self._entities = Entities(_BUILT_IN)
        self._lost: dict[str, list[str]] = {}

    def _file(self, kind: type[T], name: str | None) -> T:
        return from_json(kind, self._root / (name or ""), self._files[name]() if name else "[]")

    def read(self) -> Dataset:
        if (settings := self._file(_Settings, AGENT)).defaultLanguageCode:
            raise not_read(self._root, "a Dialogflow CX export")
        if not (language := settings.language.lower()):
            raise MeantError(f"{settings.place}: language: this key is missing")
        self._entities.language, lower = language, {name.lower(): name for name in self._files}
        for name in sorted(self._files):
            folder, _, file = name.partition("/")
            mark = {"intents": "_usersays_", "entities": "_entries_"}.get(folder)
            if not mark or not file.lower().endswith(".json") or file.startswith("."):
                continue
            part = lower.get(f"{name.rpartition('.')[0]}{mark}{language}.json".lower())
            if mark in file:
                stem, _, ending = name.rpartition(mark)
                if ending.lower() != f"{language}.json" or f"{stem}.json".lower() not in lower:
                    self._lose(f"files in other languages than {language}, or of no intent or entity", file)
            elif folder == "intents":
                self._add_intent(self._file(_Intent, name), self._file(list[_Phrase], part))
            else:
                self._add_entity(self._file(_Entity, name), self._file(list[_Entry], part))
        raise_problems(self.problems)
        for what, names in self._lost.items():
            logger.warning(f"{self._root}: not carried over: {what} ({', '.join(dict.fromkeys(names))})")
        return self._entities.dataset(self._root, self.examples)

    def _lose(self, what: str, name: str) -> None:
        self._lost.setdefault(what, []).append(name)

    def _add_entity(self, entity: _Entity, rows: list[_Entry]) -> None:
        if entity.isRegexp or any(regex.search(r"(?<!\S)@\w", row.value) for row in rows):
            self._lose("entities made of regexes or of other entities", entity.name)
            return
        entries = []
        for row in rows:
            with self.checking(row.place):
                entries.append(make_entry(row.value, [one for one in row.synonyms if one != row.value]))
        self._entities.own[entity.name] = Entity(entries, entity.automatedExpansion)

    def _add_intent(self, intent: _Intent, rows: list[_Phrase]) -> None:
        if intent.priority < 0:
            self._lose("intents whose priority is Ignore, as Dialogflow ignores them", intent.name)
            return
        for key in ("contexts", "events", "responses"):
            if getattr(intent, key, None):
                self._lose(key, intent.name)
        if not rows:
            self._lose("intents with no training phrases", intent.name)
        name = None if intent.fallbackIntent else intent.name  # Its phrases are negative examples.
        for row in rows:
            with self.checking(row.place):
                if row.isTemplate:
                    self._lose("template phrases", intent.name)
                else:
                    pieces = (self._piece(chunk, name) for chunk in row.data)
                    self.keep(row.place, **join_pieces(pieces), intent=name)

    def _piece(self, chunk: _Chunk, intent: str | None) -> Piece:
        if (entity := chunk.meta.removeprefix("@")) in ("", "sys.ignore"):
            return chunk.text, ()
        slot = chunk.alias.strip() or entity.removeprefix("sys.")
        self._entities.use(slot, intent, entity)
        return chunk.text, [{"name": slot}]
