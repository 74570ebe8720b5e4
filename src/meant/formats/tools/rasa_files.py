"""Rasa's three formats of training data: YAML, and the Markdown and JSON of its versions 1 and 2."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import regex

from meant.errors import MeantError, excerpt
from meant.formats.markup import unmark
from meant.formats.source import Line, Notes, Place, numbered_lines
from meant.formats.trees import Keys, Part, Scalar, checked, from_json, spoken, yaml_trees
from meant.text.json_text import fold_keys
from meant.text.reading import read_text
from meant.values.entries import Entry, make_entry

_KINDS = ("intent", "synonym", "lookup", "regex")
_NLU = regex.compile(r"""^[ \t]*+["']?nlu["']?[ \t]*:""", regex.MULTILINE | regex.IGNORECASE)
_SWALLOWED_KEY = regex.compile(r"(?:- *)?examples *: *[|>]?[-+]?|- *(?:intent|synonym|lookup|regex) *: *\S+")
_HEADING = regex.compile(r"#++[ \t]*+(?P<kind>[^:\n]*+)(?::(?P<name>.*))?")
_SECTION = regex.compile(rf"^[ \t]*+#++[ \t]*+(?:{'|'.join(_KINDS)})[ \t]*+:", regex.M | regex.I)
_NOT_DATA = regex.compile(r"(?s)<!--.*?(?:--!*+>|\Z)|(?m:^```.*?(?:^```|\Z))")


class Content(Notes):
    """What one file holds. A synonym or lookup comes with its place."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path
        self.synonyms: list[tuple[Place, Entry]] = []
        self.lookups: list[tuple[Place, str, list[Entry]]] = []

    def add_item(self, kind: str, name: str, place: Place, lines: Sequence[Line]) -> None:
        if kind == "regex":
            self.add(place, f"the regex {name!r} is not carried over; slots are learnt from examples")
        elif not lines:
            self.add(place, f"the {kind} {name!r} has no examples")
        elif kind == "synonym":
            self.synonyms.append((place, make_entry(name, [text for _, text in lines])))
        elif kind == "lookup":
            self.lookups.append((place, name, [make_entry(text) for _, text in lines]))
        else:
            for number, text in lines:
                with self.checking(place := Place(self.path, number)):
                    self.keep(place, **unmark(text, self, place), intent=name)

    def lookup_file(self, name: str, place: Place) -> list[Line]:
        """Rasa looks from the project's folder, which is this file's or one above it."""
        inside = not Path(name).anchor and ".." not in Path(name).parts and name.lower().endswith(".txt")
        for folder in self.path.absolute().parents[:3] if inside and name.isprintable() else ():
            if len(name) < 256 and (folder / name).is_file():
                return [(place.line, text.strip()) for _, text in numbered_lines(read_text(folder / name))]
        self.add(place, f"{excerpt(name)} is no .txt file in the project, and is passed over")
        return []


class _Item(Part):
    intent: Any = None
    synonym: Any = None
    lookup: Any = None
    regex: Any = None
    examples: Any = None


class _Yaml(Part):
    version: Any = None
    nlu: tuple[_Item, ...] = ()


def is_yaml(text: str) -> bool:
    return bool(_NLU.search(text))


def read_yaml(content: Content, text: str) -> None:
    for tree in yaml_trees(content.path, text):
        if isinstance(tree, Keys) and isinstance(tree.get("nlu"), Keys) and "url" in tree["nlu"]:
            continue  # In endpoints.yml the key names a server.
        if (file := checked(_Yaml, tree, content.path)).model_extra:
            content.add(content.path, f"only `nlu` is read, and not {', '.join(file.model_extra)}")
        for item in file.nlu:
            with content.checking(item.place):
                if len(kinds := item.model_fields_set.intersection(_KINDS)) != 1:
                    raise MeantError(f"an item under `nlu` needs one of {', '.join(_KINDS)}")
                item.note_others(content)
                name = getattr(item, kind := kinds.pop())
                name = spoken(name, content if kind == "synonym" else Notes())
                content.add_item(kind, name, item.place, list(_yaml_lines(content, item)))


def _yaml_lines(content: Content, item: _Item) -> Iterator[Line]:
    if isinstance(examples := item.examples, list):
        for one, place in item.each(examples):
            with content.checking(place):
                if isinstance(one, Keys) and "text" in (keys := fold_keys(one)):
                    one = keys.pop("text")
                    for key in keys:
                        content.add(place, f"the key {excerpt(key)} is passed over")
                yield place.line, spoken(one, content)
        return
    if not isinstance(examples, Scalar) or (examples.style != "|" and "- " in examples.strip()[1:]):
        raise MeantError("examples: should be `|`, followed by lines that start with `- `")
    for number, text in enumerate(examples.split("\n"), examples.place.line + (examples.style == "|")):
        text, place = text.strip(), Place(content.path, number)
        if _SWALLOWED_KEY.fullmatch(text):
            cause = "is indented as an example; give it the indentation of the item above"
            content.problems.append(f"{place}: {excerpt(text)} {cause}")
        elif text.startswith("-") and text[1:]:
            if " # " in text:
                content.add(place, "under `|`, a `#` starts no comment, and stays as text")
            yield number, text[1:].strip()
        elif text:
            content.add(place, f"{excerpt(text)} is no example after `- `, and is passed over")


def is_markdown(text: str) -> bool:
    return bool(_SECTION.search(_NOT_DATA.sub("", text)))


def _markdown_lines(content: Content, text: str) -> list[Line]:
    """Without comments and blocks of code."""
    kept, position, line = [], 0, 1
    for match in _NOT_DATA.finditer(text):
        line += text.count("\n", position, match.start())
        if not match[0].endswith(">"):
            content.add(f"{content.path}:{line}", "a block of code, or an open comment, is passed over")
        breaks = match[0].count("\n")
        kept += [text[position : match.start()], "\n" * breaks]
        position, line = match.end(), line + breaks
    return [(number, row.strip()) for number, row in numbered_lines("".join(kept) + text[position:])]


def read_markdown(content: Content, text: str) -> None:
    sections: list[tuple[str, str, int, list[Line]]] = [("", "", 0, [])]
    for number, line in _markdown_lines(content, text):
        place, (kind, _, _, lines) = Place(content.path, number), sections[-1]
        heading = _HEADING.fullmatch(line)
        if heading and heading["name"] is not None and heading["kind"].strip().lower() in _KINDS:
            sections.append((heading["kind"].strip().lower(), heading["name"].strip(), number, []))
        elif line.startswith("##"):  # Its lines must not join the section above.
            sections.append(("", "", number, []))
        elif not line.strip("-*+ "):
            continue
        elif line[0] in "-*+" and kind:
            lines.append((number, line[1:].strip()))
        elif line[0] in "-*+":
            content.add(place, "this line is under no heading like `## intent:NAME`, and is passed over")
        elif kind == "lookup" and not heading:
            lines += content.lookup_file(line, place)
        elif kind:
            content.add(place, f"{excerpt(line)} is no example after `- `, and is passed over")
    for kind, name, number, lines in sections:
        with content.checking(place := Place(content.path, number)):
            if kind:
                content.add_item(kind, name, place, lines)


class _Label(Part):
    entity: str
    start: int
    end: int
    value: Any = None
    role: Any = None
    group: Any = None


class _Example(Part):
    text: str
    intent: str = ""
    entities: tuple[_Label, ...] = ()


class _Synonym(Part):
    value: str | int | float
    synonyms: tuple[str | int | float, ...] = ()


class _Table(Part):
    name: str = ""
    elements: tuple[str | int | float, ...] | str = ()


class _Data(Part):
    common_examples: tuple[_Example, ...] = ()
    intent_examples: tuple[_Example, ...] = ()
    entity_examples: tuple[_Example, ...] = ()
    entity_synonyms: tuple[_Synonym, ...] = ()
    lookup_tables: tuple[_Table, ...] = ()
    regex_features: tuple[_Table, ...] = ()


class _Json(Part):
    rasa_nlu_data: _Data


def read_json(content: Content, text: str) -> None:
    def add(kind: str, name: object, place: Place, names: Sequence[object] | str) -> None:
        with content.checking(place):
            lines = [(place.line, str(one)) for one in names if one != ""]
            lines = content.lookup_file(names, place) if isinstance(names, str) else lines
            content.add_item(kind, str(name).strip(), place, lines)

    (data := from_json(_Json, content.path, text).rasa_nlu_data).note_others(content)
    for row in (*data.common_examples, *data.intent_examples, *data.entity_examples):
        with content.checking(row.place):
            _json_example(content, row)
    for synonym in data.entity_synonyms:
        add("synonym", synonym.value, synonym.place, synonym.synonyms)
    for kind, tables in ("lookup", data.lookup_tables), ("regex", data.regex_features):
        for table in tables:
            add(kind, table.name, table.place, table.elements)


def _json_example(content: Content, row: _Example) -> None:
    row.note_others(content)
    if not row.intent.strip():
        content.add(row.place, "an example with no intent is passed over")
        return
    slots = []
    for label in row.entities:
        start, end, value, marked = label.start, label.end, label.value, row.text[label.start : label.end]
        # Offsets were often typed by hand. A value that stands just beside them shows a slip.
        if isinstance(value, str) and value.strip() and value.casefold() != marked.casefold():
            found = row.text.find(value, max(0, start - 2), end + 2)
            if found >= 0 and abs(found - start) <= 2 and abs(found + len(value) - end) <= 2:
                content.add(row.place, f"the offsets give {marked!r} and the value is {value!r}; check them")
        more = {"value": None if value == marked else value, "role": label.role, "group": label.group}
        slots.append({"name": label.entity, "start": start, "end": end, **more})
    content.keep(row.place, text=row.text, intent=row.intent, slots=slots)
