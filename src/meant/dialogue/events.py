"""What a step is given, checked."""

import json
from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, JsonValue, StrictBool, StrictStr, ValidationError

from meant.data.hypotheses import Hypothesis, NBest
from meant.data.request import Request
from meant.dialogue.state import MAX_STATE_BYTES, State
from meant.errors import MeantError, describe
from meant.text.fields import CheckedProfile, Label, Text
from meant.values.entries import Entry, RequestLists

SPEECH = ("text", "hypotheses", "asr")
EVENTS = (*SPEECH, "keys", "silence", "done", "refuse")

# The rest of the state is far smaller than what this leaves it.
_MAX_CARRIED_BYTES = MAX_STATE_BYTES // 2


class Event(BaseModel):
    """A state and one event. Without a state, a call starts."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    state: Annotated[Any, Field(json_schema_extra={"type": ["object", "null"]})] = None
    text: Text | None = None
    hypotheses: NBest | None = None
    asr: Request.model_fields["asr"].rebuild_annotation() = None  # type: ignore[valid-type]
    keys: Annotated[StrictStr, Field(pattern=r"^[0-9A-D*#]{1,100}$")] | None = None
    silence: StrictBool | None = None
    done: Text | None = None
    refuse: Label | None = None
    say: Text | None = None
    offer: JsonValue = None
    intent: Label | None = None
    values: dict[Label, JsonValue] | None = None
    now: Request.model_fields["now"].rebuild_annotation() = None  # type: ignore[valid-type]
    profile: CheckedProfile | None = None
    lists: RequestLists | None = None

    @classmethod
    def read(cls, body: Mapping[str, Any]) -> "Event":
        try:
            event = cls.model_validate(body)
        except ValidationError as error:
            raise MeantError(describe(error, cls.model_fields)) from None
        named = event.named
        if named[1:] or (event.state is not None and not named):
            raise MeantError(
                f"a step takes one of {', '.join(EVENTS)}, and has {' and '.join(named) or 'none'}"
            )
        if event.refuse is None and (event.say is not None or event.offer is not None):
            raise MeantError("`say` and `offer` go with `refuse`")
        if event.state is not None and (event.intent or event.values is not None):
            raise MeantError("`intent` and `values` start a call, so they do not go with a state")
        return event

    @property
    def named(self) -> list[str]:
        return [key for key in EVENTS if getattr(self, key) not in (None, False)]

    @property
    def guesses(self) -> tuple[Hypothesis, ...]:
        return self.asr.hypotheses if self.asr else self.hypotheses or (Hypothesis(self.text or ""),)

    def update(self, state: State) -> None:
        """What is given anew holds for the rest of the call."""
        if self.now:
            state.now = _stamp(self.now)
        if self.profile is not None:
            state.profile = dict(self.profile)
        if self.lists is not None:
            state.lists = {name: list(map(_plain, entries)) for name, entries in self.lists.items()}
        if (self.profile or self.lists) and _size([state.profile, state.lists]) > _MAX_CARRIED_BYTES:
            raise MeantError(
                f"the lists and the profile are past the {_MAX_CARRIED_BYTES:,} bytes that a state holds; "
                "give long lists to the parser, with `with_lists` or `--lists`"
            )


def _stamp(now: datetime) -> str:
    zone = getattr(now.tzinfo, "key", None)
    return f"{now.isoformat()}[{zone}]" if zone else now.isoformat()


def _plain(entry: Entry) -> Any:
    is_bare = isinstance(entry.value, str) and not entry.synonyms and not entry.intents
    return entry.value if is_bare else entry.model_dump(mode="json", exclude_defaults=True)


def _size(content: Any) -> int:
    return len(json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode())
