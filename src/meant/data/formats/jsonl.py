"""meant's own format: one JSON object a line."""

import logging
from pathlib import Path
from typing import Any

from meant.data.examples import Example
from meant.data.formats.source import Line, build_examples
from meant.data.json_text import fold_keys, parse_row
from meant.errors import MeantError

logger = logging.getLogger(__name__)

_KEYS = ("text", "intent", "slots", "heard", "profile")


def read(path: Path, lines: list[Line]) -> list[Example]:
    unknown: dict[str, int] = {}

    def convert(numbered: Line) -> dict[str, Any]:
        number, line = numbered
        row = parse_row(line)
        if "audio" in row:
            raise MeantError("audio: meant does not read recordings; put their transcripts under `heard`")
        for key in row.keys() - _KEYS:
            unknown.setdefault(key, number)
        fields = {key: row[key] for key in _KEYS if key in row and (row[key] is not None or key in _KEYS[:2])}
        if isinstance(fields.get("slots"), list):
            fields["slots"] = [fold_keys(slot) for slot in fields["slots"]]
        return fields

    try:
        return build_examples(path, [(row[0], row) for row in lines], convert)
    finally:
        for key, number in sorted(unknown.items()):
            logger.warning(
                f"{path}:{number}: the key {key!r} is passed over; the keys are {', '.join(_KEYS)}"
            )
