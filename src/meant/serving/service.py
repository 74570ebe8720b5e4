"""What every route and protocol of one worker shares."""

from dataclasses import dataclass, field
from typing import Any

from meant.audio import Recogniser
from meant.errors import MeantError
from meant.runtime.parser import Parser
from meant.runtime.result import Result
from meant.serving.guards import Queue
from meant.serving.metrics import Metrics


@dataclass(frozen=True)
class Service:
    parser: Parser
    token: str | None = None
    recogniser: Recogniser = field(default_factory=Recogniser)
    queue: Queue = field(default_factory=lambda: Queue(threads=2))
    metrics: Metrics = field(default_factory=Metrics)

    def parse(self, request: Any) -> Result:
        if not isinstance(request, dict):
            raise MeantError("a request is a JSON object, with `text` or `hypotheses`")
        return self.metrics.count(self.parser.parse_request(request))
