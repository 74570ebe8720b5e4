"""Slots from the BIO tags that corpora are published with."""

from collections.abc import Sequence
from typing import Any

from meant.errors import MeantError, excerpt


def slots_from_tags(words: Sequence[str], tags: Sequence[Any], gap: int) -> list[dict[str, Any]]:
    """Spans in the text that has `gap` characters between words. A stray I starts a slot."""
    if len(words) != len(tags):
        raise MeantError(f"the text has {len(words)} tokens, but there are {len(tags)} tags")
    slots: list[dict[str, Any]] = []
    start = 0
    for word, tag in zip(words, tags, strict=True):
        kind, _, name = str(tag).partition("-")
        kind, end = kind.upper(), start + len(word)
        if kind == "I" and slots and (slots[-1]["name"], slots[-1]["end"] + gap) == (name, start):
            slots[-1]["end"] = end
        elif kind in ("B", "I") and name:
            slots.append({"name": name, "start": start, "end": end})
        elif tag not in ("O", "o"):
            raise MeantError(f"the tag {excerpt(tag)} is none of O, B-name and I-name")
        start = end + gap
    return slots
