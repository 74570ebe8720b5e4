"""Labelled sentences. Spans on the typed text are the truth; everything else is derived from them."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import field
from itertools import chain
from typing import Annotated, Any, NamedTuple, get_args, overload

from pydantic import AfterValidator, ConfigDict, JsonValue, StrictBool, ValidationError, model_validator
from pydantic.dataclasses import dataclass

from meant.data.hypotheses import NBest
from meant.errors import MeantError, describe
from meant.text.fields import CheckedProfile, Label, Offset, SlotType, Text
from meant.values.entries import Entry, Lists, check_lists

logger = logging.getLogger(__name__)

SPLITS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "devel", "val", "valid", "validate", "validation"), "dev"),
    **dict.fromkeys(("test", "testing"), "test"),
}


def split_named(name: str) -> str:
    return SPLITS.get(name.lower(), name.lower())


class SlotLabel(NamedTuple):
    """What the tagger tells apart: a city that is a destination is not a city that is an origin."""

    name: str
    role: str | None = None
    group: str | None = None


@dataclass(frozen=True, slots=True, config=ConfigDict(extra="forbid", coerce_numbers_to_str=True))
class Span:
    """A slot marked in an example's text, in code points, with `end` exclusive."""

    name: Label
    start: Offset
    end: Offset
    value: JsonValue = None
    role: Label | None = None
    group: Label | None = None

    @property
    def label(self) -> SlotLabel:
        return SlotLabel(self.name, self.role, self.group)


@dataclass(frozen=True, slots=True, config=ConfigDict(extra="forbid"))
class Expect:
    """The dialogue is inside this intent, and has just asked for these slots."""

    intent: Label | None = None
    slots: tuple[Label, ...] = ()
    yes_no: StrictBool = False
    """Whether the question can be answered with yes or no."""

    def to_dict(self) -> dict[str, Any]:
        """As a request gives it, without what is unset."""
        content = {"intent": self.intent, "slots": list(self.slots), "yes_no": self.yes_no}
        return {key: value for key, value in content.items() if value}


@dataclass(frozen=True, slots=True, config=ConfigDict(extra="forbid"))
class Example:
    """One sentence with its labels. An `intent` of `None` marks it as out of scope."""

    text: Text
    intent: Label | None
    slots: tuple[Span, ...] = ()
    heard: tuple[NBest, ...] = ()
    profile: CheckedProfile = field(default_factory=dict)
    audio: Label | None = None
    """The path of a recording. With one, `text` may be empty; slots then run from 0 to 0 and have values."""
    file: str | None = field(default=None, compare=False)
    line: int | None = field(default=None, compare=False)
    expect: Expect | None = None
    """What the dialogue had just asked for, as in a request."""
    now: Text | None = None
    """The speaker's time, as in a request. Evaluation counts dates from it."""
    negated: StrictBool = False
    """Whether the speaker says not to do the intent."""
    excluded: tuple[Span, ...] = ()
    """Slots that the speaker rules out."""
    commands: tuple[Label, ...] = ()
    """The intent of each command in order, where the text holds several. `intent` is the first of them."""
    fixed: tuple[Span, ...] = ()
    """Slots that no word carries. Any of `slots` that runs from 0 to 0 and has a value is moved here."""
    split: Annotated[Label, AfterValidator(split_named)] | None = field(default=None, compare=False)
    """`train`, `dev` or `test`, where its source holds several of them."""

    @property
    def place(self) -> str:
        """Where a message should send the reader."""
        return f"{self.file}:{self.line}" if self.file else f"example {self.text[:60]!r}"

    @model_validator(mode="wrap")
    @classmethod
    def _raise_meant_error(cls, values: Any, build: Any) -> Any:
        try:
            return build(values)
        except ValidationError as error:
            raise MeantError(describe(error)) from None

    def __post_init__(self) -> None:
        if self.audio and not self.text:
            if any(span.value is None or span.start or span.end for span in self.slots):
                raise ValueError("slots: without `text`, a slot has a `name` and a `value`, and no offsets")
            return
        if not self.text.strip():
            raise ValueError("text: is blank")
        if self.commands and (len(self.commands) < 2 or self.commands[0] != self.intent):
            raise ValueError("commands: needs two or more intents, of which `intent` is the first")
        if unsaid := [span for span in self.slots if span.value is not None and span.start == span.end == 0]:
            object.__setattr__(self, "fixed", (*self.fixed, *unsaid))
            object.__setattr__(self, "slots", tuple(span for span in self.slots if span not in unsaid))
        if len({span.label for span in self.fixed}) < len(self.fixed):
            raise ValueError("slots: a slot with no offsets stands twice; give it one value, or one list")
        for span in (*self.slots, *self.excluded):
            if not span.start < span.end <= len(self.text):
                raise ValueError(
                    f"slot {span.name!r} runs from {span.start} to {span.end}, but needs "
                    f"start < end <= {len(self.text)}, the text's length in code points"
                )
        kept: list[Span] = []
        for span in self.slots:
            if first := next((k for k in kept if k.start < span.end and span.start < k.end), None):
                logger.warning(f"{self.place}: slot {span.name!r} overlaps {first.name!r} and is left out")
            else:
                kept.append(span)
        object.__setattr__(self, "slots", tuple(sorted(kept, key=lambda span: span.start)))


