"""What a model keeps of the examples that it was trained on: their words and lists, and fingerprints."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from meant.text.words import Forms
from meant.values.entries import MODEL_LISTS, Entry


class Words(dict[str, int]):
    """With their counts."""

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(json.loads(path.read_bytes()))

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(self, sort_keys=True), encoding="utf-8")


class SlotLists(dict[str, tuple[Entry, ...]]):
    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(MODEL_LISTS.validate_json(path.read_bytes()))

    def save(self, path: Path) -> None:
        path.write_bytes(MODEL_LISTS.dump_json(dict(self), exclude_defaults=True))


class Sentences:
    """Enough to tell a training sentence again, which scores and budgets must leave out."""

    def __init__(self, fingerprints: NDArray[np.int64]) -> None:
        self._sorted = fingerprints

    @classmethod
    def of(cls, sentences: Iterable[Forms]) -> Self:
        return cls(np.unique(list(map(_fingerprint, sentences))))

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(np.load(path, allow_pickle=False))

    def save(self, path: Path) -> None:
        np.save(path, self._sorted)

    def __contains__(self, forms: Forms) -> bool:
        mark = _fingerprint(forms)
        return mark in self._sorted[np.searchsorted(self._sorted, mark) :][:1]


def _fingerprint(forms: Forms) -> int:
    return int.from_bytes(hashlib.blake2b(" ".join(forms).encode(), digest_size=7).digest())
