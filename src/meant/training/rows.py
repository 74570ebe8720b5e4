"""Examples as the network's rows: words, label numbers and a profile vector."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from meant.data.alignment import carry_slots
from meant.data.checks import FEW_EXAMPLES, case_twins
from meant.data.examples import Example, SlotLabel
from meant.data.hypotheses import Hypothesis, vote_weights
from meant.data.profiles import ProfileSchema
from meant.data.tags import WordSpan, covered_words
from meant.data.words import Forms, split_words, word_forms
from meant.errors import MeantError, raise_problems
from meant.runtime.features import Featuriser

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Labels:
    intents: tuple[str | None, ...]
    """`None`, for out-of-scope text, comes last if the data has any."""
    slots: tuple[SlotLabel, ...]

    @cached_property
    def intent_numbers(self) -> dict[str | None, int]:
        return {intent: number for number, intent in enumerate(self.intents)}

    @cached_property
    def slot_numbers(self) -> dict[SlotLabel, int]:
        return {slot: number for number, slot in enumerate(self.slots)}


@dataclass(frozen=True, slots=True)
class Sentence:
    forms: Forms
    runs: Sequence[WordSpan] | None
    """`None` where the slots are not known, so that the sentence teaches the intent alone."""


@dataclass(frozen=True, slots=True)
class Recording:
    hypotheses: Sequence[Forms]
    shares: NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Row:
    typed: Sentence
    recordings: Sequence[Recording]
    intent: int
    profile: NDArray[np.float32]
    rivals: NDArray[np.float32] | None = None
    """Two rows over the intents, where the profile helps to choose one; see `prior._rivals`."""

    @property
    def texts(self) -> list[Forms]:
        """The typed text, and each recording's best transcript."""
        return [self.typed.forms, *(recording.hypotheses[0] for recording in self.recordings)]

    def heard_as(self, forms: Forms) -> Sentence:
        runs = self.typed.runs
        return Sentence(forms, None if runs is None else carry_slots(runs, self.typed.forms, forms))


def learn_labels(examples: Sequence[Example]) -> Labels:
    counts = Counter(example.intent for example in examples)
    intents = sorted(intent for intent in counts if intent is not None)
    if not intents:
        raise MeantError("there is nothing to learn: no example has both words and an intent")
    raise_problems([f"{e.place}: {twin.message}" for twin in case_twins(examples) for e in twin.examples])
    if thin := [f"{intent} ({counts[intent]})" for intent in intents if counts[intent] < FEW_EXAMPLES]:
        logger.warning(
            f"these intents have under {FEW_EXAMPLES} examples and may be missed: {', '.join(thin)}"
        )
    slots = {span.label for example in examples for span in example.slots}
    return Labels(
        intents=(*intents, None) if None in counts else tuple(intents),
        slots=tuple(sorted(slots, key=lambda label: [part or "" for part in label])),
    )


def build_rows(
    examples: Sequence[Example], labels: Labels, schema: ProfileSchema, featuriser: Featuriser
) -> list[Row]:
    """Rows for the examples that have words and a known intent. The error names every bad example."""
    rows, problems = [], []
    for example in examples:
        try:
            typed = _typed_sentence(example, labels)
            recordings = [found for hypotheses in example.heard if (found := _recording(hypotheses))]
            for forms in {typed.forms, *(forms for found in recordings for forms in found.hypotheses)}:
                featuriser(forms)
            profile = schema.encode(example.profile)
        except MeantError as error:
            problems.append(f"{example.place}: {error}")
            continue
        if typed.forms and example.intent in labels.intent_numbers:
            rows.append(Row(typed, recordings, labels.intent_numbers[example.intent], profile))
    raise_problems(problems)
    return rows


def _recording(hypotheses: Sequence[Hypothesis]) -> Recording | None:
    spoken = [(guess, forms) for guess in hypotheses if (forms := word_forms(guess.text))]
    if not spoken:
        return None
    return Recording([forms for _, forms in spoken], vote_weights([guess for guess, _ in spoken]))


def _typed_sentence(example: Example, labels: Labels) -> Sentence:
    words = split_words(example.text)
    forms = tuple(word.form for word in words)
    runs: list[WordSpan] = []
    for span in example.slots:
        marked = example.text[span.start : span.end]
        covered = covered_words(words, span.start, span.end)
        if not covered:
            raise MeantError(f"slot {span.name!r} is {marked!r}, which holds no word")
        start, end = words[covered[0]].start, words[covered[-1]].end
        if runs and runs[-1].stop > covered.start:
            raise MeantError(f"two slots share the word {forms[covered.start]!r}; put a space between them")
        if word_forms(example.text[start:end]) != word_forms(marked):
            logger.warning(
                f"{example.place}: slot {span.name!r} is {marked!r}, which cuts a word; "
                f"it is learnt as {example.text[start:end]!r}"
            )
        if span.label not in labels.slot_numbers:
            return Sentence(forms, None)
        runs.append(WordSpan(labels.slot_numbers[span.label], covered.start, covered.stop))
    return Sentence(forms, runs)
