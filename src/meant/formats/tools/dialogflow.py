"""A Dialogflow ES export: the ZIP file, or the folder that it unpacks to."""

import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from meant.data.examples import Dataset, Example
from meant.errors import MeantError, raise_problems
from meant.formats.foreign import not_read
from meant.formats.markup import Piece, join_pieces
from meant.formats.source import opened_zip
from meant.formats.tools.entities import Entities, Entity
from meant.formats.trees import Node, as_node, json_tree, noting
from meant.text.fields import SlotType
from meant.text.reading import decode, read_text
from meant.values.entries import make_entry

logger = logging.getLogger(__name__)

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
}


def is_export(path: Path) -> bool:
    with suppress(MeantError), opened_zip(path) as archive:
        return any(PurePosixPath(name).name == AGENT for name in archive.namelist())
    return False


def read_folder(folder: Path) -> Dataset:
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


class _Agent:
    def __init__(self, root: Path, files: Mapping[str, Callable[[], str]]) -> None:
        self._root, self._files = root, files
        self._problems: list[str] = []
        self._entities = Entities(_BUILT_IN)
        self._lost: dict[str, list[str]] = {}

    def _tree(self, name: str) -> Any:
        return json_tree(self._root / name, self._files[name]())

    def read(self) -> Dataset:
        agent, language = self._tree(AGENT), "en"
        if isinstance(agent, Node) and agent.has("defaultLanguageCode"):
            raise not_read(self._root, "a Dialogflow CX export")
        with noting(self._problems, self._root / AGENT):
            self._entities.language = language = as_node(agent).at("language", str).lower()
        examples = []
        lower = {name.lower(): name for name in self._files}
        for name in sorted(self._files):
            folder, _, file = name.partition("/")
            mark = {"intents": "_usersays_", "entities": "_entries_"}.get(folder)
            if not mark or not file.lower().endswith(".json") or file.startswith("."):
                continue
            if mark in file:
                stem, _, ending = name.rpartition(mark)
                if ending.lower() != f"{language}.json" or f"{stem}.json".lower() not in lower:
                    self._lose(f"files in other languages than {language}, or of no intent or entity", file)
                continue
            part = lower.get(f"{name.rpartition('.')[0]}{mark}{language}.json".lower())
            tree, rows = self._tree(name), self._tree(part) if part else []
            with noting(self._problems, self._root / name):
                if not isinstance(rows, list):
                    raise MeantError(f"{part} should hold a list")
                if folder == "intents":
                    examples += self._intent(as_node(tree), self._root / (part or name), rows)
                elif entity := self._entity(as_node(tree), self._root / (part or name), rows):
                    self._entities.own[tree.at("name", str)] = entity
        raise_problems(self._problems)
        for what, names in self._lost.items():
            logger.warning(f"{self._root}: not carried over: {what} ({', '.join(dict.fromkeys(names))})")
        return self._entities.dataset(self._root, examples)

    def _lose(self, what: str, name: str) -> None:
        self._lost.setdefault(what, []).append(name)

    def _entity(self, node: Node, file: Path, rows: list[Any]) -> Entity | None:
        entries = []
        for row in rows:
            with noting(self._problems, file, row):
                value = as_node(row).at("value", str)
                entries.append(make_entry(value, [s for s in row.at("synonyms", list, []) if s != value]))
        if node.at("isRegexp", bool, False) or any(entry.names[0].startswith("@") for entry in entries):
            self._lose("entities made of regexes or of other entities", node.at("name", str))
            return None
        return Entity(entries, node.at("automatedExpansion", bool, False))

    def _intent(self, node: Node, file: Path, rows: list[Any]) -> list[Example]:
        name = node.at("name", str)
        if node.at("priority", int, 0) < 0:
            self._lose("intents whose priority is Ignore, as Dialogflow ignores them", name)
            return []
        for key in ("contexts", "events", "responses"):
            if node.get(key):
                self._lose(key, name)
        if not rows:
            self._lose("intents with no training phrases", name)
        # A fallback intent's phrases are negative examples.
        intent = None if node.at("fallbackIntent", bool, False) else name
        examples = []
        for row in rows:
            with noting(self._problems, file, row):
                if as_node(row).at("isTemplate", bool, False):
                    self._lose("template phrases", f"{file.name}:{row.line}")
                else:
                    fields = join_pieces(self._piece(chunk, intent) for chunk in row.nodes("data"))
                    examples.append(Example(**fields, intent=intent, file=str(file), line=row.line))
        return examples

    def _piece(self, chunk: Node, intent: str | None) -> Piece:
        text, entity = chunk.at("text", str), chunk.at("meta", str, "").removeprefix("@")
        if entity in ("", "sys.ignore"):
            return text, ()
        slot = chunk.at("alias", str, "").strip() or entity.removeprefix("sys.")
        self._entities.use(slot, intent, entity)
        return text, [{"name": slot}]
