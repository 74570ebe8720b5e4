"""A command's slots on their way from the tagger to a result."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from meant.data.examples import SlotLabel
from meant.model.graphs import Floats
from meant.model.usage import SlotUse
from meant.reasons import Doubt
from meant.text.fields import SlotType
from meant.text.tags import covered_words
from meant.text.words import Word
from meant.values.lists import Match
from meant.values.value import Context, Value


class TypedSlot(NamedTuple):
    label: SlotLabel
    kind: SlotType
    context: Context
    use: SlotUse

    @property
    def takes_ranges(self) -> bool:
        given = self.context.settings.range
        return self.use.ranges if given is None else given


@dataclass(eq=False)
class Draft:
    tag: int
    start: int
    end: int
    """In code points, as `start` is."""
    probability: float
    value: Value | None = None
    """By the slot's type."""
    match: Match | None = None
    """By its list."""
    doubt: Doubt | None = None
    """About the span, as the value and the match have their own."""
    has_own_edges: bool = False
    """Whether its type says where the value starts and ends. A name's does not."""
    is_plain: bool = False
    """Whether the words could be nothing else, whatever the tagger holds."""
    twin: int | None = None
    """A tag that would have come to the same."""


@dataclass
class Drafts:
    text: str
    words: Sequence[Word]
    tag_scores: Floats
    slots: list[Draft]
    """In the order of the text."""
    read: list[tuple[int, int]] = field(default_factory=list)
    """Where a value's words reach past its slot, as a unit may."""

    def add(self, draft: Draft) -> None:
        """It replaces those that it overlaps."""
        kept = [other for other in self.slots if other.end <= draft.start or draft.end <= other.start]
        self.slots = sorted([*kept, draft], key=lambda slot: slot.start)

    def unfilled(self, tags: Iterable[int]) -> list[int]:
        filled = {draft.tag for draft in self.slots}
        return [tag for tag in tags if tag not in filled]

    def room(self, draft: Draft, among: Iterable[Draft] | None = None) -> tuple[int, int]:
        """The text from the slot before it to the slot after it."""
        others = self.slots if among is None else list(among)
        start = max((other.end for other in others if other.end <= draft.start), default=0)
        return start, min(
            (other.start for other in others if other.start >= draft.end), default=len(self.text)
        )

    def log_odds(self, tag: int, start: int, end: int) -> float:
        """The tagger's for this slot against none, for the average word of some text."""
        if not (covered := covered_words(self.words, start, end)):
            return -math.inf
        scores = self.tag_scores[covered.start : covered.stop]
        return float((scores[:, 2 * tag + 1 : 2 * tag + 3].max(1) - scores[:, 0]).mean())

    def unlikely(self, tag: int, start: int, end: int) -> Draft:
        """A slot where the tagger has none, with a probability of at most a half."""
        odds = math.exp(min(0.0, self.log_odds(tag, start, end)))
        return Draft(tag, start, end, odds / (1 + odds))
