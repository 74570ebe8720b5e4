"""A request, checked."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from meant.data.fields import CheckedProfile, Text
from meant.data.hypotheses import Hypothesis, NBest
from meant.errors import MeantError, describe


class Request(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    text: Text | None = None
    hypotheses: NBest | None = None
    profile: CheckedProfile = Field(default_factory=dict)

    @classmethod
    def read(cls, request: str | Mapping[str, Any]) -> "Request":
        try:
            checked = cls.model_validate({"text": request} if isinstance(request, str) else request)
        except ValidationError as error:
            raise MeantError(describe(error, cls.model_fields)) from None
        if (checked.text is None) == (checked.hypotheses is None):
            raise MeantError("a request needs either `text` or `hypotheses`, and not both")
        return checked

    @property
    def guesses(self) -> tuple[Hypothesis, ...]:
        """The hypotheses, best first. Plain text is a list of one."""
        return self.hypotheses or (Hypothesis(self.text or ""),)
