"""Rasa's three formats of training data: YAML, and the Markdown and JSON of its versions 1 and 2."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import regex

from meant.data.examples import Example
from meant.errors import MeantError, excerpt, raise_problems
from meant.formats.markup import unmark
from meant.formats.source import Line, Notes, numbered_lines
from meant.formats.trees import Node, Scalar, as_node, noting, spoken, yaml_trees
from meant.text.reading import read_text
from meant.values.entries import Entry, make_entry

_KINDS = ("intent", "synonym", "lookup", "regex")
_NLU = regex.compile(r"""^[ \t]*+["']?nlu["']?[ \t]*:""", regex.MULTILINE | regex.IGNORECASE)
_SWALLOWED_KEY = regex.compile(r"(?:- *)?examples *: *[|>]?[-+]?|- *(?:intent|synonym|lookup|regex) *: *\S+")
_HEADING = regex.compile(r"#++[ \t]*+(?P<kind>[^:\n]*+)(?::(?P<name>.*))?")
_SECTION = regex.compile(rf"^[ \t]*+#++[ \t]*+(?:{'|'.join(_KINDS)})[ \t]*+:", regex.M | regex.I)
_NOT_DATA = regex.compile(r"(?s)<!--.*?(?:--!*+>|\Z)|(?m:^```.*?(?:^```|\Z))")
_EXAMPLE_KEYS = ("common_examples", "intent_examples", "entity_examples")


@dataclass
class Content:
    """What one file holds. A synonym or lookup comes with its place."""

    path: Path
    notes: Notes
    examples: list[Example] = field(default_factory=list)
    synonyms: list[tuple[str, Entry]] = field(default_factory=list)
    lookups: list[tuple[str, str, list[Entry]]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def add(self, kind: str, name: str, line: int, lines: Sequence[Line]) -> None:
        place = f"{self.path}:{line}"
        if kind == "regex":
            self.notes.add(place, f"the regex {name!r} is not carried over; slots are learnt from examples")
        elif not lines:
            self.notes.add(place, f"the {kind} {name!r} has no examples")
        elif kind == "synonym":
            self.synonyms.append((place, make_entry(name, [text for _, text in lines])))
        elif kind == "lookup":
            self.lookups.append((place, name, [make_entry(text) for _, text in lines]))
        else:
            for number, text in lines:
                try:
                    fields = unmark(text, self.notes, f"{self.path}:{number}")
                    self.examples.append(Example(**fields, intent=name, file=str(self.path), line=number))
                except MeantError as error:
                    self.problems.append(f"{self.path}:{number}: {error}")

    def lookup_file(self, name: str, line: int) -> list[Line]:
        """Rasa looks from the project's folder, which is this file's or one above it."""
        inside = not Path(name).anchor and ".." not in Path(name).parts and name.lower().endswith(".txt")
        for folder in self.path.absolute().parents[:3] if inside and name.isprintable() else ():
            if len(name) < 256 and (folder / name).is_file():
                return [(line, text.strip()) for _, text in numbered_lines(read_text(folder / name))]
        self.notes.add(
            f"{self.path}:{line}", f"{excerpt(name)} is no .txt file in the project, and is passed over"
        )
        return []


def is_yaml(text: str) -> bool:
    return bool(_NLU.search(text))


def read_yaml(content: Content, text: str) -> None:
    path, notes = content.path, content.notes
    for tree in yaml_trees(path, text):
        items: Any = []
        with noting(content.problems, path, tree):
            nlu = as_node(tree).at("nlu", object, "")
            # In endpoints.yml the key names a server.
            items = [] if isinstance(nlu, Node) and nlu.has("url") else tree.at("nlu", list, [])
            if others := [key for key in tree if key.lower() not in ("nlu", "version")]:
                notes.add(path, f"only `nlu` is read, and not {', '.join(others)}")
        for item in items:
            with noting(content.problems, path, item):
                if len(kinds := [kind for kind in _KINDS if as_node(item).has(kind)]) != 1:
                    raise MeantError(f"an item under `nlu` needs one of {', '.join(_KINDS)}")
                item.note_others(notes, path, (*kinds, "examples"))
                name = item.at(kinds[0], str)
                name = spoken(name, notes, path) if kinds == ["synonym"] else name.strip()
                content.add(kinds[0], name, item.line, list(_yaml_lines(content, item)))
    raise_problems(content.problems)


def _yaml_lines(content: Content, item: Node) -> Iterator[Line]:
    path, examples = content.path, item.at("examples", object)
    if isinstance(examples, list):
        for one in examples:
            if isinstance(one, Node) and one.has("text"):
                one.note_others(content.notes, path, ("text",))
            with noting(content.problems, path, one if hasattr(one, "line") else item):
                text = one.at("text", str) if isinstance(one, Node) and one.has("text") else one
                line = spoken(text, content.notes, path)
                yield one.line, line
        return
    if not isinstance(examples, Scalar) or (examples.style != "|" and "- " in examples.strip()[1:]):
        raise MeantError("examples: should be `|`, followed by lines that start with `- `")
    for number, text in enumerate(examples.split("\n"), examples.line + (examples.style == "|")):
        text = text.strip()
        if _SWALLOWED_KEY.fullmatch(text):
            cause = "is indented as an example; give it the indentation of the item above"
            content.problems.append(f"{path}:{number}: {excerpt(text)} {cause}")
        elif text.startswith("-") and text[1:]:
            if " # " in text:
                content.notes.add(f"{path}:{number}", "under `|`, a `#` starts no comment, and stays as text")
            yield number, text[1:].strip()
        elif text:
            content.notes.add(
                f"{path}:{number}", f"{excerpt(text)} is no example after `- `, and is passed over"
            )


def is_markdown(text: str) -> bool:
    return bool(_SECTION.search(_NOT_DATA.sub("", text)))


def _markdown_lines(content: Content, text: str) -> list[Line]:
    """Without comments and blocks of code."""
    kept, position, line = [], 0, 1
    for match in _NOT_DATA.finditer(text):
        line += text.count("\n", position, match.start())
        if not match[0].endswith(">"):
            content.notes.add(f"{content.path}:{line}", "a block of code, or an open comment, is passed over")
        breaks = match[0].count("\n")
        kept += [text[position : match.start()], "\n" * breaks]
        position, line = match.end(), line + breaks
    return [(number, row.strip()) for number, row in numbered_lines("".join(kept) + text[position:])]


def read_markdown(content: Content, text: str) -> None:
    sections: list[tuple[str, str, int, list[Line]]] = [("", "", 0, [])]
    for number, line in _markdown_lines(content, text):
        place, (kind, _, _, lines) = f"{content.path}:{number}", sections[-1]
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
            content.notes.add(
                place, "this line is under no heading like `## intent:NAME`, and is passed over"
            )
        elif kind == "lookup" and not heading:
            lines += content.lookup_file(line, number)
        elif kind:
            content.notes.add(place, f"{excerpt(line)} is no example after `- `, and is passed over")
    for kind, name, number, lines in sections:
        try:
            if kind:
                content.add(kind, name, number, lines)
        except MeantError as error:
            content.problems.append(f"{content.path}:{number}: {error}")
    raise_problems(content.problems)


def read_json(content: Content, tree: Node) -> None:
    path, problems = content.path, content.problems
    with noting(problems, path, tree):
        data = tree.node("rasa_nlu_data")
        data.note_others(
            content.notes, path, (*_EXAMPLE_KEYS, "entity_synonyms", "lookup_tables", "regex_features")
        )
        for row in (row for key in _EXAMPLE_KEYS for row in data.nodes(key, optional=True)):
            with noting(problems, path, row):
                _json_example(content, row)
        for row in data.nodes("entity_synonyms", optional=True):
            with noting(problems, path, row):
                lines = _json_names(row, "synonyms")
                content.add("synonym", str(row.at("value", object)), row.line, lines)
        for row in data.nodes("lookup_tables", optional=True):
            with noting(problems, path, row):
                if isinstance(elements := row.at("elements", object), str):
                    lines = content.lookup_file(elements, row.line)
                else:
                    lines = _json_names(row, "elements")
                content.add("lookup", row.at("name", str).strip(), row.line, lines)
        for row in data.nodes("regex_features", optional=True):
            content.add("regex", row.at("name", str, ""), row.line, ())
    raise_problems(problems)


def _json_names(row: Node, key: str) -> list[Line]:
    names = row.at(key, list, [])
    if odd := [name for name in names if not isinstance(name, str | int | float)]:
        raise MeantError(f"{key}: should hold text, not {excerpt(odd[0])}")
    return [(row.line, str(name)) for name in names if name != ""]


def _json_example(content: Content, row: Node) -> None:
    text, place = row.at("text", str), f"{content.path}:{row.line}"
    row.note_others(content.notes, content.path, ("text", "intent", "entities"))
    if not row.at("intent", str, "").strip():
        content.notes.add(place, "an example with no intent is passed over")
        return
    slots: Any = []
    for label in row.nodes("entities", optional=True):
        start, end = label.at("start", int), label.at("end", int)
        marked, value = text[start:end], label.get("value")
        # Offsets were often typed by hand. A value that stands just beside them shows a slip.
        if isinstance(value, str) and value.strip() and value.casefold() != marked.casefold():
            found = text.find(value, max(0, start - 2), end + 2)
            if found >= 0 and abs(found - start) <= 2 and abs(found + len(value) - end) <= 2:
                content.notes.add(
                    place, f"the offsets give {marked!r} and the value is {value!r}; check them"
                )
        more = {key: label.get(key) for key in ("role", "group")}
        slots.append({"name": label.at("entity", str), "start": start, "end": end, **more})
        slots[-1]["value"] = None if value == marked else value
    content.examples.append(
        Example(text, row.at("intent", str), slots, file=str(content.path), line=row.line)
    )
