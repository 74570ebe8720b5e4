"""How long an HTTP connection may stay open. uvicorn alone times only the silence after an answer."""

import asyncio

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

SECONDS_FOR_HEADERS = 30
SECONDS_IDLE = 75
"""Longer than load balancers keep a connection, so that they are the ones to close it."""
SECONDS_OF_GRACE = 1
"""At shutdown, for a request that is already on its way."""
SECONDS_FOR_LAST_BODY = 5


class Connection(HttpToolsProtocol):
    _timer: asyncio.TimerHandle | None = None

    @property
    def _is_idle(self) -> bool:
        return self.cycle is None or self.cycle.response_complete

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._await_headers()

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        self._await_headers()

    def on_headers_complete(self) -> None:
        self._stop_timer()
        super().on_headers_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_timer()
        super().connection_lost(exc)

    def _await_headers(self) -> None:
        """More bytes buy no more time."""
        if self._is_idle and not self._timer:
            self._timer = self.loop.call_later(SECONDS_FOR_HEADERS, self.transport.abort)

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def shutdown(self) -> None:
        """The next answer is the last. To close at once would reset a client that is just sending."""
        self.retire(within=SECONDS_OF_GRACE)
        self.loop.call_later(SECONDS_OF_GRACE, super().shutdown)
        self.loop.call_later(SECONDS_FOR_LAST_BODY, self._drop_if_half_sent)

    def _drop_if_half_sent(self) -> None:
        if not self._is_idle and self.cycle.more_body:
            self.transport.close()
