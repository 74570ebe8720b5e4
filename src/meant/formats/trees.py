"""JSON and YAML as lists, `Node`s and strings that know their lines."""

import json
from bisect import bisect_left
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import regex

from meant.errors import MeantError, excerpt
from meant.formats.source import Notes
from meant.text.json_text import fold_keys, parse_json

T = TypeVar("T")

_KINDS: dict[type, str] = {str: "text", int: "a whole number", list: "a list", dict: "keys with values"}
_MAX_REPEATED = 1_000_000
_WHOLE = regex.compile(r"-?[0-9]{1,15}(?:\.0)?")
_COMMENT = regex.compile(r"[ \t]++#[^\n]*+")


class Node(dict[str, Any]):
    line = 1

    def at(self, key: str, kind: type[T], default: T | None = None) -> T:
        """The value under `key`, in any letter case. Without a default it must be there."""
        value = self[key] if key in self else fold_keys(self).get(key.lower())
        if value is None or (value == "" and kind is not str):
            if default is None:
                raise MeantError(f"{key}: this key is missing")
            return default
        if kind is bool and str(value).lower() in ("true", "yes", "on", "false", "no", "off"):
            value = str(value).lower() in ("true", "yes", "on")
        if kind is int and isinstance(value, float | str) and _WHOLE.fullmatch(str(value)):
            value = int(float(value))
        if not isinstance(value, kind) or (kind is int and isinstance(value, bool)):
            raise MeantError(f"{key}: should be {_KINDS.get(kind, 'true or false')}, not {excerpt(value)}")
        return value

    def nodes(self, key: str, optional: bool = False) -> list["Node"]:
        return [as_node(item) for item in self.at(key, list, [] if optional else None)]

    def node(self, key: str) -> "Node":
        """An empty one where the key is missing."""
        return as_node(self.at(key, dict, Node()))

    def has(self, key: str) -> bool:
        return key.lower() in fold_keys(self)

    def note_others(self, notes: Notes, file: object, known: Collection[str]) -> None:
        for key in self:
            if key.strip().lower() not in known:
                notes.add(f"{file}:{self.line}", f"the key {excerpt(key)} is passed over")


class Scalar(str):
    """A string with its line. YAML is not left to guess types, so `no` and `007` stay as they are written."""

    line = 1
    style: str | None = None
    mishap: str | None = None
    """How YAML's syntax changed what was typed, where it may not have been meant as syntax."""


def spoken(value: Any, notes: Notes, file: object) -> str:
    """A sentence or a name, in which `#`, `:` and the like are more likely text than syntax."""
    if not isinstance(value, str):
        raise MeantError(f"expected text, not {excerpt(value)}; put text with `: ` or brackets in quotes")
    if isinstance(value, Scalar) and value.mishap:
        notes.add(f"{file}:{value.line}", value.mishap)
    return str.strip(value)


def as_node(value: Any) -> Node:
    if not isinstance(value, Node):
        raise MeantError(f"expected keys with values, not {excerpt(value)}")
    return value


@contextmanager
def noting(problems: list[str], file: object, part: Any = None) -> Iterator[None]:
    """Note a `MeantError` with the line of `part`, and go on."""
    try:
        yield
    except MeantError as error:
        problems.append(f"{file}:{getattr(part, 'line', 1)}: {error}")


def json_tree(file: object, text: str) -> Any:
    breaks = [match.start() for match in regex.finditer("\n", text)]
    decoder: Any = json.JSONDecoder()
    parse_object, parse_string = decoder.parse_object, decoder.parse_string

    def located(place: tuple[str, int], *rest: Any) -> tuple[Node, int]:
        content, end = parse_object(place, *rest)
        node = Node(content)
        node.line = bisect_left(breaks, place[1]) + 1
        return node, end

    def located_string(source: str, start: int, strict: bool) -> tuple[Scalar, int]:
        content, end = parse_string(source, start, strict)
        scalar = Scalar(content)
        scalar.line = bisect_left(breaks, start) + 1
        return scalar, end

    # Only the scanner written in Python calls these.
    decoder.parse_object, decoder.parse_string = located, located_string
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    try:
        parse_json(text)
        return decoder.decode(text)
    except MeantError as error:
        raise MeantError(f"{file}: {error}") from None
    except RecursionError:
        raise MeantError(f"{file}: the JSON is nested too deeply") from None


def yaml_trees(file: object, text: str) -> list[Any]:
    """One tree for each document. Nothing is constructed from tags, so no code runs."""
    import yaml

    room = 2 * len(text) + _MAX_REPEATED

    def plain(node: Any) -> Any:
        nonlocal room
        room -= 1 + len(node.value)
        if room < 0:
            raise MeantError(f"{file}: its aliases repeat past the limit of {_MAX_REPEATED:,} characters")
        if isinstance(node, yaml.SequenceNode):
            return [plain(item) for item in node.value]
        value: Node | Scalar
        if isinstance(node, yaml.ScalarNode):
            value = Scalar(node.value)
            value.style, value.mishap = node.style, _mishap(node, text)
        else:
            value = Node()
            for key, item in node.value:
                if (name := str(plain(key))) in value:
                    raise MeantError(
                        f"{file}:{key.start_mark.line + 1}: the key {excerpt(name)} stands twice"
                    )
                value[name] = plain(item)
        value.line = node.start_mark.line + 1
        return value

    try:
        trees = [plain(node) for node in yaml.compose_all(text, yaml.SafeLoader)]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        hint = _hint("\n".join(text.split("\n")[max(0, line - 2) : line]))
        raise MeantError(f"{file}:{line}: not valid YAML: {error.problem}{hint}") from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise MeantError(f"{file}:{line}: not valid YAML: {error.reason}") from None
    except RecursionError:
        raise MeantError(f"{file}: the YAML is nested too deeply") from None
    except (ValueError, OverflowError) as error:  # An escape past Unicode's end, or an endless version number
        raise MeantError(f"{file}: not valid YAML: {error}") from None
    return [tree for tree in trees if tree]


def _mishap(node: Any, text: str) -> str | None:
    if node.style:
        return None
    if _COMMENT.match(text, node.end_mark.index):
        return "YAML cut the text at `#`, which starts a comment; put the text in quotes to keep it"
    if text.startswith(("!", "&"), node.start_mark.index):
        return "YAML took the first word, with its `!` or `&`, as a tag; put the text in quotes to keep it"
    if node.end_mark.line > node.start_mark.line and " - " in node.value:
        return "YAML joined the next line to this one, as it is indented further"
    return None


def _hint(lines: str) -> str:
    if "\xa0" in lines:
        return "; a no-break space stands here or just above, where YAML needs a plain one"
    if regex.search(r"(?m)^[ ]*+- ++\[[^\]]*+\][({]", lines):
        return "; put a sentence that starts with a slot in quotes"
    return ""