class Dataset(Sequence[Example]):
    """A sequence of examples, with its slots' lists and types. Slicing and `+` give a `Dataset` again."""

    lists: Lists
    slot_types: Mapping[str, SlotType]
    open_lists: frozenset[str]
    """The slots whose text is its own value where it is not in their list."""
    language: str | None
    """The language that the source states, if it does."""

    def __init__(
        self,
        examples: Iterable[Example] = (),
        lists: Mapping[str, Sequence[Any]] | None = None,
        slot_types: Mapping[str, SlotType] | None = None,
        open_lists: Iterable[str] = (),
        language: str | None = None,
    ) -> None:
        """Where `examples` is a `Dataset`, its own lists and types are kept unless these replace them."""
        self._examples = tuple(examples)
        self.language = language or getattr(examples, "language", None)
        self.lists = {**getattr(examples, "lists", {}), **check_lists(lists)}
        kept = frozenset(getattr(examples, "open_lists", ())).difference(lists or ())
        self.open_lists = kept.union(open_lists).intersection(self.lists)
        self.slot_types = {**getattr(examples, "slot_types", {}), **(slot_types or {})}
        if unknown := [kind for kind in self.slot_types.values() if kind not in get_args(SlotType)]:
            raise MeantError(
                f"unknown slot type {unknown[0]!r}; the types are {', '.join(get_args(SlotType))}"
            )
        if not all(isinstance(example, Example) for example in self._examples):
            raise MeantError("expected Example objects; read a file with meant.read_examples(path)")

    @overload
    def __getitem__(self, index: int) -> Example: ...
    @overload
    def __getitem__(self, index: slice) -> "Dataset": ...
    def __getitem__(self, index: int | slice) -> "Example | Dataset":
        if isinstance(index, slice):
            return self.holding(self._examples[index])
        return self._examples[index]

    def holding(self, examples: Iterable[Example]) -> "Dataset":
        """Other examples, with these lists and types."""
        return Dataset(list(examples), self.lists, self.slot_types, self.open_lists, self.language)

    def for_split(self, split: str) -> "Dataset":
        """Where there are several splits, the examples of this one, and those that are of none."""
        found = {example.split for example in self if example.split}
        if len(found) < 2 or found.isdisjoint(SPLITS):
            return self
        source = next(example.file for example in self if example.split) or "the examples"
        if odd := next((example for example in self if example.split not in (None, *SPLITS)), None):
            raise MeantError(f"{odd.place}: split: should be train, dev or test, not {odd.split!r}")
        if split not in found:
            raise MeantError(
                f"{source}: has the splits {' and '.join(sorted(found))}, and none called {split}; "
                f"add #{max(found)} or another name to its path to use that one"
            )
        kept = self.holding(example for example in self if example.split in (None, split))
        logger.warning(f"only the split {split} is used: {len(kept):,} of the {len(self):,} examples")
        return kept

    def __len__(self) -> int:
        return len(self._examples)

    def __add__(self, other: Iterable[Example]) -> "Dataset":
        return Dataset.join([self, Dataset(other)])

    def __iter__(self) -> Iterator[Example]:
        return iter(self._examples)

    @staticmethod
    def join(parts: Sequence["Dataset"]) -> "Dataset":
        """A slot's lists are joined too, and the whole is open if any part is."""
        lists: dict[str, list[Entry]] = {}
        for part in parts:
            for name, entries in part.lists.items():
                lists.setdefault(name, []).extend(entries)
        types = {name: kind for part in parts for name, kind in part.slot_types.items()}
        language = next((part.language for part in parts if part.language), None)
        return Dataset(chain(*parts), lists, types, chain(*(part.open_lists for part in parts)), language)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Dataset) and vars(self) == vars(other)

    def __repr__(self) -> str:
        return f"<Dataset of {len(self):,} examples>"
