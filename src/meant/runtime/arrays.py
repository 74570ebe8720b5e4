"""Named arrays in one file, never pickled."""

from pathlib import Path
from typing import Self

import numpy as np


class Arrays:
    """A base for a dataclass whose fields are all arrays."""

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as arrays:
            return cls(**arrays)

    def save(self, path: Path) -> None:
        np.savez(path, allow_pickle=False, **vars(self))
