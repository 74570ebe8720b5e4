"""What an augmentation is, and what it may draw on."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from meant.lang.cues import Cues, Entries, draw
from meant.sound.mishearing import Mishearer
from meant.text.tags import Cue
from meant.text.words import Forms, word_forms
from meant.training.plan import Plan
from meant.training.rows import Row, Sentence, count_words
from meant.values.mentions import is_link
from meant.values.tokens import tokenise
from meant.values.typed import RANGE_TYPES, draw_phrase, read_text

Augmentation = Callable[[Row, random.Random], Sequence[Row]]

_MAX_LISTED = 5000
# A type counts for as much as so many different values in the examples.
_TYPE_WORTH = 30
_BOUNDED = 0.08


@dataclass(frozen=True)
class Corpus:
    plan: Plan
    rows: Sequence[Row]
    """Those that the stage trains on. Draw on no others, or held-out sentences would leak in."""
    mishearer: Mishearer

    @classmethod
    def of(cls, plan: Plan, rows: Sequence[Row], vocabulary: dict[str, int]) -> "Corpus":
        return cls(plan, [], Mishearer(plan.lexicon, count_words(rows), vocabulary)).including(rows)

    def including(self, rows: Sequence[Row]) -> "Corpus":
        if self.plan.config.mishear:
            self.mishearer.learn((row.typed.forms, heard) for row in rows for heard in row.texts[1:])
        return Corpus(self.plan, [*self.rows, *rows], self.mishearer)

    @property
    def cues(self) -> Cues:
        return self.plan.cues or Cues()

    def draw_phrase(self, entries: Entries, cue: Cue, rng: random.Random) -> Sentence:
        """Now and then with a word changed, or run into another phrase: people have others than these."""
        forms, kind = draw(entries, rng), rng.random()
        if kind < 0.15 and len(forms) > 2:
            at = rng.randrange(1, len(forms))
            forms = forms[:at] + self.mishearer.any_words(rng.randint(0, 1), rng) + forms[at + 1 :]
        elif kind > 0.85 and (other := draw(entries, rng)):
            forms = forms[: rng.randint(1, len(forms))] + other[rng.randrange(len(other)) :]
        return Sentence.of(forms, cue)

    def draw_other_value(self, intent: int, tag: int, value: Forms, rng: random.Random) -> Forms:
        """No words, where the slot seems to have no other."""
        return next((other for _ in range(5) if (other := self.draw_value(intent, tag, rng)) != value), ())

    def draw_value(self, intent: int, tag: int, rng: random.Random) -> Forms:
        """Half the time it is a list entry that no example has, or else may be any value of its type."""
        if (listed := self._listed[tag]) and rng.random() < 0.5:
            return rng.choice(listed)
        own, name = rng.choice(self._values[intent, tag]), self.plan.label(tag, intent).name
        is_new = rng.random() * (_TYPE_WORTH + self._variety[tag]) < _TYPE_WORTH
        return (is_new and self.draw_typed(name, rng, like=own)) or own

    def draw_typed(self, name: str, rng: random.Random, like: Forms = ()) -> Forms:
        """No words, where the slot has no type. It has the unit of `like`, and is a range if that is one."""
        if not (kind := self.plan.values.types.get(name)):
            return ()
        context = self.plan.context(name)
        old = read_text(kind, " ".join(like), context) if kind in RANGE_TYPES else None
        bounded = rng.random() < (0.7 if old and isinstance(old.value, dict) else _BOUNDED)
        phrase = draw_phrase(kind, context, rng, bounded=bounded, names=self.plan.lexicon.words)
        # The examples say whether `the` is part of a date.
        links = [
            [t for t in tokenise(text, context.language)[:1] if is_link(t)]
            for text in (phrase, " ".join(like))
        ]
        if old and not bounded and links[0] and not links[1]:
            phrase = phrase[links[0][0].end :]
        forms = word_forms(phrase)
        forms = forms[:1] if name in self.plan.name_parts else forms
        unit = word_forms(old.unit or "") if old and forms else ()
        return (*forms, *unit) if like[len(like) - len(unit) :] == unit else (*unit, *forms)

    @cached_property
    def _variety(self) -> Counter[int]:
        return Counter(
            tag for tag, _ in {(tag, said) for (_, tag), seen in self._values.items() for said in seen}
        )

    @cached_property
    def _values(self) -> dict[tuple[int, int], list[Forms]]:
        own: dict[tuple[int, int], list[Forms]] = {}
        pooled: dict[int, list[Forms]] = {}
        for row in self.rows:
            for tag, start, stop in row.typed.spans or ():
                own.setdefault((row.intent, tag), []).append(row.typed.forms[start:stop])
                pooled.setdefault(tag, []).append(row.typed.forms[start:stop])
        # Names and dates fit any intent. A few values that keep coming, such as on and off, may decide it.
        varied = {tag for tag, seen in pooled.items() if len(set(seen)) >= max(5, len(seen) / 2)}
        return {(i, tag): pooled[tag] if tag in varied else found for (i, tag), found in own.items()}

    @cached_property
    def _listed(self) -> list[list[Forms]]:
        seen = {
            (s.slot, row.typed.forms[s.start : s.stop]) for row in self.rows for s in row.typed.spans or ()
        }
        listed = []
        for number, tag in enumerate(self.plan.tags):
            names = sorted({self.plan.labels.slots[slot].name for slot in tag.members})
            entries = [entry for name in names for entry in self.plan.values.lists.get(name, ())]
            sample = (
                word_forms(name) for e in entries[:: 1 + len(entries) // _MAX_LISTED] for name in e.names
            )
            listed.append([forms for forms in sample if forms and (number, forms) not in seen])
        return listed
