"""A place in a reply, which is read alike from JSON and from an SDK's objects."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from numbers import Real
from typing import Any

from pydantic.alias_generators import to_camel, to_pascal

from meant.errors import MeantError, excerpt
from meant.text.fields import MAX_HYPOTHESES, MAX_MAGNITUDE
from meant.text.json_text import parse_json


@cache
def _spellings(key: str) -> tuple[str, ...]:
    return key, to_camel(key), to_pascal(key)


@dataclass(frozen=True, slots=True)
class Node:
    value: Any
    """`None` where the reply has nothing."""
    path: str

    def __getitem__(self, key: str) -> "Node":
        """`is_final` also finds `isFinal` and `IsFinal`: a service and its SDK spell keys differently."""
        if isinstance(self.value, Mapping):
            key = next((spelling for spelling in _spellings(key) if spelling in self.value), key)
            return Node(self.value.get(key), f"{self.path}.{key}")
        return Node(getattr(self.value, key, None), f"{self.path}.{key}")

    def has(self, *keys: str) -> bool:
        """Whether it has any of them."""
        return any(self[key].value is not None for key in keys)

    def decoded(self) -> "Node":
        """Vosk gives its JSON as text. So does Azure, in a result or in an event's result."""
        for place in (self, self["json"], self["result"]["json"]):
            if isinstance(place.value, str) and place.value.lstrip().startswith(("{", "[")):
                try:
                    return Node(parse_json(place.value), self.path)
                except MeantError as error:
                    raise self.error(str(error)) from None
        return self

    @property
    def is_list(self) -> bool:
        return isinstance(self.value, Sequence) and not isinstance(self.value, str | bytes)

    def items(self) -> list["Node"]:
        if self.value is not None and not self.is_list:
            raise self._should_be("a list")
        if len(self.value or ()) > MAX_HYPOTHESES:
            raise self.error(f"has {len(self.value):,} items, which is past the limit of {MAX_HYPOTHESES}")
        return [Node(item, f"{self.path}[{i}]") for i, item in enumerate(self.value or ())]

    def text(self) -> str:
        if not isinstance(self.value, str):
            raise self._should_be("a string")
        return self.value

    def number(self) -> float:
        """Zero where there is none."""
        value: Any = 0 if self.value is None else self.value
        if isinstance(value, bool) or not isinstance(value, Real) or not abs(value) <= MAX_MAGNITUDE:  # type: ignore[operator]
            raise self._should_be("a finite number")
        return float(value)

    def probability(self) -> float:
        """Rounding takes some a little past 1."""
        if not 0 <= (number := self.number()) <= 1.001:
            raise self._should_be("from 0 to 1")
        return min(number, 1.0)

    def error(self, cause: str) -> MeantError:
        return MeantError(f"{self.path}: {cause}")

    def _should_be(self, kind: str) -> MeantError:
        return self.error(
            "is missing" if self.value is None else f"should be {kind}, not {excerpt(self.value)}"
        )
