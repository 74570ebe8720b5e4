"""A model's slots, as a dialogue asks for them, checks them and says them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

from meant.data.examples import SlotLabel
from meant.lang.vocabulary import Language, load_language
from meant.model.store import Model
from meant.text.fields import MAX_CHARACTERS, SlotType
from meant.values.entries import Entry
from meant.values.settings import SlotSettings
from meant.values.typed import NO_SETTINGS, SPELT_TYPES, say_value
from meant.values.value import Context

_MOMENTS: dict[SlotType | None, Any] = {"date": date, "time": time, "datetime": datetime}
_SAYABLE = re.compile(r"[^\W\d_]+(?:[ '’-][^\W_]+)*")
_HAS_LETTERS = re.compile(r"(?<!\\)[A-Za-z.]|\\[wS]")
_RECENT = timedelta(days=7)
_LARGEST = 1e18


@dataclass(frozen=True)
class Field:
    name: str
    """The model's. A slot that has a role is known to the dialogue as `name.role`."""
    kind: SlotType | None
    settings: SlotSettings
    tag: str
    takes_ranges: bool

    @property
    def language(self) -> Language:
        return load_language(self.tag)

    def context(self, now: datetime | None) -> Context:
        return Context(self.language, self.settings, now)

    @property
    def is_spelt(self) -> bool:
        return self.kind in SPELT_TYPES

    @property
    def comes_in_pieces(self) -> bool:
        return self.kind in ("code", "phone")

    @property
    def takes_any_words(self) -> bool:
        return self.kind in (None, "name")

    @property
    def is_digits(self) -> bool:
        """Whether a keypad can give it."""
        if self.kind == "code":
            return bool(self.settings.pattern) and not _HAS_LETTERS.search(self.settings.pattern or "")
        return self.kind in ("number", "phone")

    def identifies(self, value: Any, now: datetime | None) -> bool:
        """Whether a recogniser may turn the value into another with nothing to show for it. A date of birth
        is as much a string of digits as a code is, which "yesterday" is not.
        """
        if self.kind == "date" and self.settings.when == "past" and isinstance(value, str):
            return not (now and self.has_type(value)) or now.date() - date.fromisoformat(value) > _RECENT
        return self.is_spelt

    def takes(self, value: Any) -> bool:
        is_range = self.kind is not None and isinstance(value, dict) and self.has_type(value)
        return value is not None and (self.takes_ranges or not is_range)

    def has_type(self, value: Any) -> bool:
        if isinstance(value, dict) and not self.is_spelt:
            ends = [end for end in value.values() if end is not None]
            return value.keys() == {"from", "to"} and bool(ends) and all(map(self._is_single, ends))
        return self._is_single(value)

    def _is_single(self, value: Any) -> bool:
        if self.kind in _MOMENTS:
            try:
                return bool(_MOMENTS[self.kind].fromisoformat(value).isoformat() == value)
            except (TypeError, ValueError):
                return False
        if self.kind is None or self.is_spelt:
            return isinstance(value, str) and 0 < len(value.strip()) <= MAX_CHARACTERS
        whole = self.kind == "ordinal"
        return type(value) in (int, int if whole else float) and bool(abs(value) < _LARGEST)

    def say(self, value: Any, now: datetime | None, entries: Sequence[Entry], spell: bool) -> str:
        if self.kind and self.has_type(value):
            return say_value(self.kind, value, self.context(now), spell=spell)
        if isinstance(value, str) and _SAYABLE.fullmatch(value):
            return value
        # A list's value may be an id that nobody says.
        return next((e.synonyms[0] for e in entries if e.value == value and e.synonyms), str(value))


def fields_of(model: Model, names: Sequence[str]) -> Mapping[str, Field]:
    manifest = model.manifest

    def field(label: SlotLabel) -> Field:
        settings = manifest.slot_settings.get(label.name, NO_SETTINGS)
        ranges = model.usage.of(label).ranges if settings.range is None else settings.range
        return Field(label.name, manifest.slot_types.get(label.name), settings, manifest.language, ranges)

    with_roles = {f"{label.name}.{label.role}": field(label) for label in manifest.slots if label.role}
    return with_roles | {name: field(SlotLabel(name)) for name in names}


def same(one: Any, other: Any) -> bool:
    """Letter case and spaces are the recogniser's, and can't be heard."""
    if one == other or not (isinstance(one, str) and isinstance(other, str)):
        return bool(one == other)
    return one.casefold().replace(" ", "") == other.casefold().replace(" ", "")
