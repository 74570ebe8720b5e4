"""What every route and protocol of one worker shares."""

import copy
import logging
from dataclasses import asdict, dataclass, field
from datetime import datetime
from functools import cache
from typing import Any, BinaryIO
from zoneinfo import ZoneInfo

from starlette.exceptions import HTTPException
from starlette.responses import Response

from meant.audio import Recogniser
from meant.dialogue.line import Dialogue
from meant.errors import MeantError
from meant.parse.parser import Parser
from meant.parse.result import Result
from meant.serving.admission import Queue, reply
from meant.serving.metrics import Metrics
from meant.serving.request_log import RequestLog

logger = logging.getLogger(__name__)

_UNSPOKEN = ("keys", "silence", "done", "refuse", "say", "offer")


@dataclass
class Service:
    parser: Parser
    token: str | None = None
    recogniser: Recogniser = field(default_factory=Recogniser)
    queue: Queue = field(default_factory=lambda: Queue(threads=2))
    metrics: Metrics = field(default_factory=Metrics)
    log: RequestLog | None = None
    zone: ZoneInfo | None = None
    """The callers', for requests that have no `now`."""
    dialogue: Dialogue | None = None

    def change_to(self, parser: Parser, dialogue: Dialogue | None) -> None:
        vars(self).update(parser=parser, dialogue=dialogue)  # In one step, as other threads take copies.

    def pinned(self) -> "Service":
        """A copy that no reload changes, so that the whole of an answer comes from one model."""
        return copy.copy(self)

    @property
    def model_name(self) -> str:
        return self.parser.path.name

    def parse(self, request: Any) -> Result:
        if not isinstance(request, dict):
            raise MeantError("a request is a JSON object, with `text`, `hypotheses` or `asr`")
        request = self._timed(request)
        return self._record(request, self.parser.parse_request(request))

    def listen(self, audio: BinaryIO, request: dict[str, Any]) -> dict[str, Any]:
        """The result as JSON, with the `hypotheses`, so that a client can ask about them again."""
        request = self._timed(request)
        heard = self.recogniser.with_hypotheses(self.parser, audio, request)
        result = self.parser.parse_request(heard)
        self._record({"text": result.text, **request}, result)
        guesses = [{k: v for k, v in asdict(one).items() if v is not None} for one in heard["hypotheses"]]
        return {**result.to_dict(), "hypotheses": guesses}

    def converse(self, body: dict[str, Any]) -> dict[str, Any]:
        """The next turn, as JSON. A call keeps the `now` that it has, whose zone may be the caller's own."""
        if not self.dialogue:
            raise HTTPException(404, "the server has no dialogue; start it with --dialogue FILE")
        has_now = isinstance(state := body.get("state"), dict) and state.get("now")
        turn = self.dialogue.answer(body if has_now else self._timed(body))
        told = {key: value for key, value in turn.to_dict().items() if key != "state"}
        if turn.request and turn.result:
            self._record(turn.request, turn.result, turn=told)
            self.warn_if_undated(turn.request, turn.result)
        elif self.log:
            event = {key: body[key] for key in _UNSPOKEN if body.get(key) is not None}
            self.log.append({"model": self.parser.model.identity, "event": event, "turn": told})
        return turn.to_dict()

    def reply(self, content: Any) -> Response:
        return reply(content, headers={"Meant-Model": self.parser.model.identity})

    def warn_if_undated(self, request: dict[str, Any], result: Result) -> None:
        """For a route whose client never sees the slot's `doubt`, and would only ask again and again."""
        unread = any(slot.type in ("date", "datetime") and slot.value is None for slot in result.slots)
        if unread and not (self.zone or request.get("now")):
            _ask_for_a_zone()

    def _timed(self, request: dict[str, Any]) -> dict[str, Any]:
        if not self.zone or request.get("now") is not None:
            return request
        return {**request, "now": f"{datetime.now(self.zone).isoformat(timespec='seconds')}[{self.zone.key}]"}

    def _record(self, request: dict[str, Any], result: Result, **more: Any) -> Result:
        self.metrics.count(result)
        if self.log:
            own = {} if result.id is None else {"id": result.id}
            model = self.parser.model.identity
            self.log.append({**own, "model": model, "request": request, "result": result.to_dict(), **more})
        return result


@cache
def _ask_for_a_zone() -> None:
    logger.warning("a date in a request with no `now` could not be read; start the server with --timezone")


def is_plain(result: Result) -> bool:
    """Whether the intent and slots say all that was meant, for a protocol that has room for no more.

    "All the lights but the hall" without its exception would be all the lights.
    """
    replaced = {(slot.name, slot.role) for slot in result.slots}
    unreplaced = any((slot.name, slot.role) not in replaced for slot in result.excluded)
    return not (result.negated or result.commands or unreplaced)
