"""What is known about the speaker, as numbers. The fields are learnt from the training data."""

import logging
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from meant.data.examples import Example
from meant.errors import MeantError, excerpt, raise_problems
from meant.text.fields import Profile

logger = logging.getLogger(__name__)

MAX_OPTIONS = 256
_MAX_DEVIATIONS = 5.0

Kind = Literal["options", "boolean", "number", "vector"]
_KIND_NAMES: dict[Kind, str] = {
    "options": "an option's name or weights by option",
    "boolean": "true or false",
    "number": "a number",
    "vector": "a list of numbers",
}


def _key(name: str) -> str:
    """Fields and options match whatever their letter case."""
    return unicodedata.normalize("NFC", name).strip().casefold()


def _kind(value: Any) -> Kind:
    if isinstance(value, bool):
        return "boolean"
    if isinstance(value, str | Mapping):
        return "options"
    return "vector" if isinstance(value, list) else "number"


def _is_known(value: Any) -> bool:
    return bool(value.strip()) if isinstance(value, str) else value not in (None, [], {})


def _weights(value: Any) -> Mapping[str, float]:
    return value if isinstance(value, Mapping) else {str(value): 1.0}


class ProfileField(BaseModel):
    """One field. Options and booleans take a column each; numbers are standardised."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    kind: Kind
    options: tuple[str, ...] = ()
    mean: tuple[float, ...] = ()
    deviation: tuple[float, ...] = ()

    @property
    def width(self) -> int:
        return len(self.options) or len(self.mean)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {_key(option): column for column, option in enumerate(self.options)}

    def encode(self, value: Any) -> NDArray[np.float64]:
        if _kind(value) != self.kind:
            raise MeantError(f"profile: {self.name!r} takes {_KIND_NAMES[self.kind]}, not {excerpt(value)}")
        if not self.options:
            numbers = np.atleast_1d(value)
            if len(numbers) != self.width:
                raise MeantError(f"profile: {self.name!r} takes {self.width} numbers, not {len(numbers)}")
            return np.asarray((numbers - self.mean) / self.deviation).clip(-_MAX_DEVIATIONS, _MAX_DEVIATIONS)
        vector = np.zeros(self.width)
        for option, weight in _weights(value).items():
            if (column := self._columns.get(_key(option))) is not None:
                vector[column] += weight
        # Counts and percentages then mean the same as shares.
        return vector / max(1.0, float(np.abs(vector).sum()))


class ProfileSchema:
    """A model's fields, side by side in one vector. What is not known is zeros."""

    def __init__(self, fields: Sequence[ProfileField]) -> None:
        self.fields = tuple(fields)
        ends = np.cumsum([0, *(field.width for field in fields)]).tolist()
        self.slices = [slice(*ends[i : i + 2]) for i in range(len(fields))]
        self.width: int = ends[-1]
        self._positions = {_key(field.name): i for i, field in enumerate(fields)}

    def encode(self, profile: Profile) -> NDArray[np.float32]:
        vector = np.zeros(self.width, dtype=np.float32)
        for name, value in profile.items():
            if _is_known(value) and (i := self._positions.get(_key(name))) is not None:
                vector[self.slices[i]] = self.fields[i].encode(value)
        return vector

    def unknown_fields(self, profile: Profile) -> list[str]:
        return [name for name in profile if _key(name) not in self._positions]


def learn_schema(examples: Sequence[Example], leave_out: Collection[str] = ()) -> ProfileSchema:
    """The fields that the examples use. Each must hold one kind of value throughout."""
    seen: dict[str, list[tuple[Example, str, Any]]] = {}
    for example in examples:
        for name, value in example.profile.items():
            if _is_known(value):
                seen.setdefault(_key(name), []).append((example, name, value))
    if unknown := [name for name in leave_out if _key(name) not in seen]:
        raise MeantError(f"no profile field {unknown[0]!r} to leave out; the fields are {', '.join(seen)}")

    def shape(value: Any) -> str:
        return f"a list of {len(value)} numbers" if isinstance(value, list) else _KIND_NAMES[_kind(value)]

    fields, problems = [], []
    for key in sorted(seen.keys() - set(map(_key, leave_out))):
        usual = Counter(shape(value) for _, _, value in seen[key]).most_common(1)[0][0]
        odd = [
            f"{example.place}: profile: {name!r} is {excerpt(value)} here, but {usual} in other rows"
            for example, name, value in seen[key]
            if shape(value) != usual
        ]
        problems += odd
        if not odd:
            fields.append(_learn_field(seen[key][0][1].strip(), [value for _, _, value in seen[key]]))
    raise_problems(problems)
    return ProfileSchema(fields)


def _learn_field(name: str, values: Sequence[Any]) -> ProfileField:
    kind = _kind(values[0])
    if kind == "boolean":
        return ProfileField(name=name, kind=kind, options=("false", "true"))
    if kind == "options":
        counts = Counter(_key(option) for value in values for option in _weights(value))
        if len(counts) > MAX_OPTIONS:
            logger.warning(
                f"profile field {name!r} has {len(counts):,} options; "
                f"all but the {MAX_OPTIONS} commonest count as not known"
            )
        options = sorted(option for option, _ in counts.most_common(MAX_OPTIONS))
        return ProfileField(name=name, kind=kind, options=tuple(options))
    numbers = np.array(values).reshape(len(values), -1)
    deviation = np.where(np.ptp(numbers, axis=0) > 0, numbers.std(axis=0).clip(min=1e-30), 1.0)
    return ProfileField(
        name=name, kind=kind, mean=numbers.mean(axis=0).tolist(), deviation=deviation.tolist()
    )
