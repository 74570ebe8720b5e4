"""SLURP and MASSIVE, its translation. Both mark slots as `wake me at [time : nine]`."""

from pathlib import Path
from typing import Any

import regex

from meant.data.examples import Example
from meant.errors import MeantError, excerpt
from meant.formats.markup import read_marks
from meant.formats.native.jsonl import rows_of
from meant.formats.source import build_examples, string_at
from meant.text.json_text import parse_row

SLURP_KEY = "sentence_annotation"
MASSIVE_KEY = "annot_utt"

_SLOT = regex.compile(r"\[([^\[\]:]++):\s?([^\[\]]++)\]")


def _unmark(marked: str) -> dict[str, Any]:
    fields = read_marks(marked, _SLOT, lambda match: (match[2], [{"name": match[1]}]))
    if "[" in fields["text"] or "]" in fields["text"]:
        raise MeantError(f"a bracket in {excerpt(marked)} is not of the form [name : text]")
    return fields


def read_slurp(path: Path, text: str) -> list[Example]:
    def convert(line: str) -> dict[str, Any]:
        row = parse_row(line)
        # SLURP is scored on these two keys. Its `intent` key disagrees with them in about 1% of rows.
        intent = f"{string_at(row, 'scenario')}_{string_at(row, 'action')}"
        return {**_unmark(string_at(row, SLURP_KEY)), "intent": intent}

    return build_examples(path, rows_of(path, text), convert)


def read_massive(path: Path, text: str) -> list[Example]:
    def convert(line: str) -> dict[str, Any]:
        row = parse_row(line)
        labels = {"intent": string_at(row, "intent"), "split": string_at(row, "partition")}
        return _unmark(string_at(row, MASSIVE_KEY)) | labels

    return build_examples(path, rows_of(path, text), convert)
