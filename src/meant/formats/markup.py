"""Slots marked inside a sentence, as Rasa marks them: `play [jazz](genre)`."""

from collections.abc import Iterable, Sequence
from typing import Any

import regex

from meant.errors import MeantError, excerpt
from meant.formats.source import Notes
from meant.text.json_text import fold_keys, parse_json

Piece = tuple[str, Sequence[dict[str, Any]]]
"""Some text, and the slots that it is."""

_MAX_CHARACTERS = 20_000
# Keyboards for Chinese and Japanese give the full-width brackets and colon.
_MARKED = regex.compile(
    r"""[\[［](?P<text>[^\[\]［］]++)[\]］]
    (?: [(（](?P<name>[^:：()（）]++)(?:[:：](?P<value>(?:[^)（）]|（[^)（）]*+）)++))?[)）]
      | (?P<json>(?P<object>\{(?:[^{}"]|"(?:[^"\\]|\\.)*+")*+\}) | \[\s*+(?:(?&object)[\s,]*+)++\]) )""",
    regex.VERBOSE,
)
LIKE_MARKUP = regex.compile(r"[\]］】]\s*[(（{｛]|\]\[\s*\{")
_BRACKET = regex.compile(r"[\[\]{}［］｛｝【】]|<(\w+)>[^<>]*+</\1>")
STAYS_AS_TEXT = "the text has brackets that are not [text](slot), and stay as text"
_KEYS = ("entity", "value", "role", "group")


def join_pieces(pieces: Iterable[Piece]) -> dict[str, Any]:
    """An example's `text` and `slots`. Spaces at a slot's edges are not part of it."""
    parts, slots, length = [], [], 0
    for text, labels in pieces:
        start = length + len(text) - len(text.lstrip())
        slots += [{**label, "start": start, "end": start + len(text.strip())} for label in labels]
        parts.append(text)
        length += len(text)
    return {"text": "".join(parts), "slots": slots}


def check_length(marked: str) -> None:
    if len(marked) > _MAX_CHARACTERS:
        raise MeantError(f"the text with its markup is past the limit of {_MAX_CHARACTERS:,} characters")


def unmark(marked: str, notes: Notes, place: str) -> dict[str, Any]:
    check_length(marked)
    pieces: list[Piece] = []
    position = 0
    for match in _MARKED.finditer(marked):
        labels = _labels(match["json"]) if match["json"] else [match.groupdict()]
        kept = [{key: label.get(key) for key in ("name", *_KEYS[1:])} for label in labels]
        pieces += [(marked[position : match.start()], ()), (match["text"], kept)]
        position = match.end()
    fields = join_pieces([*pieces, (marked[position:], ())])
    if _BRACKET.search(fields["text"]):
        notes.add(place, STAYS_AS_TEXT)
    return fields


def _labels(text: str) -> list[dict[str, Any]]:
    content = parse_json(text)
    labels = [fold_keys(label) for label in (content if isinstance(content, list) else [content])]
    for label in labels:
        if "entity" not in label or label.keys() - _KEYS:
            raise MeantError(
                f"{excerpt(text)} needs `entity`, and may have only {', '.join(_KEYS[1:])} beside"
            )
        if type(label.get("group")) is int:
            label["group"] = str(label["group"])
    return [{**label, "name": label["entity"]} for label in labels]
