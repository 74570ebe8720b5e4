"""Keeping a question until the next thing that is said in its conversation."""

import threading
import time
from collections.abc import Callable, Hashable

from meant.errors import MeantError
from meant.home_assistant.assistant import Assistant, Call, Outcome
from meant.home_assistant.drafts import Declined
from meant.parse.replies import read_opening
from meant.parse.result import Result
from meant.text.marks import spoken_words

SECONDS_TO_ANSWER = 30
MAX_OPEN_QUESTIONS = 1000


class Dialogue:
    """Threads may share it."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._lock = clock, threading.Lock()
        self._asked: dict[Hashable, tuple[float, tuple[Call, ...]]] = {}

    def respond(
        self,
        assistant: Assistant,
        conversation: Hashable,
        text: str,
        area: str | None = None,
        parse: Callable[[str], Result] | None = None,
        *,
        asks: bool = True,
    ) -> Outcome:
        """Whatever is said closes the question, so a "yes" can never answer an older one."""
        with self._lock:
            deadline, calls = self._asked.pop(conversation, (float("-inf"), ()))
        if (answer := _answer(assistant.grammar.language, text)) is not None and self._clock() < deadline:
            return Outcome("accept", calls) if answer else assistant.decline(Declined("refused", "dropped"))
        try:
            outcome = assistant.understand(text, area, parse)
        except MeantError as error:  # The speaker of too long a text is still owed a reply.
            return assistant.decline(Declined(str(error)))
        if outcome.decision == "confirm" and (answer is not None or not asks):
            return assistant.decline(Declined(outcome.reasons[0]))
        if outcome.decision == "confirm":
            with self._lock:
                self._asked[conversation] = self._clock() + SECONDS_TO_ANSWER, outcome.calls
                if len(self._asked) > MAX_OPEN_QUESTIONS:
                    del self._asked[next(iter(self._asked))]
        return outcome


def _answer(language: str, text: str) -> bool | None:
    """Whether the whole text is a yes or a no. "Yes, but not the hall" is neither."""
    opening = read_opening(language, text, spoken_words(text))
    reply = opening.reply(yes_no=True) if opening.rest is None else None
    return reply == "yes" if reply in ("yes", "no") else None
