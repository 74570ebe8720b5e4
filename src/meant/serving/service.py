"""What every route and protocol of one worker shares."""

import copy
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any, BinaryIO
from zoneinfo import ZoneInfo

from starlette.responses import Response

from meant.audio import Recogniser
from meant.errors import MeantError
from meant.parse.parser import Parser
from meant.parse.result import Result
from meant.serving.admission import Queue, reply
from meant.serving.metrics import Metrics
from meant.serving.request_log import RequestLog


@dataclass
class Service:
    parser: Parser
    """A reload replaces it."""
    token: str | None = None
    recogniser: Recogniser = field(default_factory=Recogniser)
    queue: Queue = field(default_factory=lambda: Queue(threads=2))
    metrics: Metrics = field(default_factory=Metrics)
    log: RequestLog | None = None
    zone: ZoneInfo | None = None
    """The callers', for requests that have no `now`."""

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

    def reply(self, content: Any) -> Response:
        return reply(content, headers={"Meant-Model": self.parser.model.identity})

    def _timed(self, request: dict[str, Any]) -> dict[str, Any]:
        if not self.zone or request.get("now") is not None:
            return request
        return {**request, "now": f"{datetime.now(self.zone).isoformat(timespec='seconds')}[{self.zone.key}]"}

    def _record(self, request: dict[str, Any], result: Result) -> Result:
        self.metrics.count(result)
        if self.log:
            self.log.append(self.parser.model.identity, request, result)
        return result


def is_plain(result: Result) -> bool:
    """Whether the intent and slots say all that was meant, for a protocol that has room for no more.

    "All the lights but the hall" without its exception would be all the lights.
    """
    replaced = {(slot.name, slot.role) for slot in result.slots}
    unreplaced = any((slot.name, slot.role) not in replaced for slot in result.excluded)
    return not (result.negated or result.commands or unreplaced)
