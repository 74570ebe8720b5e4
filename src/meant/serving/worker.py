"""One worker: it answers on the shared sockets, and changes its model when the supervisor says so."""

import asyncio
import ctypes
import gc
import logging
import signal
import socket
import sys
import threading
from contextlib import AsyncExitStack, nullcontext, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection as Pipe
from multiprocessing.connection import wait
from pathlib import Path
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo

import uvicorn

from meant.audio import Recogniser
from meant.dialogue.line import Dialogue
from meant.errors import MeantError
from meant.formats.native.lists import read_lists
from meant.model.manifest import Budget
from meant.parse.batching import usable_cores
from meant.parse.parser import Parser, load
from meant.serving.admission import SECONDS_FOR_BODY, Queue
from meant.serving.app import create_app
from meant.serving.connections import SECONDS_IDLE, Connection
from meant.serving.home_assistant import Agent
from meant.serving.listening import BACKLOG, token
from meant.serving.request_log import RequestLog
from meant.serving.service import Service

logger = logging.getLogger(__name__)

_TIMEOUTS_FOR_A_REQUEST = 5


class Source(NamedTuple):
    """What to load."""

    model: Path
    lists: Path | None
    dialogue: Path | None


class Loaded(NamedTuple):
    identity: str
    budget: Budget | None


Order = Source | Literal["commit", "discard"]
"""A source is loaded and kept aside, until it is committed or discarded."""
Reply = Loaded | Literal["serving", "discarded"] | MeantError


@dataclass(frozen=True)
class Settings:
    workers: int
    timeout: float
    zone: ZoneInfo | None
    language: str | None
    recogniser: str | None
    log: RequestLog | None
    home: str | None


@dataclass
class Worker:
    settings: Settings
    http: socket.socket
    wyoming: socket.socket | None
    orders: Pipe
    lifeline: Pipe
    """It carries pings. The worker stops when the other end closes, and closes its own when it ends."""
    _service: Service | None = None
    _terminated: bool = False
    _owes_answer: bool = False

    def run_as_process(self) -> None:
        """A terminal sends its signals to every process, and they are the supervisor's to act on."""
        for name in "SIGINT", "SIGHUP":
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), signal.SIG_IGN)
        signal.signal(signal.SIGTERM, lambda *_: setattr(self, "_terminated", True))
        logging.basicConfig(format="warning: %(message)s")
        self.run()

    def run(self) -> None:
        obeying = threading.Thread(target=self._obey, daemon=True)
        with self.lifeline, self.http, self.wyoming or nullcontext():
            obeying.start()
            while not (self._service or self.must_stop(within=0.01)):
                pass  # Connections are left to the other workers until this one is warm.
            if self._service:
                _Server(self, self._service).run([self.http])
        obeying.join()  # Python may crash if it exits while a thread is loading a model.

    def must_stop(self, within: float = 0) -> bool:
        """It also answers the supervisor's ping, unless requests go in and none comes out."""
        stalled = self._service.queue.seconds_stalled if self._service else 0
        try:
            if self.lifeline.poll(within):
                self.lifeline.recv_bytes()
                self._owes_answer = True
            if self._owes_answer and stalled < _TIMEOUTS_FOR_A_REQUEST * self.settings.timeout:
                self.lifeline.send_bytes(b"")
                self._owes_answer = False
        except (EOFError, OSError):
            return True
        return self._terminated

    def _obey(self) -> None:
        parser: Parser | None = None
        dialogue: Dialogue | None = None
        recogniser = Recogniser(self.settings.recogniser)
        with suppress(EOFError, OSError):  # The supervisor has gone.
            while True:
                order: Order = self.orders.recv()
                if isinstance(order, Source):
                    try:
                        parser, dialogue = self._load(order)
                    except MeantError as error:
                        self.orders.send(error)
                    else:
                        self._warm_up(recogniser)
                        self.orders.send(Loaded(parser.model.identity, parser.model.manifest.budget))
                    continue
                if order == "commit" and parser:
                    self._commit(parser, dialogue, recogniser)
                else:
                    self.orders.send("discarded")
                parser = dialogue = None
                _release_memory()

    def _load(self, source: Source) -> tuple[Parser, Dialogue | None]:
        try:
            parser = load(source.model).with_lists(read_lists(source.lists) if source.lists else {})
            parser.warm()
            return parser, Dialogue(parser, source.dialogue) if source.dialogue else None
        except MeantError:
            raise
        except Exception as error:  # Whatever a new model does, the old one must stay.
            raise MeantError(f"{source.model}: does not run: {error!r}") from None

    def _warm_up(self, recogniser: Recogniser) -> None:
        """Only one that was asked for by name, as many servers never get a recording."""
        if self.settings.recogniser and not self._service:
            try:
                recogniser.load()
            except Exception as error:
                logger.warning(f"recordings cannot be read: {error}")

    def _commit(self, parser: Parser, dialogue: Dialogue | None, recogniser: Recogniser) -> None:
        if self._service:
            self._service.change_to(parser, dialogue)
            self.orders.send("serving")
            return
        # With two threads or more, one slow request does not hold up the rest.
        queue = Queue(
            threads=max(2, min(4, usable_cores() // self.settings.workers)), timeout=self.settings.timeout
        )
        self._service = Service(
            parser,
            token(),
            recogniser,
            queue,
            log=self.settings.log,
            zone=self.settings.zone,
            dialogue=dialogue,
        )


def _release_memory() -> None:
    """Unless it is asked, glibc keeps most of what the old model took."""
    gc.collect()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


class _Server(uvicorn.Server):
    """HTTP and Wyoming start together, and stop together."""

    def __init__(self, worker: Worker, service: Service) -> None:
        config = uvicorn.Config(
            create_app(service),
            workers=worker.settings.workers,
            http=Connection,
            ws="none",
            lifespan="off",
            backlog=BACKLOG,
            log_level="warning",
            access_log=False,  # A Rasa client's token is in the query string.
            proxy_headers=False,
            timeout_keep_alive=SECONDS_IDLE,
            timeout_graceful_shutdown=SECONDS_FOR_BODY,
        )
        super().__init__(config)
        self._worker, self._service, self._wyoming = worker, service, AsyncExitStack()

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self._worker.wyoming:
            settings = self._worker.settings
            agent = Agent(self._service, settings.language, settings.home, asks=settings.workers == 1)
            await self._wyoming.enter_async_context(agent.listening(sock=self._worker.wyoming))
        with suppress(OSError):
            self._worker.orders.send("serving")

    async def on_tick(self, counter: int) -> bool:
        return await super().on_tick(counter) or self._worker.must_stop()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.server_state.lame_duck = True  # From now on, each answer closes its connection.
        listeners = [one for one in (self._worker.http, self._worker.wyoming) if one]
        for _ in range(BACKLOG):  # Closing resets any client that the kernel has already let in.
            if not wait(listeners, 0):
                break
            await asyncio.sleep(0)
        await asyncio.gather(super().shutdown(sockets), self._wyoming.aclose())
        self._service.queue.close()
