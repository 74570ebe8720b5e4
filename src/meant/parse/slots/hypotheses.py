"""The hypotheses' vote on each slot's value. One that a type cannot read has no say."""

import math
from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Sequence
from dataclasses import replace
from typing import Any

from meant.data.examples import SlotLabel
from meant.errors import excerpt
from meant.parse.commands.vote import CLOSE
from meant.parse.result import DIGITS, Slot
from meant.parse.slots.reader import Reading
from meant.parse.slots.repeats import label_of
from meant.reasons import Doubt, Reason
from meant.text.words import word_forms
from meant.values.numerals import to_digits

Place = tuple[SlotLabel, int]
"""A slot, and how often the text has had it before."""

MAX_ALTERNATIVES = 9
_ABSENT, _UNREAD = ("absent",), ("unread",)
# Of a hypothesis's weight, what goes to each other value that its words may mean.
_OTHER_SENSE = 0.25
# What is left of its weight where another's value fits the slot better.
_GUESS = 0.1


def by_place(slots: Sequence[Slot]) -> dict[Place, Slot]:
    counts, places = Counter[SlotLabel](), {}
    for slot in slots:
        places[label_of(slot), counts[label_of(slot)]] = slot
        counts[label_of(slot)] += 1
    return places


def _fitness(slot: Slot) -> tuple[bool, ...]:
    is_clear = not slot.doubt or slot.doubt.code == "ambiguous"
    return slot.value is not None, bool(slot.match), is_clear


class Poll:
    """What each hypothesis has for one slot."""

    def __init__(
        self, slots: Sequence[Slot | None], weights: Sequence[float], is_asked: bool, language: str
    ) -> None:
        self._slots, self._weights, self._language = slots, weights, language
        missing = _UNREAD if is_asked else _ABSENT
        self.meanings = [self._meaning(slot.value) if slot else missing for slot in slots]
        self.votes: dict[Hashable, float] = defaultdict(float)
        self._trust: dict[Hashable, float] = defaultdict(float)
        fittest = max(map(_fitness, filter(None, slots)))
        for slot, meaning, weight in zip(slots, self.meanings, weights, strict=True):
            is_guess = slot and _fitness(slot) < fittest
            self.votes[meaning] += weight
            self._trust[meaning] += weight * (_GUESS if is_guess else 1)

    def _meaning(self, value: object) -> Hashable:
        """Without what two spellings of one utterance may differ in."""
        if not isinstance(value, str):
            return _UNREAD if value is None else repr(value)
        return to_digits(" ".join(word_forms(value)), self._language).replace(" ", "")

    def backing(self, at: int) -> float:
        """The log of the votes for what one hypothesis has."""
        is_unread = self.meanings[at] is _UNREAD
        return math.log(self._trust[self.meanings[at]] + 1e-12) - 50 * is_unread

    def rival(self, at: int) -> int | None:
        """A hypothesis whose value is close to winning."""
        own = self.meanings[at]
        votes = {meaning: vote for meaning, vote in self.votes.items() if meaning != own}
        if _UNREAD in votes:  # Any value is worth more than none, but not one from far down the list.
            votes[_UNREAD] = CLOSE**2 * votes[_UNREAD] * 0.99
        best = max(votes, key=votes.__getitem__, default=None)
        return self.meanings.index(best) if votes and votes[best] >= CLOSE * self.votes[own] else None

    def with_others(self, slot: Slot) -> Slot:
        """The slot with all other values as its alternatives, and the support of each."""
        support, values = defaultdict[Hashable, float](float), dict[Hashable, Any]()
        for other, weight in zip(self._slots, self._weights, strict=True):
            senses = (other.value, *other.alternatives) if other and other.value is not None else ()
            for i, value in enumerate(senses):
                values.setdefault(meaning := self._meaning(value), value)
                support[meaning] += (
                    weight * (_OTHER_SENSE if i else 1) / (1 + _OTHER_SENSE * (len(senses) - 1))
                )
        first = list(dict.fromkeys(map(self._meaning, (slot.value, *slot.alternatives))))
        ranked = [*first, *sorted((m for m in support if m not in first), key=lambda m: -support[m])][
            : MAX_ALTERNATIVES + 1
        ]
        return replace(
            slot,
            alternatives=tuple(values[meaning] for meaning in ranked[1:] if meaning in values),
            support=tuple(round(support[meaning], DIGITS) for meaning in ranked),
        )


def vote(
    readings: Sequence[Reading],
    texts: Sequence[str],
    weights: Sequence[float],
    first: int,
    may_choose: bool,
    asked: Container[str],
    language: str,
) -> tuple[int, Reading]:
    """The hypothesis whose values have most support, and its reading. `first` wins a tie."""
    each = [by_place(reading.slots) for reading in readings]
    polls = {
        place: Poll(
            [slots.get(place) for slots in each], weights, place[0].name in asked and not place[1], language
        )
        for place in dict.fromkeys(place for slots in each for place in slots)
    }

    def merit(at: int) -> tuple[float, int, bool]:
        guesses = sum(
            slot.doubt.code in ("misheard", "unsure_slot") for slot in readings[at].slots if slot.doubt
        )
        return round(sum(poll.backing(at) for poll in polls.values()), 9), -guesses, at == first

    chosen = max(range(len(readings)), key=merit) if may_choose else first
    slots, reasons = dict(each[chosen]), list(readings[chosen].reasons)
    for place, poll in polls.items():
        rival = poll.rival(chosen)
        doubt = (
            None
            if rival is None
            else Doubt("misheard", f"the recogniser may have heard {excerpt(texts[rival])}")
        )
        if slot := slots.get(place):
            slots[place] = poll.with_others(replace(slot, doubt=slot.doubt or doubt))
        elif doubt:
            reasons.append(Reason("misheard", place[0].name, warning=doubt))
    return chosen, readings[chosen]._replace(slots=tuple(slots.values()), reasons=tuple(reasons))
