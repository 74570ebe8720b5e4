"""Starting the workers, and stopping them once their requests are answered."""

import ipaddress
import logging
import os
import signal
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, nullcontext
from dataclasses import dataclass
from tempfile import TemporaryDirectory

import uvicorn
from starlette.types import ASGIApp
from uvicorn.supervisors import Multiprocess

from meant.audio import Recogniser
from meant.errors import MeantError
from meant.runtime.parser import Parser
from meant.runtime.stages import usable_cores
from meant.serving.app import create_app
from meant.serving.guards import SECONDS_FOR_BODY, Queue
from meant.serving.home_assistant import Agent
from meant.serving.metrics import SHARED_FOLDER
from meant.serving.service import Service

logger = logging.getLogger(__name__)

TOKEN = "MEANT_TOKEN"


@dataclass(frozen=True)
class Worker:
    """Makes one process's app. It is pickled for each further process."""

    parser: Parser
    threads: int
    recogniser: str | None
    wyoming: socket.socket | None
    language: str | None

    def __call__(self) -> ASGIApp:
        token = os.environ.get(TOKEN, "").strip() or None
        service = Service(self.parser, token, Recogniser(self.recogniser), Queue(self.threads))

        @asynccontextmanager
        async def lifespan(app: object) -> AsyncIterator[None]:
            async with (
                Agent(service, self.language).listening(sock=self.wyoming) if self.wyoming else nullcontext()
            ):
                yield
            service.queue.close()

        return create_app(service, lifespan)


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, ValueError, TypeError) as error:
        raise MeantError(f"cannot listen on {host}:{port}: {error}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def serve(
    parser: Parser,
    host: str,
    port: int,
    workers: int,
    wyoming: int | None,
    language: str | None,
    recogniser: str | None,
) -> None:
    with ExitStack() as stack:
        http = stack.enter_context(_listen(host, port))
        agent = None if wyoming is None else stack.enter_context(_listen(host, wyoming))
        if not ipaddress.ip_address(http.getsockname()[0]).is_loopback:
            if not os.environ.get(TOKEN, "").strip():
                logger.warning(
                    f"anyone who can reach {host} can use this server; set {TOKEN} to ask for a token"
                )
            if agent:
                logger.warning("Wyoming has no token, so keep its port to a network that you trust")
        # With two threads or more, one slow request does not hold up the rest.
        threads = max(2, min(4, usable_cores() // workers))
        config = uvicorn.Config(
            Worker(parser, threads, recogniser, agent, language),
            factory=True,
            workers=workers,
            ws="none",
            lifespan="on",
            log_level="warning",
            access_log=False,  # A Rasa client's token is in the query string.
            proxy_headers=False,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=SECONDS_FOR_BODY,
        )
        also = f", and Wyoming at tcp://{_address(agent)}" if agent else ""
        print(f"Serving at http://{_address(http)}/{also}", file=sys.stderr, flush=True)
        if workers > 1:
            os.environ[SHARED_FOLDER] = stack.enter_context(TemporaryDirectory())
            Multiprocess(config, [http]).run()
            return
        for number in (
            signal.SIGINT,
            signal.SIGTERM,
        ):  # Once it has finished, uvicorn raises the signal again.
            signal.signal(number, lambda *_: sys.exit(0))
        uvicorn.Server(config).run([http])
