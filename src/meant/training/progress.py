"""Progress with time left, on standard error."""

import time
from datetime import timedelta
from types import TracebackType

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

_SECONDS_BETWEEN_LINES = 15


class Meter:
    """A bar on a terminal; elsewhere, as in a log, a line now and then."""

    def __init__(self, title: str, total: int, shown: bool) -> None:
        console = Console(stderr=True, quiet=not shown, highlight=False)
        columns = (
            TextColumn(title),
            BarColumn(),
            TaskProgressColumn(),
            TimeRemainingColumn(),
            TextColumn("left"),
        )
        self._bar = Progress(
            *columns, console=console, disable=not console.is_terminal, redirect_stdout=False
        )
        self._task = self._bar.add_task(title, total=total)
        self._title, self._total, self._done = title, total, 0
        self._start = self._next_line = time.monotonic()

    def __enter__(self) -> "Meter":
        if not self._bar.disable:
            self._bar.start()
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        if not self._bar.disable:
            self._bar.stop()

    def advance(self) -> None:
        self._done += 1
        self._bar.advance(self._task)
        now = time.monotonic()
        # The first steps are too slow to estimate from.
        due = self._done >= 5 and now >= self._next_line
        if self._bar.disable and (due or self._done == self._total):
            left = timedelta(seconds=round((now - self._start) * (self._total / self._done - 1)))
            self._bar.console.print(f"{self._title} {self._done / self._total:.0%}, {left} left")
            self._next_line = now + _SECONDS_BETWEEN_LINES
