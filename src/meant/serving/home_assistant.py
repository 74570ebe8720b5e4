"""The Wyoming protocol, through which Home Assistant uses meant as a conversation agent."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import cached_property
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from starlette.exceptions import HTTPException
from wyoming.event import Event, async_read_event, async_write_event
from wyoming.handle import Handled
from wyoming.info import Attribution, Info, IntentModel, IntentProgram
from wyoming.intent import Entity, Intent, IntentsStart, IntentsStop, NotRecognized

from meant.errors import MeantError
from meant.serving.connections import SECONDS_OF_GRACE
from meant.serving.service import Service, is_plain

if TYPE_CHECKING:
    from meant.home_assistant.live import LiveAssistant

logger = logging.getLogger(__name__)

MAX_EVENT_BYTES = 65_536
_PROFILE_KEYS = ("satellite_id", "device_id")
_SWITCHES = ("HassTurnOn", "HassTurnOff", "HassToggle")
_SECONDS_BETWEEN_LOOKS = 2


class _BoundedReader(asyncio.StreamReader):
    """An event states its own length, and the library reads whatever it states."""

    async def readexactly(self, n: int) -> bytes:
        if n > MAX_EVENT_BYTES:
            raise ValueError("the event is too large")
        return await super().readexactly(n)


class Agent:
    def __init__(
        self, service: Service, language: str | None = None, home: str | None = None, asks: bool = True
    ) -> None:
        """`home` is a file or a URL. A question is kept in this process, so one of several does not ask."""
        self._service, self._language, self._home, self._asks = service, language, home, asks
        self._answering: set[asyncio.Task[None]] = set()
        self._writers: set[asyncio.StreamWriter] = set()

    @cached_property
    def _live(self) -> "LiveAssistant":
        """Only a model from Home Assistant's templates needs their extra."""
        from meant.home_assistant.live import LiveAssistant

        return LiveAssistant(self._home)

    async def _refresh(self) -> None:
        if (parser := self._service.parser).model.manifest.home_assistant:
            with suppress(MeantError):  # Each request reports it.
                await asyncio.to_thread(self._live.refresh, parser)

    async def _keep_fresh(self) -> None:
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
            await self._refresh()

    def _info(self) -> Event:
        about: dict[str, Any] = {"attribution": Attribution("meant", ""), "installed": True}
        about |= {"description": "Intents and slots from speech", "version": version("meant")}
        manifest = self._service.parser.model.manifest
        own = manifest.home_assistant["templates"] if manifest.home_assistant else {}
        languages = [self._language or own.get("language", manifest.language)]
        model = IntentModel(name=self._service.model_name, languages=languages, **about)
        return Info(intent=[IntentProgram(name="meant", models=[model], **about)]).event()

    @asynccontextmanager
    async def listening(self, **place: Any) -> AsyncIterator[None]:
        """`place` is as for `loop.create_server`. Events that are being answered finish before the end."""

        def connected() -> asyncio.StreamReaderProtocol:
            return asyncio.StreamReaderProtocol(_BoundedReader(MAX_EVENT_BYTES), self._talk)

        await self._refresh()
        server = await asyncio.get_running_loop().create_server(connected, **place)
        refreshing = asyncio.create_task(self._keep_fresh())
        try:
            yield
        finally:
            refreshing.cancel()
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
            answers = [NotRecognized().event()]
            with suppress(MeantError, HTTPException), self._service.queue.place():
                answers = await self._service.queue.run(lambda: self._recognise(event.data))
            for answer in answers:
                await async_write_event(answer, writer)

    def _recognise(self, data: dict[str, Any]) -> list[Event]:
        context = data["context"] if isinstance(data.get("context"), dict) else {}
        service = self._service.pinned()
        if service.parser.model.manifest.home_assistant:
            return self._converse(service, data.get("text"), context)
        return [_plain(service, data.get("text"), context)]

    def _converse(self, service: Service, text: object, context: dict[str, Any]) -> list[Event]:
        try:
            assistant = self._live.current(service.parser)
        except MeantError as error:
            logger.warning(f"Home Assistant is not answered: {error}")
            raise
        service.parser = assistant.parser
        conversation, *ids = (str(context.get(key) or "") for key in ("conversation_id", *_PROFILE_KEYS))
        outcome = self._live.dialogue.respond(
            assistant,
            (conversation, *ids),
            text if isinstance(text, str) else "",
            assistant.home.area_of(*ids),
            lambda text: service.parse({"text": text}),
            asks=self._asks,
        )
        if outcome.decision == "reject":
            return [NotRecognized(outcome.speech).event()]
        if outcome.decision == "confirm":
            return [Handled(outcome.speech, continue_conversation=True).event()]
        intents = [
            Intent(call.intent, [Entity(*slot) for slot in call.slots.items()], call.speech).event()
            for call in outcome.calls
        ]
        return [IntentsStart().event(), *intents, IntentsStop().event()] if intents[1:] else intents


def _plain(service: Service, text: object, context: dict[str, Any]) -> Event:
    """Home Assistant acts on whatever comes back, and renders `text` as a template, so none is sent."""
    fields = {field.name.casefold() for field in service.parser.model.manifest.profile}
    profile = {key: context[key] for key in _PROFILE_KEYS if key in fields and key in context}
    result = service.parse({"text": text, "profile": profile})
    names = {slot.name for slot in result.slots}  # Of two slots with one name, it would keep the last.
    if result.decision != "accept" or not result.intent or not is_plain(result) or result.slots[len(names) :]:
        return NotRecognized().event()
    if result.intent in _SWITCHES and names.isdisjoint(("name", "domain", "device_class")):
        logger.warning(
            f"{result.intent} is not sent, as with no `name` or `domain` it would also work blinds and "
            'locks; give such examples a slot like {"name": "domain", "value": "light"}'
        )
        return NotRecognized().event()
    return Intent(result.intent, [Entity(slot.name, slot.value) for slot in result.slots]).event()
