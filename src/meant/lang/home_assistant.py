"""What meant adds to Home Assistant's templates for a language."""

from functools import cache
from typing import Any

from pydantic import BaseModel, ConfigDict

from meant.lang import read_part
from meant.text.words import Forms, word_forms

_MAX_ANSWER_WORDS = 12


class Language(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    question: str | None = None
    """With `{}` for the commands. Without it, what would be asked is declined."""
    everywhere: str = ""
    """Said after a command that would reach the whole home."""
    done: str = ""
    dropped: str = ""
    """The reply when nothing is to be done."""
    agree: tuple[str, ...] = ()
    refuse: tuple[str, ...] = ()
    conjunctions: tuple[str, ...] = ()
    unfinished: tuple[str, ...] = ()
    """Words that no command ends on, unless the recording stopped too soon."""
    harmless: str = ""
    """Words that change no command's meaning."""
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    """Templates of what people say around a command."""
    samples: dict[str, str] = {}
    """Words to train with, parted by commas: for each domain's names, for places, and for each free list."""
    out_of_scope: tuple[str, ...] = ()
    templates: dict[str, Any] = {}
    """Further wordings, in Home Assistant's format."""

    def answer(self, text: str) -> bool | None:
        """Whether the text is a yes or a no. Every word must belong to one, so "yes, but…" is neither."""
        forms = word_forms(text)
        for meaning, phrases in (True, self.agree), (False, self.refuse):
            if 0 < len(forms) <= _MAX_ANSWER_WORDS and _made_of(forms, list(map(word_forms, phrases))):
                return meaning
        return None


def _made_of(forms: Forms, phrases: list[Forms]) -> bool:
    return not forms or any(_made_of(forms[len(p) :], phrases) for p in phrases if forms[: len(p)] == p)


@cache
def load_language(code: str) -> Language:
    return Language(**read_part(code, "home_assistant.yaml"))
