"""Slots marked inside a sentence, as Rasa marks them: `play [jazz](genre) but not [swing](!genre)`."""

from collections.abc import Callable, Iterable, Sequence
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
_KEYS = ("entity", "value", "role", "group", "excluded")


def join_pieces(pieces: Iterable[Piece]) -> dict[str, Any]:
    """An example's `text` and `slots`. Spaces at a slot's edges are not part of it."""
    parts, slots, length = [], [], 0
    for text, labels in pieces:
        start = length + len(text) - len(text.lstrip())
        slots += [{**label, "start": start, "end": start + len(text.strip())} for label in labels]
        parts.append(text)
        length += len(text)
    return {"text": "".join(parts), "slots": slots}


def read_marks(marked: str, mark: regex.Pattern[str], read: Callable[[Any], Piece]) -> dict[str, Any]:
    """An example's `text` and `slots`, where `read` makes a piece of each match."""
    if len(marked) > _MAX_CHARACTERS:
        raise MeantError(f"the text with its markup is past the limit of {_MAX_CHARACTERS:,} characters")
    pieces: list[Piece] = []
    position = 0
    for match in mark.finditer(marked):
        pieces += [(marked[position : match.start()], ()), read(match)]
        position = match.end()
    return join_pieces([*pieces, (marked[position:], ())])


def unmark(marked: str, notes: Notes, place: object) -> dict[str, Any]:
    fields = read_marks(marked, _MARKED, _piece)
    if _BRACKET.search(fields["text"]):
        notes.add(place, STAYS_AS_TEXT)
    spans, fields["slots"], fields["excluded"] = fields["slots"], [], []
    for span in spans:
        fields["excluded" if span.pop("excluded", False) else "slots"].append(span)
    return fields


def _piece(match: regex.Match[str]) -> Piece:
    labels = _labels(match["json"]) if match["json"] else [{"entity": match["name"], "value": match["value"]}]
    for label in labels:
        name = label.pop("entity")
        if isinstance(name, str) and name.lstrip().startswith(("!", "！")):
            name, label["excluded"] = name.lstrip()[1:], True
        label["name"] = name
    return match["text"], labels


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
        if not isinstance(label.get("excluded", False), bool):
            raise MeantError(f"{excerpt(text)}: `excluded` is true or false, without quotes")
    return labels
