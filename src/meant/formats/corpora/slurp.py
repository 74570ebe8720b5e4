"""SLURP and MASSIVE, its translation. Both mark slots as `wake me at [time : nine]`."""

from pathlib import Path
from typing import Any

import regex

from meant.data.examples import Example
from meant.errors import MeantError, excerpt
from meant.formats.markup import Piece, join_pieces
from meant.formats.source import Line, build_examples, choose_partition, string_at
from meant.text.json_text import parse_row

SLURP_KEY = "sentence_annotation"
MASSIVE_KEY = "annot_utt"

_SLOT = regex.compile(r"\[([^\[\]:]++):\s?([^\[\]]++)\]")


def _unmark(marked: str) -> dict[str, Any]:
    pieces: list[Piece] = []
    position = 0
    for match in _SLOT.finditer(marked):
        pieces += [(marked[position : match.start()], ()), (match[2], [{"name": match[1]}])]
        position = match.end()
    fields = join_pieces([*pieces, (marked[position:], ())])
    if "[" in fields["text"] or "]" in fields["text"]:
        raise MeantError(f"a bracket in {excerpt(marked)} is not of the form [name : text]")
    return fields


def read_slurp(path: Path, lines: list[Line]) -> list[Example]:
    def convert(line: str) -> dict[str, Any]:
        row = parse_row(line)
        # SLURP is scored on these two keys. Its `intent` key disagrees with them in about 1% of rows.
        intent = f"{string_at(row, 'scenario')}_{string_at(row, 'action')}"
        return {**_unmark(string_at(row, SLURP_KEY)), "intent": intent}

    return build_examples(path, lines, convert)


def read_massive(path: Path, lines: list[Line], partition: str | None) -> list[Example]:
    """One file holds training, dev and test rows; `partition` picks one kind."""
    partitions: list[str] = []

    def convert(line: str) -> dict[str, Any]:
        row = parse_row(line)
        partitions.append(string_at(row, "partition").lower())
        return {**_unmark(string_at(row, MASSIVE_KEY)), "intent": string_at(row, "intent")}

    return choose_partition(path, build_examples(path, lines, convert), partitions, partition)
