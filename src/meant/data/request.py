"""A request, checked."""

import math
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, PlainValidator, ValidationError

from meant.data.examples import Expect
from meant.data.hypotheses import Hypothesis, NBest, doubt_about
from meant.data.replies import Reply, read_reply
from meant.errors import MeantError, describe, excerpt
from meant.reasons import Doubt
from meant.text.fields import CheckedProfile, Label, Text, check_text
from meant.values.dates import read_now
from meant.values.entries import RequestLists


def _check_id(value: Any) -> Any:
    if isinstance(value, str):
        return check_text(value)
    if type(value) is int or (type(value) is float and math.isfinite(value)):
        return value
    raise ValueError(f"should be a string or a number, not {excerpt(value)}")


def _read_by(read: Callable[[Any], Any], given: Any) -> PlainValidator:
    return PlainValidator(lambda value: None if value is None else read(value), given | None)


class Request(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    text: Text | None = None
    hypotheses: NBest | None = None
    asr: Annotated[Reply | None, _read_by(read_reply, dict[str, Any] | list[Any] | str)] = None
    profile: CheckedProfile = Field(default_factory=dict)
    lists: RequestLists = Field(default_factory=dict)
    intents: tuple[Label, ...] | None = None
    now: Annotated[datetime | None, _read_by(read_now, str)] = None
    expect: Expect | None = None
    id: Annotated[str | int | float | None, _read_by(_check_id, Text | float)] = None

    @classmethod
    def read(cls, request: str | Mapping[str, Any]) -> "Request":
        try:
            checked = cls.model_validate({"text": request} if isinstance(request, str) else request)
        except ValidationError as error:
            raise MeantError(describe(error, cls.model_fields)) from None
        if sum(given is not None for given in (checked.text, checked.hypotheses, checked.asr)) != 1:
            raise MeantError("a request needs either `text` or `hypotheses` or `asr`, and only one of them")
        if checked.intents == ():
            raise MeantError("intents: is empty; leave it out to allow every intent")
        return checked

    @property
    def guesses(self) -> tuple[Hypothesis, ...]:
        """The hypotheses, best first. Plain text is a list of one."""
        return self.asr.hypotheses if self.asr else self.hypotheses or (Hypothesis(self.text or ""),)

    @property
    def doubts(self) -> tuple[Doubt, ...]:
        """What the recogniser says against its own transcript. With any, a result is not accepted."""
        if self.asr:
            return self.asr.doubts
        doubt = doubt_about(sum(guess.confidence or 0.0 for guess in self.hypotheses or ()))
        return (doubt,) if doubt else ()
