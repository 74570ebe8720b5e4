"""Keeping every worker running, and on one model."""

import multiprocessing
import shutil
import socket
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import wait
from pathlib import Path
from tempfile import mkdtemp
from typing import TypeVar

from prometheus_client.multiprocess import mark_process_dead

from meant.errors import MeantError
from meant.model import folder
from meant.serving.admission import SECONDS_FOR_BODY
from meant.serving.worker import Order, Reply, Settings, Source, Worker

T = TypeVar("T")

SECONDS_BETWEEN_CHECKS = 0.05
_MAX_TRIES = 3
_SECONDS_TO_END = SECONDS_FOR_BODY + 5


class Stopped(Exception):
    """The server was told to stop."""


class _Died(MeantError):
    pass


class _Handle:
    """The supervisor's end of a worker. A lone worker is a thread, which saves a process's memory."""

    def __init__(self, settings: Settings, http: socket.socket, wyoming: socket.socket | None) -> None:
        (self.orders, orders), (self.lifeline, lifeline) = multiprocessing.Pipe(), multiprocessing.Pipe()
        self.is_serving = False
        self._runner: threading.Thread | multiprocessing.process.BaseProcess
        if settings.workers == 1:
            worker = Worker(settings, http.dup(), wyoming and wyoming.dup(), orders, lifeline)
            self._runner = threading.Thread(target=worker.run, daemon=True)
            self._runner.start()
            return
        with orders, lifeline:
            worker = Worker(settings, http, wyoming, orders, lifeline)
            self._runner = multiprocessing.get_context("spawn").Process(target=worker.run_as_process)
            self._runner.start()

    @property
    def has_ended(self) -> bool:
        return self.lifeline.closed or bool(wait([self.lifeline], 0))

    def stop(self) -> None:
        self.lifeline.close()
        self.orders.close()

    def join(self) -> str:
        """Stop it, wait for that, and say how it ended."""
        self.stop()
        if isinstance(self._runner, threading.Thread):
            self._runner.join(_SECONDS_TO_END)
            return "ended"
        self._runner.join(_SECONDS_TO_END if self.is_serving else 1)
        self._runner.kill()
        self._runner.join()
        mark_process_dead(self._runner.pid)
        code = self._runner.exitcode or 0
        return f"was killed by signal {-code}" if code < 0 else f"ended with status {code}"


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
        self._workers: list[_Handle] = []
        self._current: Source | None = None

    def load(self) -> str:
        """Put the model on all workers, or on none. Gives its identity."""
        candidate = self._copy()
        try:
            identity = self._retrying(lambda: self._prepare(candidate))
        except MeantError as error:
            self._remove(candidate)
            with suppress(_Died):
                self._ask(self._workers, "discard")
            message = str(error).replace(str(candidate.model), str(self._source.model))
            raise MeantError(message.replace(str(candidate.lists), str(self._source.lists))) from None
        previous, self._current = self._current, candidate
        with suppress(_Died):  # Its replacement gets the new model.
            self._commit(self._workers)
        self._remove(previous)
        return identity

    def replace_the_dead(self) -> None:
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

    def _prepare(self, candidate: Source) -> str:
        self._fill()
        # One goes first, so that a model which kills it leaves the others answering.
        first = 1 if self._current else len(self._workers)
        return (self._ask(self._workers[:first], candidate) + self._ask(self._workers[first:], candidate))[0]

    def _fill(self) -> None:
        """Bring the workers up to their number, each with the model that the others have."""
        ended = [worker for worker in self._workers if worker.has_ended]
        if self._must_stop():
            raise Stopped
        for worker in ended:
            self._workers.remove(worker)
            self._warn(f"a worker {worker.join()}, so another is started")
        while len(self._workers) < self._settings.workers:
            self._workers.append(_Handle(self._settings, *self._sockets))
        if self._current:
            new = [worker for worker in self._workers if not worker.is_serving]
            self._ask(new, self._current)
            self._commit(new)

    def _commit(self, workers: Sequence[_Handle]) -> None:
        for worker in workers:
            worker.is_serving = True
        self._ask(workers, "commit")

    def _ask(self, workers: Sequence[_Handle], order: Order) -> list[str]:
        """Every reply is awaited, however long loading takes, before the first failure is raised."""
        for worker in workers:
            with suppress(OSError):
                worker.orders.send(order)
        replies = [self._reply(worker) for worker in workers]
        for reply in replies:
            if isinstance(reply, MeantError):
                raise reply
        return list(map(str, replies))

    def _reply(self, worker: _Handle) -> Reply:
        while not self._must_stop():
            if worker.has_ended:
                return _Died(f"a worker {worker.join()} before it had loaded the model")
            with suppress(EOFError, OSError):
                if worker.orders.poll(SECONDS_BETWEEN_CHECKS):
                    reply: Reply = worker.orders.recv()
                    return reply
        raise Stopped

    def _copy(self) -> Source:
        model, lists = self._source.model.resolve(), self._source.lists
        if not self._scratch:
            return Source(model, lists)
        copy = None
        try:
            place = Path(mkdtemp(dir=self._scratch))
            copy = Source(place / "model" / model.name, lists and place / "lists" / lists.name)
            folder.copy_whole(self._source.model, copy.model)
            if lists and copy.lists:
                copy.lists.parent.mkdir()
                copy.lists.write_bytes(lists.read_bytes())
        except (MeantError, OSError) as error:
            self._remove(copy)
            if isinstance(error, OSError):
                raise MeantError(f"{error.filename or self._scratch}: {error.strerror}") from None
            raise
        return copy

    def _remove(self, copy: Source | None) -> None:
        if copy and self._scratch:
            shutil.rmtree(copy.model.parents[1], ignore_errors=True)
