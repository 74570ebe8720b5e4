"""Rasa's YAML training data. A project spreads it over files, so lists are made once all are read."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import regex

from meant.data.entries import Entry, make_entry
from meant.data.examples import Dataset, Example
from meant.data.formats.markup import unmark
from meant.data.formats.source import Line
from meant.data.formats.trees import Node, Scalar, as_node, noting, yaml_trees
from meant.errors import MeantError, excerpt, raise_problems

logger = logging.getLogger(__name__)

_NLU = regex.compile(r"""^[ \t]*+["']?nlu["']?[ \t]*:""", regex.MULTILINE | regex.IGNORECASE)
_KINDS = ("intent", "synonym", "lookup", "regex")


def is_rasa(text: str) -> bool:
    return bool(_NLU.search(text))


class Project:
    def __init__(self) -> None:
        self._examples: list[Example] = []
        self._synonyms: list[tuple[str, Entry]] = []
        self._lookups: list[tuple[str, str, list[Entry]]] = []

    def read(self, path: Path, text: str) -> list[Example]:
        """The file's examples. Its synonyms and lookups are kept for `lists`."""
        examples: list[Example] = []
        problems: list[str] = []
        for tree in yaml_trees(path, text):
            items: Any = []
            with noting(problems, path, tree):
                nlu = as_node(tree).at("nlu", object, "")
                # In endpoints.yml the key names a server.
                items = [] if isinstance(nlu, Node) and nlu.has("url") else tree.at("nlu", list, [])
                if others := [key for key in tree if key.lower() not in ("nlu", "version")]:
                    logger.warning(f"{path}: only `nlu` is read, and not {', '.join(others)}")
            for item in items:
                with noting(problems, path, item):
                    examples += self._item(path, as_node(item), problems)
        if "metadata:" in text:
            logger.warning(f"{path}: metadata is not carried over")
        raise_problems(problems)
        self._examples += examples
        return examples

    def _item(self, path: Path, item: Node, problems: list[str]) -> list[Example]:
        kinds = [kind for kind in _KINDS if item.has(kind)]
        if len(kinds) != 1:
            raise MeantError(f"an item under `nlu` needs one of {', '.join(_KINDS)}")
        kind, place = kinds[0], f"{path}:{item.line}"
        name, lines = item.at(kind, str).strip(), list(_lines(path, item))
        examples = []
        if kind == "regex":
            logger.warning(f"{place}: the regex {name!r} is not carried over; slots are learnt from examples")
        elif not lines:
            logger.warning(f"{place}: the {kind} {name!r} has no examples")
        elif kind == "synonym":
            self._synonyms.append((place, make_entry(name, [text for _, text in lines])))
        elif kind == "lookup":
            self._lookups.append((place, name, [make_entry(text) for _, text in lines]))
        else:
            for line, text in lines:
                try:
                    fields = unmark(text, f"{path}:{line}")
                    examples.append(Example(**fields, intent=name, file=str(path), line=line))
                except MeantError as error:
                    problems.append(f"{path}:{line}: {error}")
        return examples

    def lists(self) -> Dataset:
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


def _lines(path: Path, item: Node) -> Iterator[Line]:
    examples = item.at("examples", object)
    if isinstance(examples, list):
        for one in examples:
            text = one if isinstance(one, Scalar) else as_node(one).at("text", str)
            yield one.line, text.strip()
        return
    if not isinstance(examples, Scalar) or (examples.style != "|" and "- " in examples.strip()[1:]):
        raise MeantError("examples: should be `|`, followed by lines that start with `- `")
    for line, text in enumerate(examples.split("\n"), examples.line + (examples.style == "|")):
        text = text.strip()
        if text.startswith("-") and text[1:]:
            yield line, text[1:].strip()
        elif text:
            logger.warning(f"{path}:{line}: {excerpt(text)} is no example after `- `, and is passed over")
