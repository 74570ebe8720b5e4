"""The parts that recognisers' replies share, read alike from JSON and from an SDK's objects."""

from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any

from pydantic import (
    AliasChoices,
    AliasGenerator,
    BaseModel,
    ConfigDict,
    Field,
    StrictStr,
    field_validator,
    model_validator,
)
from pydantic.alias_generators import to_camel, to_pascal
from pydantic_core import PydanticUseDefault

from meant.data.replies.segments import Segment
from meant.text.fields import MAX_MAGNITUDE

Number = Annotated[float, Field(ge=-MAX_MAGNITUDE, le=MAX_MAGNITUDE, allow_inf_nan=False)]


@cache
def spellings(*keys: str) -> tuple[str, ...]:
    """A service and its SDK spell keys differently: `is_final`, `isFinal` or `IsFinal`."""
    return tuple(one for key in keys for one in (key, to_camel(key), to_pascal(key)))


def named(*keys: str) -> AliasChoices:
    return AliasChoices(*spellings(*keys))


def peek(reply: Any, *path: str) -> Any:
    """What stands there, unchecked, or `None`."""
    for key in path:
        if isinstance(reply, Mapping):
            reply = next((reply[one] for one in spellings(key) if one in reply), None)
        else:
            reply = getattr(reply, key, None)
    return reply


class Part(BaseModel):
    model_config = ConfigDict(
        from_attributes=True, defer_build=True, alias_generator=AliasGenerator(validation_alias=named)
    )

    speaker: int | str = Field("", validation_alias=named("speaker", "speaker_label", "speaker_tag"))

    @field_validator("*", mode="before")
    @classmethod
    def _given(cls, value: Any, about: Any) -> Any:
        """An SDK's object has `None` where the JSON has no key."""
        if value is None and not cls.model_fields[about.field_name].is_required():
            raise PydanticUseDefault
        return value


class Word(Part):
    word: StrictStr = ""


class Alternative(Part):
    text: StrictStr = Field(validation_alias=named("transcript", "text", "lexical", "display"))
    confidence: float = Field(0, ge=0, le=1.001)  # Rounding takes some a little past 1.
    words: tuple[Word, ...] = ()
    channel: int = 0

    @model_validator(mode="before")
    @classmethod
    def _with_text(cls, given: Any) -> Any:
        """Google's JSON leaves out a transcript that is empty."""
        is_empty = isinstance(given, dict) and given.keys() <= {"confidence", "words"}
        return {**given, "transcript": ""} if is_empty else given


def speakers(*parts: Part) -> frozenset[object]:
    return frozenset(part.speaker for part in parts) - {""}


def weighed(alternatives: tuple[Alternative, ...], **about: Any) -> Segment:
    """Where Google tells speakers apart, a last result has all the words again, and no transcript."""
    if not alternatives:
        return Segment([""], **about)
    best = alternatives[0]
    about["speakers"] = speakers(best, *best.words)
    if best.words and not best.text.strip():
        return Segment([" ".join(one.word for one in best.words)], repeats=True, **about)
    texts, confidences = [one.text for one in alternatives], [one.confidence for one in alternatives]
    return Segment.by_confidences(texts, confidences)._replace(**about)
