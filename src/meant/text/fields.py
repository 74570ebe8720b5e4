"""The checked values that examples and requests are made of, and their limits."""

import re
from collections.abc import Mapping
from numbers import Real
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, StrictStr

from meant.errors import excerpt

MAX_CHARACTERS = 2_000
MAX_HYPOTHESES = 100
MAX_PROFILE_SIZE = 10_000
MAX_MAGNITUDE = 1e30

SlotType = Literal[
    "number", "ordinal", "duration", "datetime", "date", "time", "code", "phone", "name", "email"
]
ProfileValue = str | bool | float | Mapping[str, float] | list[float] | None
Profile = Mapping[str, ProfileValue]

_LANGUAGE_TAG = re.compile(r"([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|[0-9]{3}))?")


def check_language(tag: str) -> str:
    """A BCP 47 tag in its usual letter case, so `en_gb` is `en-GB`."""
    if not (parts := _LANGUAGE_TAG.fullmatch(tag.lower())):
        raise ValueError(f"{excerpt(tag)} is not a language code such as en, de or en-GB")
    language, script, region = parts.groups("")
    return "-".join(filter(None, (language, script.title(), region.upper())))


def check_text(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"{len(text):,} characters is past the limit of {MAX_CHARACTERS:,}")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise ValueError(f"character {error.start} is not valid Unicode") from None
    return text


def _check_label(label: str) -> str:
    if not label.strip():
        raise ValueError("is blank")
    return check_text(label).strip()


def _is_number(value: Any) -> bool:
    """False for NaN and the infinities too."""
    return isinstance(value, Real) and bool(abs(value) <= MAX_MAGNITUDE)  # type: ignore[operator]


def _check_profile_value(name: str, value: Any) -> ProfileValue:
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        return check_text(value)
    if _is_number(value):
        return float(value)
    if isinstance(value, list | tuple) and all(map(_is_number, value)):
        return [float(item) for item in value]
    if isinstance(value, Mapping) and all(isinstance(k, str) and _is_number(v) for k, v in value.items()):
        return {check_text(option): float(weight) for option, weight in value.items()}
    raise ValueError(
        f"{name!r} is {excerpt(value)}, but a field holds an option's name, a boolean, a finite number, "
        "weights by option or a list of numbers"
    )


def _check_profile(profile: Any) -> Profile:
    if profile is None:
        return {}
    if not isinstance(profile, Mapping) or not all(isinstance(name, str) for name in profile):
        raise ValueError(f"should be a JSON object of fields, not {excerpt(profile)}")
    size = sum(len(v) if isinstance(v, list | tuple | Mapping) else 1 for v in profile.values())
    if max(size, len(profile)) > MAX_PROFILE_SIZE:
        raise ValueError(f"is past the limit of {MAX_PROFILE_SIZE:,} values")
    return {check_text(name): _check_profile_value(name, value) for name, value in profile.items()}


Text = Annotated[
    StrictStr, AfterValidator(check_text), Field(json_schema_extra={"maxLength": MAX_CHARACTERS})
]
Label = Annotated[StrictStr, AfterValidator(_check_label)]
Language = Annotated[StrictStr, AfterValidator(check_language)]
Offset = Annotated[int, Field(strict=True, ge=0)]
Score = Annotated[float, Field(strict=True, allow_inf_nan=False)]
CheckedProfile = Annotated[Mapping[str, Any], BeforeValidator(_check_profile, json_schema_input_type=Profile)]
