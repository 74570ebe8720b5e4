"""meant's own format: one JSON object a line."""

import json
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

import regex

from meant.data.examples import Dataset, Example
from meant.errors import MeantError, excerpt
from meant.formats.markup import LIKE_MARKUP, STAYS_AS_TEXT, unmark
from meant.formats.native import sidecar
from meant.formats.source import Line, Notes, build_examples, numbered_lines
from meant.text.json_text import cause_of, dump_json, fold_keys, parse_row
from meant.values.dates import read_now

KEYS = (
    "text",
    "intent",
    "slots",
    "heard",
    "profile",
    "audio",
    "expect",
    "now",
    "negated",
    "excluded",
    "commands",
    "split",
)
# `meant review` writes these: to tie a row to its log, and to mark a label that nobody has looked at.
_UNUSED_KEYS = {"id", "count", "guess"}
SPREAD = regex.compile(r"\s*+(?:\[\s*+[{\]]|\{[ \t]*+\n)")
_BETWEEN_ROWS = regex.compile(r"[\s,\[\]\ufeff]*+")


def rows_of(path: Path, text: str) -> list[Line]:
    """Each row's JSON, with the line it starts on. Rows may also stand in an array, or span lines."""
    if not SPREAD.match(text):
        return numbered_lines(text)
    rows, line, counted, end = [], 1, 0, 0
    while (start := _BETWEEN_ROWS.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        line, counted = line + text.count("\n", counted, start), start
        try:
            end = json.JSONDecoder().raw_decode(text, start)[1]
        except json.JSONDecodeError as error:
            place = f"{path}:{error.lineno}"
            raise MeantError(f"{place}: not valid JSON at column {error.colno}: {cause_of(error)}") from None
        except (RecursionError, ValueError):
            raise MeantError(
                f"{path}:{line}: the JSON is nested too deeply, or has too long a number"
            ) from None
        rows.append((line, text[start:end]))
    if text.lstrip().startswith("[") and not text.rstrip().endswith("]"):
        raise MeantError(f"{path}:{line}: the array is not closed after this row; is the file cut short?")
    return rows


def read(path: Path, text: str) -> Dataset:
    guesses = []

    def convert(numbered: Line) -> dict[str, Any]:
        place, row = f"{path}:{numbered[0]}", parse_row(numbered[1])
        if row.get("guess"):
            guesses.append(place)
        for key in sorted(row.keys() - KEYS - _UNUSED_KEYS):
            notes.add(place, f"the key {excerpt(key)} is passed over; the keys are {', '.join(KEYS)}")
        fields = {key: row[key] for key in KEYS if key in row and (row[key] is not None or key in KEYS[:2])}
        offsets = {}
        if isinstance(audio := fields.get("audio"), str) and audio.strip():
            fields["audio"] = str(path.parent / audio)
            if not fields.get("text"):
                fields["text"], offsets = "", {"start": 0, "end": 0}
        for key in ("slots", "excluded"):
            if isinstance(spans := fields.get(key), list):
                fields[key] = [offsets | _span(s) if isinstance(s, dict) else s for s in spans]
        if "expect" in fields:
            fields["expect"] = fold_keys(fields["expect"])
        commands = fields.get("commands")
        if isinstance(commands, list) and commands:
            fields.setdefault("intent", commands[0])
            if commands == [fields["intent"]]:
                del fields["commands"]
        if "split" in fields:
            fields["split"] = str(fields["split"]).strip() or None
        if "now" in fields:
            _check_now(fields["now"])
        return fields | _marked_slots(fields, notes, place)

    with Notes() as notes:
        examples = Dataset(build_examples(path, [(row[0], row) for row in rows_of(path, text)], convert))
    if guesses:
        raise MeantError(
            f"{guesses[0]}: this label is the model's own guess, as in {len(guesses):,} rows in all; "
            "correct each and delete its `guess`, or label the file with `meant review`"
        )
    return examples + sidecar.read(beside) if (beside := sidecar.beside(path)).exists() else examples


def _span(given: dict[str, Any]) -> dict[str, Any]:
    """Tools for tables write an offset as 11.0."""
    span: dict[str, Any] = fold_keys(given)
    if span.get("value") is not None and not span.keys() & {"start", "end"}:  # No word carries it.
        return span | {"start": 0, "end": 0}
    for key in ("start", "end"):
        if isinstance(offset := span.get(key), float) and offset.is_integer():
            span[key] = int(offset)
    return span


def _check_now(now: Any) -> None:
    try:
        read_now(now)
    except ValueError as error:
        raise MeantError(f"now: {error}") from None


def _marked_slots(fields: dict[str, Any], notes: Notes, place: str) -> dict[str, Any]:
    """Markup is read only in a row that has no offsets, which count in the text as it stands."""
    if not isinstance(text := fields.get("text"), str) or not LIKE_MARKUP.search(text):
        return {}
    if "slots" in fields or "excluded" in fields:
        notes.add(place, "the row has `slots` or `excluded`, so the markup in its text stays as text")
        return {}
    try:
        return unmark(text, notes, place)
    except MeantError:
        notes.add(place, STAYS_AS_TEXT)
        return {}


def to_line(example: Example, folder: Path) -> str:
    """The example as a line of a file in `folder`."""

    def given(item: Any) -> dict[str, Any]:
        unused = () if getattr(item, "end", 1) else ("start", "end")
        return {key: value for key, value in asdict(item).items() if value is not None and key not in unused}

    row = {
        "text": example.text,
        "intent": example.intent,
        "slots": [given(span) for span in (*example.fixed, *example.slots)],
        "heard": [
            [given(guess) for guess in one] if one[1:] or len(given(one[0])) > 1 else one[0].text
            for one in example.heard
        ],
        "profile": example.profile,
        "audio": example.audio and Path(os.path.relpath(example.audio, folder)).as_posix(),
        "expect": example.expect and example.expect.to_dict(),
        "now": example.now,
        "negated": example.negated,
        "excluded": [given(span) for span in example.excluded],
        "commands": example.commands,
        "split": example.split,
    }
    # With `slots`, even empty, text that looks like markup is read back as text.
    always = ("intent", "slots") if LIKE_MARKUP.search(example.text) else ("intent",)
    return dump_json({key: value for key, value in row.items() if value or key in always}) + "\n"
