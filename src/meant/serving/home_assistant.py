"""The Wyoming protocol, through which Home Assistant uses meant as a conversation agent."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib.metadata import version
from typing import Any

from starlette.exceptions import HTTPException
from wyoming.event import Event, async_read_event, async_write_event
from wyoming.info import Attribution, Info, IntentModel, IntentProgram
from wyoming.intent import Entity, Intent, NotRecognized

from meant.errors import MeantError
from meant.serving.connections import SECONDS_OF_GRACE
from meant.serving.service import Service, is_plain

MAX_EVENT_BYTES = 65_536
_PROFILE_KEYS = ("satellite_id", "device_id")


class _BoundedReader(asyncio.StreamReader):
    """An event states its own length, and the library reads whatever it states."""

    async def readexactly(self, n: int) -> bytes:
        if n > MAX_EVENT_BYTES:
            raise ValueError("the event is too large")
        return await super().readexactly(n)


class Agent:
    def __init__(self, service: Service, language: str | None = None) -> None:
        self._service, self._language = service, language
        self._answering: set[asyncio.Task[None]] = set()
        self._writers: set[asyncio.StreamWriter] = set()

    def _info(self) -> Event:
        about: dict[str, Any] = {"attribution": Attribution("meant", ""), "installed": True}
        about |= {"description": "Intents and slots from speech", "version": version("meant")}
        languages = [self._language or self._service.parser.manifest.language]
        model = IntentModel(name=self._service.model_name, languages=languages, **about)
        return Info(intent=[IntentProgram(name="meant", models=[model], **about)]).event()

    @asynccontextmanager
    async def listening(self, **place: Any) -> AsyncIterator[None]:
        """`place` is as for `loop.create_server`. Events that are being answered finish before the end."""

        def connected() -> asyncio.StreamReaderProtocol:
            return asyncio.StreamReaderProtocol(_BoundedReader(MAX_EVENT_BYTES), self._talk)

        server = await asyncio.get_running_loop().create_server(connected, **place)
        try:
            yield
        finally:
            server.close()
            await asyncio.sleep(SECONDS_OF_GRACE if self._writers else 0)
            if self._answering:
                await asyncio.wait(self._answering, timeout=10)
            for writer in self._writers:
                writer.close()

    async def _talk(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._writers.add(writer)
        # The library raises these for JSON that is not an event. The client is then dropped.
        with suppress(OSError, EOFError, KeyError, TypeError, AttributeError, RecursionError):
            while event := await async_read_event(reader):
                task = asyncio.create_task(self._answer(event, writer))
                self._answering.add(task)
                task.add_done_callback(self._answering.discard)
                await task
        self._writers.discard(writer)
        writer.close()

    async def _answer(self, event: Event, writer: asyncio.StreamWriter) -> None:
        if event.type == "describe":
            await async_write_event(self._info(), writer)
        elif event.type in ("transcript", "recognize"):
            answer = NotRecognized().event()
            with suppress(MeantError, HTTPException), self._service.queue.place():
                answer = await self._service.queue.run(lambda: self._recognise(event.data))
            await async_write_event(answer, writer)

    def _recognise(self, data: dict[str, Any]) -> Event:
        """Home Assistant acts on whatever comes back, and renders `text` as a template, so none is sent."""
        context = data["context"] if isinstance(data.get("context"), dict) else {}
        service = self._service.pinned()
        fields = {field.name.casefold() for field in service.parser.manifest.profile}
        profile = {key: context[key] for key in _PROFILE_KEYS if key in fields and key in context}
        result = service.parse({"text": data.get("text"), "profile": profile})
        if result.decision != "accept" or result.intent is None or not is_plain(result):
            return NotRecognized().event()
        return Intent(result.intent, [Entity(slot.name, slot.value) for slot in result.slots]).event()
