"""Prometheus metrics. No label holds anything that a client wrote."""

import os
import time
from collections.abc import Collection
from functools import cache

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    Info,
    ProcessCollector,
    generate_latest,
)
from prometheus_client.multiprocess import MultiProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from meant.parse.result import Result
from meant.reasons import CODES

SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 2.5, 10)


class Metrics:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        requests = Counter("meant_requests", "HTTP requests.", ["route", "status"], registry=registry)
        seconds = Histogram(
            "meant_request_seconds", "Time to answer.", ["route"], buckets=_SECONDS, registry=registry
        )
        results = Counter("meant_results", "Parsed requests.", ["intent", "decision"], registry=registry)
        reasons = Counter(
            "meant_reasons", "Results with each reason not to accept.", ["code"], registry=registry
        )
        self._reasons = {
            code: reasons.labels(code) for code in CODES
        }  # At zero, so that a first one is a rise.
        self._requests, self._results = cache(requests.labels), cache(results.labels)
        self._seconds = cache(seconds.labels)
        self._open = Gauge(
            "meant_requests_in_flight", "HTTP requests.", multiprocess_mode="livesum", registry=registry
        )

    def count(self, result: Result) -> None:
        self._results(result.intent or "", result.decision).inc()
        for code in {reason.code for reason in result.reasons}:
            self._reasons[code].inc()

    def text(self, model: str, name: str) -> bytes:
        """All workers have one model, so the worker that is asked names its own."""
        registry = CollectorRegistry()
        Info("meant_model", "The model in use.", registry=registry).info({"model": model, "name": name})
        if SHARED_FOLDER in os.environ:
            MultiProcessCollector(registry)
            return generate_latest(registry)
        return generate_latest(registry) + generate_latest(self._registry)

    def around(self, app: ASGIApp, routes: Collection[str]) -> ASGIApp:
        async def measured(scope: Scope, receive: Receive, send: Send) -> None:
            if scope["type"] != "http":
                await app(scope, receive, send)
                return
            start, status = time.perf_counter(), 500

            async def noting(message: Message) -> None:
                nonlocal status
                status = message.get("status", status)
                await send(message)

            self._open.inc()
            try:
                await app(scope, receive, noting)
            finally:
                self._open.dec()
                route = scope["path"] if scope["path"] in routes else "other"
                self._requests(route, status).inc()
                self._seconds(route).observe(time.perf_counter() - start)

        return measured
