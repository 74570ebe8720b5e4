"""Saving a long training after an epoch, so that the same command goes on from there."""

import hashlib
import logging
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

import torch

from meant.errors import MeantError
from meant.text.output import OWNER_ALONE, replacing

logger = logging.getLogger(__name__)

T = TypeVar("T")

SECONDS_BETWEEN_SAVES = 60


class Checkpoint:
    """With no path, nothing is kept."""

    def __init__(self, path: Path | None = None, inputs: Iterable[object] = (), writes: bool = True) -> None:
        """A checkpoint is taken up only by a run with the same `inputs`."""
        self._path, self._writes, self._saved = path, writes, time.monotonic()
        digest = hashlib.sha256(version("meant").encode())
        for item in inputs:
            digest.update(ascii(item).encode())
        self._mark = digest.hexdigest()
        self._stages: dict[str, Any] = {}
        if path and path.exists():
            with suppress(Exception):  # Whatever is wrong with the file, training can start anew.
                content = torch.load(path, map_location="cpu", weights_only=True)
                self._stages = content["stages"] if content["mark"] == self._mark else {}
            if not self._stages:
                logger.warning(
                    f"{path} is damaged, or is from other data or settings, so training starts anew"
                )

    @staticmethod
    def beside(output: Path) -> Path:
        output = output.resolve()
        return output.with_name(f".{output.name}.checkpoint")

    def state(self, stage: str) -> dict[str, Any] | None:
        return self._stages.get(stage)

    def once(self, stage: str, compute: Callable[[], T]) -> T:
        """A result that could not be had again from later weights."""
        result: T = self._stages[stage]["result"] if stage in self._stages else compute()
        self.keep(stage, result=result)
        return result

    def keep(self, stage: str, **state: Any) -> None:
        self._stages[stage] = state
        if not (self._path and self._writes and time.monotonic() - self._saved >= SECONDS_BETWEEN_SAVES):
            return
        try:
            if self._path.exists():  # It holds callers' words, and would otherwise keep the mode it has.
                self._path.chmod(OWNER_ALONE)
            with replacing(self._path) as file:
                torch.save({"mark": self._mark, "stages": self._stages}, file)
        except (MeantError, OSError, RuntimeError) as error:
            logger.warning(f"this run could not resume, as its checkpoint is not saved: {error}")
        self._saved = time.monotonic()

    def remove(self) -> None:
        if self._path and self._writes:
            self._path.unlink(missing_ok=True)
