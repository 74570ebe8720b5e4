"""JSON and YAML whose objects and strings know their lines, and the base of the models that check them."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from typing import Any, TypeVar

import regex
from pydantic import BaseModel, ConfigDict, SkipValidation, TypeAdapter, ValidationError, model_validator

from meant.errors import MeantError, describe, excerpt, raise_problems
from meant.formats.source import Notes, Place
from meant.text.json_text import fold_keys, parse_json

T = TypeVar("T")

_MAX_REPEATED = 1_000_000
_COMMENT = regex.compile(r"[ \t]++#[^\n]*+")
_STRING_OR_OBJECT = regex.compile(r'"(?:[^"\\]++|\\.)*+"|\{')


class Keys(dict[str, Any]):
    place = Place("", 1)


class Scalar(str):
    """YAML is not left to guess types, so `no` and `007` stay as they are written."""

    place = Place("", 1)
    style: str | None = None
    mishap: str | None = None
    """How YAML's syntax changed what was typed, where it may not have been meant as syntax."""


class Part(BaseModel):
    """An object of a file. Its fields are spelt as the format's keys, which may be in any letter case."""

    model_config = ConfigDict(extra="allow", defer_build=True)

    place: SkipValidation[Place]

    @model_validator(mode="wrap")
    @classmethod
    def _note_problems(cls, given: Any, build: Any, about: Any) -> Any:
        """Each object reports its own, so that a message has the line."""
        if not isinstance(given, Keys):
            raise ValueError(f"expected keys with values, not {excerpt(given)}")
        try:
            fields, content = _fields(cls), {}
            for key, value in fold_keys(given).items():
                name, is_text = fields.get(key, (key, True))
                if value is not None and (is_text or value != ""):  # In YAML, a key with no value has "".
                    content[name] = value
            return build(content | {"place": given.place})
        except (ValidationError, MeantError) as error:
            cause = error if isinstance(error, MeantError) else describe(error)
            about.context.append(f"{given.place}: {cause}")
            return cls.model_construct()

    def note_others(self, notes: Notes) -> None:
        for key in self.model_extra or ():
            notes.add(self.place, f"the key {excerpt(key)} is passed over")

    def each(self, items: tuple[Any, ...] | list[Any]) -> Iterator[tuple[Any, Place]]:
        """Its items, each with its place. Numbers and lists have none of their own."""
        return ((item, getattr(item, "place", self.place)) for item in items)


@cache
def _fields(model: type[Part]) -> dict[str, tuple[str, bool]]:
    names = {field.alias or name: field.annotation is str for name, field in model.model_fields.items()}
    return {name.lower(): (name, is_text) for name, is_text in names.items()}


_adapter: Any = cache(TypeAdapter)


def checked(kind: type[T], tree: Any, file: object) -> T:
    problems: list[str] = []
    try:
        found: T = _adapter(kind).validate_python(tree, context=problems)
    except ValidationError as error:
        problems.append(f"{getattr(tree, 'place', file)}: {describe(error)}")
    raise_problems(problems)
    return found


def spoken(value: Any, notes: Notes) -> str:
    """A sentence or a name, in which `#`, `:` and the like are more likely text than syntax."""
    if not isinstance(value, Scalar):
        raise MeantError(f"expected text, not {excerpt(value)}; put text with `: ` or brackets in quotes")
    if value.mishap:
        notes.add(value.place, value.mishap)
    return value.strip()


def from_json(kind: type[T], file: object, text: str) -> T:
    breaks = [match.start() for match in regex.finditer("\n", text)]
    # A walk through the parsed JSON meets its strings and objects in the order of the text.
    lines = (bisect_left(breaks, match.start()) + 1 for match in _STRING_OR_OBJECT.finditer(text))

    def placed(value: Any) -> Any:
        if not isinstance(value, str | dict):
            return [placed(item) for item in value] if isinstance(value, list) else value
        found = Scalar(value) if isinstance(value, str) else Keys()
        found.place = Place(file, next(lines))
        if isinstance(found, Keys) and isinstance(value, dict):
            found.update((placed(key), placed(item)) for key, item in value.items())
        return found

    try:
        tree = placed(parse_json(text))
    except MeantError as error:
        raise MeantError(f"{file}: {error}") from None
    except RecursionError:
        raise MeantError(f"{file}: the JSON is nested too deeply") from None
    return checked(kind, tree, file)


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
        value: Keys | Scalar
        if isinstance(node, yaml.ScalarNode):
            value = Scalar(node.value)
            value.style, value.mishap = node.style, _mishap(node, text)
        else:
            value = Keys()
            for key, item in node.value:
                if (name := str(plain(key))) in value:
                    raise MeantError(
                        f"{file}:{key.start_mark.line + 1}: the key {excerpt(name)} stands twice"
                    )
                value[name] = plain(item)
        value.place = Place(file, node.start_mark.line + 1)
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
