"""An assistant that follows its home and its model as they change."""

import logging
import threading
import time

from meant.errors import MeantError
from meant.home_assistant.assistant import Assistant
from meant.home_assistant.dialogue import Dialogue
from meant.home_assistant.home import Home
from meant.home_assistant.sources import is_url, read_home
from meant.parse.parser import Parser

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_FETCHES = 30


class LiveAssistant:
    def __init__(self, source: str | None) -> None:
        """`source` is the home's file or URL. Without one, the home is the model's own."""
        self.dialogue = Dialogue()
        self._source, self._lock = source, threading.Lock()
        self._home: Home | None = None
        self._built: tuple[Parser, Home | None, Assistant] | None = None
        self._due, self._problem = 0.0, ""

    def current(self, parser: Parser) -> Assistant:
        with self._lock:
            home = self._home
            if not self._built or self._built[0] is not parser or self._built[1] is not home:
                self._built = parser, home, Assistant(parser, home)
                self._built[2].warm()
            return self._built[2]

    def refresh(self, parser: Parser) -> None:
        """Read the home again, if that is due. While it cannot be read, the last one stays."""
        if self._source and time.monotonic() >= self._due:
            try:
                if (home := read_home(self._source)) != self._home:
                    self._home = home
                self._problem = ""
            except MeantError as error:
                if str(error) != self._problem:
                    logger.warning(f"the home stays as it was: {error}")
                self._problem = str(error)
            self._due = time.monotonic() + SECONDS_BETWEEN_FETCHES * is_url(self._source)
        self.current(parser)
