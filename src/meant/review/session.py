"""A review in progress: what the page shows, and what its changes do."""

from collections.abc import Hashable, Sequence
from dataclasses import asdict, replace
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StrictBool, ValidationError

from meant.data.examples import Example, Expect, SlotLabel, Span
from meant.errors import MeantError, describe
from meant.evaluation.requests import STAND_IN_NOW
from meant.parse.parser import Parser
from meant.review.labels import LabelFile
from meant.text.fields import Label, Text
from meant.text.words import split_words, word_forms
from meant.traffic.candidates import Candidate
from meant.traffic.picking import by_worth, find_groups
from meant.values.dates import read_now
from meant.values.typed import NO_SETTINGS, read_typed

# The page moves on while an answer is on its way, so it is given the next few requests.
_AHEAD = 20


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Undo(_Body):
    step: Label
    """The page's own name for a step. With it, a change that is sent twice is made once."""


class _Skip(_Undo):
    requests: set[int] = Field(min_length=1)


class _Answer(_Skip):
    intent: Label | None
    slots: tuple[Span, ...] = ()
    excluded: tuple[Span, ...] = ()
    negated: StrictBool = False
    commands: tuple[Label, ...] = ()


class _Words(_Body):
    slot: Label
    text: Text


class _Step(NamedTuple):
    requests: Sequence[int] = ()
    examples: Sequence[Example] = ()
    """A skip has none."""


Body = TypeVar("Body", bound=_Body)


def _read(kind: type[Body], body: Any) -> Body:
    try:
        return kind.model_validate(body)
    except ValidationError as error:
        raise MeantError(describe(error)) from None


def _key(example: Example) -> Hashable:
    expect = example.expect or Expect()
    return word_forms(example.text), replace(expect, slots=tuple(sorted(expect.slots)))


class Session:
    """The order is settled at the start, so a review that is started again goes on as it would have."""

    def __init__(self, parser: Parser, candidates: Sequence[Candidate], labels: LabelFile) -> None:
        self._manifest, self._candidates, self._labels = parser.model.manifest, candidates, labels
        self._order, self._groups = by_worth(candidates), find_groups(candidates)
        earlier = set(map(_key, labels.earlier))
        self._done = {i for i, candidate in enumerate(candidates) if _key(candidate.unlabelled) in earlier}
        self._steps: dict[str, _Step] = {}
        """One that was taken back stays, empty, so that a late copy of its answer changes nothing."""

    @property
    def saved(self) -> list[Example]:
        return [*self._labels.earlier, *(e for step in self._steps.values() for e in step.examples)]

    def state(self) -> dict[str, Any]:
        saved, manifest = self.saved, self._manifest
        intents = [*manifest.intents, *(name for e in saved for name in (e.intent, *e.commands) if name)]
        slots = [*manifest.slots, *(span.label for e in saved for span in (*e.slots, *e.excluded))]
        return {
            "waiting": [
                self._asked(i) for i in islice((i for i in self._order if i not in self._done), _AHEAD)
            ],
            "groups": [list(map(self._listed, group)) for group in self._groups],
            "answered": sorted(self._done),
            "total": len(self._order),
            "intents": list(dict.fromkeys(intents)),
            "slots": [SlotLabel(*label)._asdict() for label in dict.fromkeys(slots)],
            "saved": len(saved),
            "output": self._labels.path.name,
        }

    def answer(self, body: Any) -> None:
        """Save one request's labels, or give a group an intent."""
        if (answer := _read(_Answer, body)).step not in self._steps:
            numbers = self._waiting(answer)
            labels = {key: value for key, value in answer if answer.intent and key not in _Skip.model_fields}
            examples = [replace(self._candidates[i].unlabelled, **labels) for i in numbers]
            self._labels.append(examples)
            self._take(answer.step, _Step(numbers, examples))

    def skip(self, body: Any) -> None:
        if (skip := _read(_Skip, body)).step not in self._steps:
            self._take(skip.step, _Step(self._waiting(skip)))

    def undo(self, body: Any) -> None:
        step = self._steps.get(name := _read(_Undo, body).step, _Step())
        if step.examples:
            self._labels.remove(step.examples)
        self._done.difference_update(step.requests)
        self._steps[name] = _Step()

    def reading(self, body: Any) -> dict[str, Any]:
        """What a slot's type makes of the words that were marked."""
        words, manifest = _read(_Words, body), self._manifest
        if not (kind := manifest.slot_types.get(words.slot)):
            return {}
        settings = manifest.slot_settings.get(words.slot, NO_SETTINGS)
        return {
            "type": kind,
            "value": read_typed(kind, words.text, manifest.language, read_now(STAND_IN_NOW), settings),
        }

    def _take(self, name: str, step: _Step) -> None:
        self._done.update(step.requests)
        self._steps[name] = step

    def _waiting(self, choice: _Skip) -> list[int]:
        if not all(0 <= number < len(self._order) for number in choice.requests):
            raise MeantError("there is no such request")
        if choice.requests & self._done:
            raise MeantError("another tab has answered first, and its answer stands")
        return sorted(choice.requests)

    def _listed(self, number: int) -> dict[str, Any]:
        request = self._candidates[number].request
        return {"number": number, "text": request.text, "count": request.count}

    def _asked(self, number: int) -> dict[str, Any]:
        candidate = self._candidates[number]
        guess = candidate.guess
        return {
            **self._listed(number),
            "words": [(word.start, word.end) for word in split_words(guess.text)],
            "expect": guess.expect and guess.expect.to_dict(),
            "ranking": list(map(asdict, candidate.result.ranking)),
            "guess": {
                "intents": guess.commands or ([guess.intent] if guess.intent else []),
                "slots": list(map(asdict, (*guess.fixed, *guess.slots))),
                "excluded": list(map(asdict, guess.excluded)),
                "negated": guess.negated,
            },
        }
