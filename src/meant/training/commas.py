"""How far a comma ends a slot's value, by the examples' own punctuation."""

import math
from collections import Counter
from collections.abc import Collection, Sequence

from meant.data.examples import Example
from meant.model.manifest import TiedSlots
from meant.text.tags import covered_words
from meant.text.words import after_commas, split_words
from meant.training.rows import Labels


def weigh_commas(
    tags: Sequence[TiedSlots], examples: Sequence[Example], labels: Labels, checked: Collection[str]
) -> list[TiedSlots]:
    """The commas within a slot's values, against as many as would stand between other words.

    Examples with no commas say nothing. The `checked` slots have a type or a list, which finds a value's end.
    """
    gaps, commas = Counter[int | None](), Counter[int | None]()
    for example in examples:
        words = split_words(example.text)
        inside = {
            at: labels.slot_numbers[span.label]
            for span in example.slots
            for at in covered_words(words, span.start, span.end)[1:]
        }
        gaps.update(map(inside.get, range(1, len(words))))
        commas.update(map(inside.get, after_commas(example.text, words)))
    rate = commas[None] / max(gaps[None], 1)

    def log_ratio(slots: set[int]) -> float:
        if any(labels.slots[slot].name in checked for slot in slots):
            return 0.0
        found, expected = sum(commas[slot] for slot in slots), rate * sum(gaps[slot] for slot in slots)
        return round(min(0.0, math.log((found + 1) / (expected + 1))), 2)

    return [tag.model_copy(update={"past_comma": log_ratio(tag.members)}) for tag in tags]
