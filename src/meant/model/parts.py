"""Bases for a model's parts. Each saves and loads itself, and none is ever pickled."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import BaseModel, ConfigDict


@dataclass(frozen=True)
class Arrays:
    """A dataclass whose fields are all arrays."""

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as arrays:
            return cls(**arrays)

    def save(self, path: Path) -> None:
        np.savez(path, allow_pickle=False, **{f.name: getattr(self, f.name) for f in fields(self)})


class Record(BaseModel):
    """Checked fields, as JSON."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls.model_validate_json(path.read_bytes())

    def save(self, path: Path) -> None:
        path.write_text(self.model_dump_json(), encoding="utf-8")
