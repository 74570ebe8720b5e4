"""Examples as the network's rows: words, label numbers and a profile vector."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray

from meant.data.examples import Example, SlotLabel, Span
from meant.data.hypotheses import Hypothesis, vote_weights
from meant.data.profiles import ProfileSchema
from meant.text.alignment import carry_slots
from meant.text.marks import spoken_words
from meant.text.tags import Cue, WordSpan, covered_words, to_spans, to_tags
from meant.text.words import Forms, split_words

NO_INTENT = -1
"""Of out-of-scope text, where the examples have no class for it. Its target is even odds."""

# Labels that leave a choice of two cues.
VALUE = -1
"""Of a slot's word, which may be plain or a restriction: it is accounted for either way."""
CHAT = -2
"""Of a real caller's word, which may be plain or a filler."""


@dataclass(frozen=True)
class Labels:
    intents: tuple[str | None, ...]
    """`None`, for out-of-scope text, comes last if the data has any."""
    slots: tuple[SlotLabel, ...]

    @classmethod
    def of(cls, examples: Sequence[Example]) -> "Labels":
        intents = sorted({e.intent for e in examples}, key=lambda intent: (intent is None, intent))
        slots = {span.label for example in examples for span in example.slots}
        return cls(tuple(intents), tuple(sorted(slots, key=lambda label: [part or "" for part in label])))

    @property
    def in_scope(self) -> int:
        return len(self.intents) - (None in self.intents)

    @cached_property
    def intent_numbers(self) -> dict[str | None, int]:
        return {intent: number for number, intent in enumerate(self.intents)}

    @cached_property
    def slot_numbers(self) -> dict[SlotLabel, int]:
        return {slot: number for number, slot in enumerate(self.slots)}


@dataclass(frozen=True, slots=True)
class Sentence:
    forms: Forms
    spans: Sequence[WordSpan] | None = None
    """`None` where the slots are not known, so that the sentence teaches the intent alone."""
    cues: Sequence[int] = ()
    """One for each word, or none where all are plain."""

    @classmethod
    def of(cls, forms: Forms, cue: Cue = Cue.KEEP) -> "Sentence":
        return cls(forms, ()).marked(cue)

    @classmethod
    def value(cls, forms: Forms, tag: int) -> "Sentence":
        return cls(forms, [WordSpan(tag, 0, len(forms))] if forms else ())

    @property
    def word_cues(self) -> Sequence[int]:
        tags = to_tags(self.spans or (), len(self))
        return [cue or (VALUE if tag else Cue.KEEP) for cue, tag in zip_longest(self.cues, tags)]

    @property
    def is_marked(self) -> bool:
        return any(cue > Cue.KEEP for cue in self.cues)

    @property
    def gaps(self) -> list[int]:
        """The positions at which it can be cut without cutting a slot."""
        return [i for i in range(len(self) + 1) if not any(s.start < i < s.stop for s in self.spans or ())]

    def has_preposition(self, start: int) -> bool:
        """A short word before a value mostly is one."""
        return start > 1 and start - 1 in self.gaps and len(self.forms[start - 1]) <= 4

    def marked(self, cue: int) -> "Sentence":
        return Sentence(self.forms, self.spans, [cue] * len(self))

    def without_slots(self) -> "Sentence":
        """It then teaches cues alone."""
        return Sentence(self.forms, None, self.word_cues)

    def __len__(self) -> int:
        return len(self.forms)

    def __getitem__(self, part: slice) -> "Sentence":
        spans = self.spans and to_spans(to_tags(self.spans, len(self))[part])
        return Sentence(self.forms[part], spans, self.cues[part])

    def __add__(self, other: "Sentence") -> "Sentence":
        spans = None
        if self.spans is not None and other.spans is not None:
            spans = [*self.spans, *(WordSpan(tag, a + len(self), b + len(self)) for tag, a, b in other.spans)]
        return Sentence(self.forms + other.forms, spans, [*self.word_cues, *other.word_cues])


@dataclass(frozen=True, slots=True)
class Recording:
    hypotheses: Sequence[Forms]
    weights: NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Row:
    typed: Sentence
    recordings: Sequence[Recording]
    intent: int
    profile: NDArray[np.float32]
    soft_targets: NDArray[np.float32] | None = None
    """Two rows over the intents, where the profile helps to choose one; see `prior._soft_targets`."""
    teaches_intent: bool = True
    fixed: Sequence[Span] = ()
    """The slots that no word carries."""

    def saying(self, sentence: Sentence, with_intent: bool = True) -> "Row":
        return replace(self, typed=sentence, teaches_intent=with_intent and self.teaches_intent)

    @property
    def texts(self) -> list[Forms]:
        """The typed text, and each recording's best transcript."""
        return [self.typed.forms, *(recording.hypotheses[0] for recording in self.recordings)]

    def heard_as(self, forms: Forms) -> Sentence:
        spans = self.typed.spans
        return Sentence(forms, None if spans is None else carry_slots(spans, self.typed.forms, forms))


def build_rows(examples: Sequence[Example], labels: Labels, schema: ProfileSchema) -> list[Row]:
    """Rows for the checked examples that have words and a known intent."""
    return [
        Row(
            typed,
            [found for hypotheses in example.heard if (found := _recording(hypotheses))],
            labels.intent_numbers[example.intent],
            schema.encode(example.profile),
            fixed=example.fixed,
        )
        for example in examples
        if example.intent in labels.intent_numbers and (typed := _sentence(example, labels)).forms
    ]


def _recording(hypotheses: Sequence[Hypothesis]) -> Recording | None:
    spoken = [
        (guess, forms) for guess in hypotheses if (forms := tuple(w.form for w in spoken_words(guess.text)))
    ]
    if not spoken:
        return None
    return Recording([forms for _, forms in spoken], vote_weights([guess for guess, _ in spoken]))


def _sentence(example: Example, labels: Labels) -> Sentence:
    words = split_words(example.text)
    forms = tuple(word.form for word in words)
    if any(span.label not in labels.slot_numbers for span in example.slots):
        return Sentence(forms)
    covered = [(labels.slot_numbers[s.label], covered_words(words, s.start, s.end)) for s in example.slots]
    return Sentence(forms, [WordSpan(slot, found.start, found.stop) for slot, found in covered])


def count_words(rows: Sequence[Row]) -> Counter[str]:
    return Counter(form for row in rows for forms in row.texts for form in forms)
