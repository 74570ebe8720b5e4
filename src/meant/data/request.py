"""A request, checked."""

import math
from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, PlainValidator, ValidationError

from meant.data.examples import Expect
from meant.data.hypotheses import Hypothesis, NBest, doubt_about
from meant.data.replies import Reply, read_reply
from meant.errors import MeantError, describe, excerpt
from meant.text.fields import CheckedProfile, Label, Text, check_text
from meant.values.dates import read_now
from meant.values.entries import RequestLists


def _check_id(value: Any) -> Any:
    if isinstance(value, str):
        return check_text(value)
    if value is None or type(value) is int or (type(value) is float and math.isfinite(value)):
        return value
    raise ValueError(f"should be a string or a number, not {excerpt(value)}")


class Request(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    text: Text | None = None
    hypotheses: NBest | None = None
    asr: Annotated[Reply | None, PlainValidator(lambda asr: None if asr is None else read_reply(asr))] = None
    profile: CheckedProfile = Field(default_factory=dict)
    lists: RequestLists = Field(default_factory=dict)
    intents: tuple[Label, ...] | None = None
    now: Annotated[datetime | None, PlainValidator(lambda now: None if now is None else read_now(now))] = None
    expect: Expect | None = None
    id: Annotated[str | int | float | None, PlainValidator(_check_id)] = None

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
    def doubts(self) -> tuple[str, ...]:
        """What the recogniser says against its own transcript. With any, a result is not accepted."""
        if self.asr:
            return self.asr.doubts
        doubt = doubt_about(sum(guess.confidence or 0.0 for guess in self.hypotheses or ()))
        return (doubt,) if doubt else ()
