"""Progress with time left, on standard error."""

import time
from datetime import timedelta

from rich.console import Console
from rich.progress import Progress

_SECONDS_BETWEEN_LINES = 15


class Meter:
    """A bar on a terminal; elsewhere, as in a log, a line now and then. Progress runs from 0 to 1."""

    def __init__(self, title: str, start: float, shown: bool) -> None:
        console = Console(stderr=True, quiet=not shown, highlight=False)
        self._bar = Progress(console=console, disable=not console.is_terminal, redirect_stdout=False)
        self._task = self._bar.add_task(title, total=1)
        self._title, self._start, self._began = title, start, time.monotonic()
        self._next_line = self._began + 2  # The first steps are too slow to estimate from.

    def __enter__(self) -> "Meter":
        if not self._bar.disable:
            self._bar.start()
        return self

    def __exit__(self, *error: object) -> None:
        if not self._bar.disable:
            self._bar.stop()

    def update(self, progress: float) -> None:
        self._bar.update(self._task, completed=progress)
        if self._bar.disable and ((now := time.monotonic()) >= self._next_line or progress == 1):
            left = timedelta(seconds=round((now - self._began) * (1 - progress) / (progress - self._start)))
            self._bar.console.print(f"{self._title} {progress:.0%}, {left} left")
            self._next_line = now + _SECONDS_BETWEEN_LINES
