"""Named arrays in one file, never pickled."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np


@dataclass(frozen=True)
class Arrays:
    """A base for a dataclass whose fields are all arrays."""

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as arrays:
            return cls(**arrays)

    def save(self, path: Path) -> None:
        np.savez(path, allow_pickle=False, **{f.name: getattr(self, f.name) for f in fields(self)})
