"""What meant adds to Home Assistant's templates for a language."""

from functools import cache
from typing import Any

from pydantic import BaseModel, ConfigDict

from meant.lang import read_part


class Language(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    question: str | None = None
    """With `{}` for the commands. Without it, what would be asked is declined."""
    everywhere: str = ""
    """Said after a command that would reach the whole home."""
    done: str = ""
    dropped: str = ""
    """The reply when nothing is to be done."""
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


@cache
def load_language(code: str) -> Language:
    return Language(**read_part(code, "home_assistant.yaml"))
