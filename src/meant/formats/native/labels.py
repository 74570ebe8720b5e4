"""Labels that were typed or pasted otherwise than they look."""

import unicodedata
from dataclasses import replace
from functools import cache

import regex

from meant.data.examples import Dataset, Example, Span
from meant.formats.source import Notes

# A joiner or a variation selector may belong to a label's spelling, but not at its edge or beside ASCII.
_INVISIBLE = regex.compile(
    r"[\p{Default_Ignorable_Code_Point}--[\u200c\u200d\p{Variation_Selector}]]"
    r"|(?<![^\x00-\x7f])[\u200c\u200d]++|[\u200c\u200d]$",
    regex.VERSION1,
)


def _as_seen(label: str) -> str:
    return unicodedata.normalize("NFC", regex.sub(r"\p{Zs}", " ", _INVISIBLE.sub("", label))).strip()


def tidy_labels(data: Dataset) -> Dataset:
    """Intents and slot names that look the same become the same, and the intent "null" is out of scope."""
    visible = cache(_as_seen)

    def tidy(example: Example) -> Example:
        spans = (*example.slots, *example.excluded)
        labels = (example.intent or "", *example.commands, *(span.name for span in spans))
        if any(visible(label) != label for label in labels):
            notes.add(
                example.place,
                "a label is read as it looks, without an invisible character or odd space or accent",
            )
            example = replace(
                example,
                intent=example.intent and visible(example.intent),
                commands=tuple(map(visible, example.commands)),
                slots=renamed(example.slots),
                excluded=renamed(example.excluded),
            )
        if (example.intent or "").lower() == "null" and not example.commands:
            notes.add(example.place, f"the intent {example.intent!r} is read as null, which is out of scope")
            return replace(example, intent=None)
        return example

    def renamed(spans: tuple[Span, ...]) -> tuple[Span, ...]:
        return tuple(replace(span, name=visible(span.name) or span.name) for span in spans)

    with Notes() as notes:
        for example in data:
            with notes.checking(example.place):
                notes.examples.append(tidy(example))
    lists = [
        Dataset((), {name: entries}, open_lists=[name] * (old in data.open_lists))
        for old, entries in data.lists.items()
        if (name := visible(old) or old)
    ]
    types = {visible(name) or name: kind for name, kind in data.slot_types.items()}
    return Dataset.join([Dataset(notes.examples, slot_types=types, language=data.language), *lists])
