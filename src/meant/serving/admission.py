"""What a request passes before it is parsed: the token, the size of its body, and the queue."""

import asyncio
import hmac
import json
import math
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from meant.errors import MeantError
from meant.text.json_text import parse_object

T = TypeVar("T")

MAX_BODY_BYTES = 4_000_000
MAX_BATCH = 1_000
MAX_QUEUED = 1_024
MAX_QUEUED_BYTES = 256_000_000
SECONDS_FOR_BODY = 60
# A client that is still sending would see a reset and no answer, so this much more is read and dropped.
_MOST_DROPPED = 100_000_000


def reply(content: Any, status: int = 200, headers: Any = None) -> Response:
    return Response(json.dumps(content, separators=(",", ":")), status, headers, "application/json")


def check_token(token: str | None, request: Request, *others: Any) -> None:
    """`others` are further places where a client may have put it."""
    if token is None:
        return
    scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
    given = [bearer.strip() if scheme.lower() == "bearer" else None, *others]
    if not any(isinstance(one, str) and hmac.compare_digest(ascii(one), ascii(token)) for one in given):
        raise HTTPException(401, "send the token as `Authorization: Bearer`", {"WWW-Authenticate": "Bearer"})


def json_body(body: bytes) -> dict[str, Any]:
    """Whatever the content type says, as people send JSON with a plain `curl -d`."""
    try:
        return parse_object(body.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise HTTPException(400, "the body is not UTF-8 text") from None
    except MeantError as error:
        raise HTTPException(400, str(error)) from None


class Queue:
    """Bounds the requests and bytes that wait. Only the event loop's thread calls it."""

    def __init__(self, threads: int, timeout: float = math.inf) -> None:
        # Slow kinds of work have threads of their own, so that they hold up no single sentence.
        sizes = {"sentence": threads, "batch": threads, "audio": 1}
        self._lanes = {lane: ThreadPoolExecutor(size) for lane, size in sizes.items()}
        self.waiting = self._bytes = 0
        self._timeout, self._running, self._moved = (
            timeout,
            dict.fromkeys(sizes, 0),
            dict.fromkeys(sizes, 0.0),
        )

    @property
    def seconds_stalled(self) -> float:
        """How long sentences have waited with none answered. A batch or a recording may take any time."""
        return time.monotonic() - self._moved["sentence"] if self._running["sentence"] else 0

    def check_ready(self) -> None:
        self.check_room()
        if (seconds := self.seconds_stalled) > self._timeout:
            raise HTTPException(503, f"no request has been answered for {seconds:.0f} seconds")

    def check_room(self) -> None:
        if self.waiting >= MAX_QUEUED:
            raise _full()

    @contextmanager
    def place(self) -> Iterator[None]:
        self.check_room()
        self.waiting += 1
        try:
            yield
        finally:
            self.waiting -= 1

    async def run(self, work: Callable[[], T], lane: str = "sentence") -> T:
        if not self._running[lane]:
            self._moved[lane] = time.monotonic()
        self._running[lane] += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._lanes[lane], work)
        finally:
            self._running[lane] -= 1
            self._moved[lane] = time.monotonic()

    async def answer(
        self,
        request: Request,
        work: Callable[[bytes], T],
        limit: int = MAX_BODY_BYTES,
        lane: str = "sentence",
    ) -> T:
        """Read the body, and work on it in a thread."""
        body = bytearray()
        with self.place():
            try:
                await self._read(request, body, limit)
                return await self.run(lambda: work(bytes(body)), lane)
            finally:
                self._bytes -= len(body)

    async def _read(self, request: Request, body: bytearray, limit: int) -> None:
        size, crowded = 0, False
        stated = int(request.headers.get("content-length", 0))
        unsent = stated > limit and (stated > _MOST_DROPPED or "expect" in request.headers)
        try:
            async with asyncio.timeout(SECONDS_FOR_BODY):
                chunks = request.stream()
                while not unsent and size <= _MOST_DROPPED and (chunk := await anext(chunks, None)):
                    size += len(chunk)
                    crowded = crowded or self._bytes + len(chunk) > MAX_QUEUED_BYTES
                    if max(size, stated) <= limit and not crowded:
                        body += chunk
                        self._bytes += len(chunk)
        except TimeoutError:
            raise HTTPException(408, f"the body did not arrive within {SECONDS_FOR_BODY} seconds") from None
        except ClientDisconnect:
            raise HTTPException(400, "the body was cut off") from None
        if max(size, stated) > limit:
            raise HTTPException(413, f"the body is past the limit of {limit:,} bytes")
        if crowded:
            raise _full()

    def close(self) -> None:
        for lane in self._lanes.values():
            lane.shutdown()


def _full() -> HTTPException:
    return HTTPException(503, "the queue is full; try again", {"Retry-After": "1"})
