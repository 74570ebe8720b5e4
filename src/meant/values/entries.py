"""A slot's list, as users give it."""

import json
from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    JsonValue,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from meant.errors import MeantError, describe
from meant.text.fields import Label, Text, check_text

MAX_ENTRIES = 1_000_000
MAX_REQUEST_ENTRIES = 100_000


class Entry(BaseModel):
    """What a slot's `value` becomes when the speaker says it, or one of its synonyms."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    value: JsonValue
    synonyms: tuple[Text, ...] = ()
    intents: tuple[Label, ...] = ()
    """The intents under which the entry counts. By default, all."""

    @model_validator(mode="before")
    @classmethod
    def _from_plain(cls, entry: Any) -> Any:
        return {"value": entry} if isinstance(entry, str | int | float) else entry

    @model_validator(mode="after")
    def _can_be_said(self) -> "Entry":
        if self.value is None or not any(name.strip() for name in self.names):
            raise ValueError("an entry needs a value, and some text to be known by")
        if isinstance(self.value, str):
            check_text(self.value)
        else:
            try:
                json.dumps(self.value, allow_nan=False, ensure_ascii=False).encode()
            except ValueError:
                raise ValueError("a value may hold only finite numbers and valid Unicode") from None
        return self

    @property
    def names(self) -> tuple[str, ...]:
        said = isinstance(self.value, str | int | float) and not isinstance(self.value, bool)
        return (str(self.value), *self.synonyms) if said else self.synonyms


def make_entry(value: Any, synonyms: Iterable[Any] = ()) -> Entry:
    """From another tool's file, in which a synonym may be blank or a bare number."""
    names = (str(name) if isinstance(name, str | int | float) else name for name in synonyms if name != "")
    try:
        return Entry(value=str(value) if isinstance(value, str) else value, synonyms=tuple(names))
    except ValidationError as error:
        raise MeantError(describe(error)) from None


Lists = Mapping[str, tuple[Entry, ...]]


def _at_most(limit: int) -> BeforeValidator:
    def names(entry: Any) -> int:
        synonyms = entry.get("synonyms") if isinstance(entry, Mapping) else None
        return 1 + (len(synonyms) if isinstance(synonyms, list | tuple) else 0)

    def check(lists: Any) -> Any:
        given = lists.values() if isinstance(lists, Mapping) else ()
        if sum(sum(map(names, entries)) for entries in given if isinstance(entries, list | tuple)) > limit:
            raise ValueError(f"the lists are past the limit of {limit:,} entries and synonyms")
        return {} if lists is None else lists

    return BeforeValidator(check)


_EntryOrValue = Annotated[
    Entry, BeforeValidator(lambda entry: entry, json_schema_input_type=Entry | str | float)
]
RequestLists = Annotated[dict[Label, tuple[_EntryOrValue, ...]], _at_most(MAX_REQUEST_ENTRIES)]
MODEL_LISTS: TypeAdapter[dict[str, tuple[Entry, ...]]] = TypeAdapter(
    Annotated[dict[Label, tuple[Entry, ...]], _at_most(MAX_ENTRIES)]
)


def check_lists(lists: Any) -> Lists:
    try:
        return MODEL_LISTS.validate_python(lists)
    except ValidationError as error:
        raise MeantError(describe(error)) from None
