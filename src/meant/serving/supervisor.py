"""Keeping every worker running, and on one model."""

import shutil
import socket
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import TypeVar

from meant.errors import MeantError
from meant.model import folder
from meant.model.manifest import Budget
from meant.serving.handle import Handle
from meant.serving.worker import Loaded, Order, Reply, Settings, Source

T = TypeVar("T")

SECONDS_BETWEEN_CHECKS = 0.05
_MAX_TRIES = 3


class Stopped(Exception):
    """The server was told to stop."""


class _Died(MeantError):
    pass


class Supervisor:
    """Several workers load from a private copy in `scratch`, so the user's folder may change at any time."""

    def __init__(
        self,
        source: Source,
        settings: Settings,
        sockets: tuple[socket.socket, socket.socket | None],
        scratch: Path | None,
        must_stop: Callable[[], bool],
        warn: Callable[[str], None],
    ) -> None:
        self._source, self._settings, self._sockets, self._scratch = source, settings, sockets, scratch
        self._must_stop, self._warn = must_stop, warn
        self._workers: list[Handle] = []
        self._current: Source | None = None
        self._budget: Budget | None = None

    def load(self) -> str:
        """Put the model on all workers, or on none. Gives its identity."""
        candidate = self._copy()
        try:
            loaded = self._retrying(lambda: self._prepare(candidate))
        except MeantError as error:
            self._remove(candidate)
            with suppress(_Died):
                self._ask(self._workers, "discard")
            message = str(error)
            for copied, given in zip(candidate, self._source, strict=True):
                message = message.replace(str(copied), str(given))
            raise MeantError(message) from None
        previous, self._current, self._budget = self._current, candidate, loaded.budget
        with suppress(_Died):  # Its replacement gets the new model.
            self._commit(self._workers)
        self._remove(previous)
        return loaded.identity

    def replace_the_lost(self) -> None:
        """Raises where no worker can start."""
        self._retrying(self._fill)

    def stop(self) -> None:
        for worker in self._workers:
            worker.stop()
        for worker in self._workers:
            worker.join()

    def _retrying(self, step: Callable[[], T]) -> T:
        for _ in range(_MAX_TRIES - 1):
            with suppress(_Died):
                return step()
        return step()

    def _prepare(self, candidate: Source) -> Loaded:
        self._fill()
        # One goes first, so that a model which kills it leaves the others answering.
        first = 1 if self._current else len(self._workers)
        loaded = self._offer(self._workers[:first], candidate)
        self._ask(self._workers[first:], candidate)
        return loaded

    def _offer(self, workers: Sequence[Handle], source: Source) -> Loaded:
        """What was loaded is judged, and not the folder, which may have changed since."""
        loaded = self._ask(workers, source)[0]
        assert isinstance(loaded, Loaded)
        if self._budget and not self._budget.is_kept_by(loaded.budget):
            raise MeantError(
                f"{source.model}: has {loaded.budget or 'no error budget'}, and the model in use has "
                f"{self._budget}; set one with `meant calibrate`, or restart the server to drop it"
            )
        return loaded

    def _fill(self) -> None:
        """Bring the workers up to their number, each with the model that the others have."""
        lost = self._lost()
        if self._must_stop():
            raise Stopped
        for worker in lost:
            self._workers.remove(worker)
            self._warn(f"a worker {worker.join()}, so another is started")
        while len(self._workers) < self._settings.workers:
            self._workers.append(Handle(self._settings, *self._sockets))
        if self._current and (new := [worker for worker in self._workers if not worker.is_serving]):
            self._offer(new, self._current)
            self._commit(new)

    def _lost(self) -> list[Handle]:
        return [worker for worker in self._workers if worker.is_lost()]

    def _commit(self, workers: Sequence[Handle]) -> None:
        for worker in workers:
            worker.is_serving = True
        self._ask(workers, "commit")

    def _ask(self, workers: Sequence[Handle], order: Order) -> list[Reply]:
        """Every reply is awaited, however long loading takes, before the first failure is raised."""
        for worker in workers:
            with suppress(OSError):
                worker.orders.send(order)
        replies = [self._reply(worker) for worker in workers]
        for reply in replies:
            if isinstance(reply, MeantError):
                raise reply
        return replies

    def _reply(self, worker: Handle) -> Reply:
        while not self._must_stop():
            if worker in self._lost():
                return _Died(f"a worker {worker.join()} before it had loaded the model")
            with suppress(EOFError, OSError):
                if worker.orders.poll(SECONDS_BETWEEN_CHECKS):
                    reply: Reply = worker.orders.recv()
                    if worker.is_serving:  # It may have taken longer to start.
                        worker.timeout = self._settings.timeout
                    return reply
        raise Stopped

    def _copy(self) -> Source:
        source = self._source._replace(model=self._source.model.resolve())
        if not self._scratch:
            return source
        copy = None
        try:
            place = Path(mkdtemp(dir=self._scratch))
            copy = Source._make(path and place / key / path.name for key, path in source._asdict().items())
            folder.copy_whole(self._source.model, copy.model)
            for given, copied in zip(source[1:], copy[1:], strict=True):
                if given and copied:
                    copied.parent.mkdir()
                    copied.write_bytes(given.read_bytes())
        except (MeantError, OSError) as error:
            self._remove(copy)
            if isinstance(error, OSError):
                raise MeantError(f"{error.filename or self._scratch}: {error.strerror}") from None
            raise
        return copy

    def _remove(self, copy: Source | None) -> None:
        if copy and self._scratch:
            shutil.rmtree(copy.model.parents[1], ignore_errors=True)
