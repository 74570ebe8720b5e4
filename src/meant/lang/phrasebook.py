"""Phrases by kind, from a table in which `(a|b|)` stands for a, b or nothing."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from meant.lang import read_part
from meant.text.words import Forms, word_forms

REPLIES = "replies.toml"

_CHOICE = re.compile(r"\(([^()]*)\)")
# Recognisers and typists leave out apostrophes and accents.
_BARE = str.maketrans("áàâéèêíîóôúùûç", "aaaeeeiioouuuc", "'")


class Phrase(NamedTuple):
    kind: str | None
    """`None` for a word that is in no phrase."""
    start: int
    stop: int


class Phrasebook:
    def __init__(self, table: Mapping[str, str]) -> None:
        entries = ((entry, kind) for kind, listed in table.items() for entry in listed.split(","))
        written = {text: kind for entry, kind in entries for text in _expand(entry)}
        bare = {text.translate(_BARE): kind for text, kind in written.items()}
        self._kinds = {forms: kind for text, kind in (bare | written).items() if (forms := _forms(text))}
        self._longest = {forms[0]: len(forms) for forms in sorted(self._kinds, key=len)}

    def scan(self, forms: Forms) -> Iterator[Phrase]:
        """All the words from left to right, each in the longest phrase that it starts."""
        start = 0
        while start < len(forms):
            stop = min(len(forms), start + self._longest.get(forms[start], 1))
            while stop > start + 1 and forms[start:stop] not in self._kinds:
                stop -= 1
            yield Phrase(self._kinds.get(forms[start:stop]), start, stop)
            start = stop


def _forms(text: str) -> Forms:
    """The first request waits for thousands of these."""
    return tuple(text.replace("'", " ").split()) if text.isascii() else word_forms(text)


def _expand(entry: str) -> list[str]:
    if not (choice := _CHOICE.search(entry)):
        return [entry.strip()]
    before, after = entry[: choice.start()], entry[choice.end() :]
    return list(dict.fromkeys(text for one in choice[1].split("|") for text in _expand(before + one + after)))


@cache
def load_phrasebook(language: str, part: str) -> Phrasebook:
    """The `[words]` of one of a language's files."""
    return Phrasebook(read_part(language, part).get("words", {}))
