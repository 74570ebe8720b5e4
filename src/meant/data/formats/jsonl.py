"""meant's own format: one JSON object a line."""

import json
import logging
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

from meant.data.examples import Example
from meant.data.formats.source import Line, build_examples
from meant.data.json_text import fold_keys, parse_row

logger = logging.getLogger(__name__)

_KEYS = (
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
)


def read(path: Path, lines: list[Line]) -> list[Example]:
    unknown: dict[str, int] = {}

    def convert(numbered: Line) -> dict[str, Any]:
        number, line = numbered
        row = parse_row(line)
        for key in row.keys() - _KEYS:
            unknown.setdefault(key, number)
        fields = {key: row[key] for key in _KEYS if key in row and (row[key] is not None or key in _KEYS[:2])}
        offsets = {}
        if isinstance(audio := fields.get("audio"), str) and audio.strip():
            fields["audio"] = str(path.parent / audio)
            if not fields.get("text"):
                fields["text"], offsets = "", {"start": 0, "end": 0}
        if isinstance(slots := fields.get("slots"), list):
            fields["slots"] = [offsets | fold_keys(s) if isinstance(s, dict) else s for s in slots]
        return fields

    try:
        return build_examples(path, [(row[0], row) for row in lines], convert)
    finally:
        for key, number in sorted(unknown.items()):
            logger.warning(
                f"{path}:{number}: the key {key!r} is passed over; the keys are {', '.join(_KEYS)}"
            )


def to_line(example: Example, folder: Path) -> str:
    """The example as a line of a file in `folder`."""

    def given(item: Any) -> dict[str, Any]:
        unused = () if example.text else ("start", "end")
        return {key: value for key, value in asdict(item).items() if value is not None and key not in unused}

    row = {
        "text": example.text,
        "intent": example.intent,
        "slots": [given(span) for span in example.slots],
        "heard": [
            [given(guess) for guess in one] if one[1:] or one[0].score is not None else one[0].text
            for one in example.heard
        ],
        "profile": example.profile,
        "audio": example.audio and Path(os.path.relpath(example.audio, folder)).as_posix(),
        "expect": example.expect and given(example.expect),
        "now": example.now,
        "negated": example.negated,
        "excluded": [given(span) for span in example.excluded],
        "commands": example.commands,
    }
    line = json.dumps({k: v for k, v in row.items() if v or k == "intent"}, ensure_ascii=False)
    return line.encode(errors="backslashreplace").decode() + "\n"
