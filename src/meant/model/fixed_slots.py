"""Slots that no word carries, such as the `domain` of "darken the hall". The whole sentence decides them."""

import copy
import zlib
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

import numpy as np
from pydantic import Base64Bytes, BaseModel, ConfigDict, JsonValue, NonNegativeInt

from meant.data.examples import SlotLabel
from meant.model.graphs import Floats
from meant.model.maths import softmax
from meant.text.words import Forms

BUCKETS = 2048
# The length of the sentence vector beside the words, each of which counts one.
_VECTOR_LENGTH = 3.0


def features(forms: Forms, slots: Iterable[tuple[str, int, int]], intent: int, vector: Floats) -> Floats:
    """A slot's name stands in for its words, so that "Ceiling Fan" as a name says nothing of fans."""
    terms = list(forms)
    for name, start, stop in sorted(slots, key=lambda slot: -slot[1]):
        terms[start:stop] = [f"<{name}>"]
    found = np.zeros(BUCKETS + len(vector), dtype=np.float32)
    grams = (f"#{intent}", *terms, *map(" ".join, pairwise(terms)))
    found[[zlib.crc32(gram.encode()) % BUCKETS for gram in grams]] = 1
    found[BUCKETS:] = vector * (_VECTOR_LENGTH / max(float(np.linalg.norm(vector)), 1e-9))
    return found


class FixedSlot(BaseModel):
    """A logistic regression over one slot's values."""

    model_config = ConfigDict(frozen=True)

    label: SlotLabel
    values: tuple[JsonValue, ...]
    """`None` stands for a sentence without the slot."""
    by_intent: dict[int, tuple[NonNegativeInt, ...]]
    """The values that each intent's examples have. No other intent has the slot."""
    weights: Base64Bytes = b""
    """Values by features, in float16. There are none where the intent alone settles the value."""

    @cached_property
    def _matrix(self) -> Floats:
        return np.frombuffer(self.weights, "<f2").astype(np.float32).reshape(len(self.values), -1)

    def ranked(self, found: Floats, intent: int) -> list[tuple[JsonValue, float]]:
        allowed = list(self.by_intent[intent])
        probabilities = softmax(self._matrix[allowed] @ found).tolist() if allowed[1:] else [1.0]
        pairs = zip((copy.deepcopy(self.values[i]) for i in allowed), probabilities, strict=True)
        return sorted(pairs, key=lambda pair: -pair[1])
