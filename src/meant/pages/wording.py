"""Codes and values in plain words, for the terminal and the reports. `wording.js` is the same for pages."""

import json
from typing import Any

from meant.pages import SHARED

_WORDING = json.loads((SHARED / "wording.json").read_bytes())
REASONS: dict[str, str] = _WORDING["reasons"]
REPLIES: dict[str, str] = _WORDING["replies"]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def value_text(value: Any) -> str:
    if not (isinstance(value, dict) and value.keys() == {"from", "to"}):
        return "no value" if value is None else json.dumps(value, ensure_ascii=False)
    start, end = (value_text(value[key]) for key in ("from", "to"))
    if value["from"] is None:
        return f"up to {end}"
    return f"from {start} on" if value["to"] is None else f"from {start} to {end}"
