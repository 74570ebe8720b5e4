"""A review in progress: what the page shows, and what its answers do."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import islice
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, StrictBool, ValidationError

from meant.data.examples import Example, Expect, SlotLabel, Span
from meant.errors import MeantError, describe
from meant.parse.parser import Parser
from meant.review.labels import LabelFile
from meant.text.fields import Label
from meant.text.words import Forms, split_words, word_forms
from meant.traffic.candidates import Candidate
from meant.traffic.picking import by_worth, find_groups


class _Choice(BaseModel):
    """Requests are named by their text too, in case the page is that of an earlier run."""

    model_config = ConfigDict(extra="forbid")

    requests: list[tuple[int, str]]


class _Answer(_Choice):
    intent: Label | None
    slots: tuple[Span, ...] = ()
    excluded: tuple[Span, ...] = ()
    negated: StrictBool = False
    commands: tuple[Label, ...] = ()


Body = TypeVar("Body", bound=_Choice)


def _key(text: str, expect: Expect | None) -> tuple[Forms, Expect | None]:
    return word_forms(text), expect


class Session:
    """The order is settled at the start, so a review that is started again goes on as it would have."""

    def __init__(self, parser: Parser, candidates: Sequence[Candidate], labels: LabelFile) -> None:
        self._parser, self._candidates, self._labels = parser, candidates, labels
        self._order, self._groups = by_worth(candidates), find_groups(candidates)
        earlier = {_key(example.text, example.expect) for example in labels.earlier}
        self._done = {
            i for i, c in enumerate(candidates) if _key(c.request.text, c.request.expect) in earlier
        }
        self._steps: list[tuple[list[int], list[Example]]] = []
        """Each answer's requests and its examples, of which a skip has none."""

    @property
    def saved(self) -> list[Example]:
        return [*self._labels.earlier, *(example for _, examples in self._steps for example in examples)]

    def state(self) -> dict[str, Any]:
        saved, manifest = self.saved, self._parser.model.manifest
        slots = [*manifest.slots, *(span.label for e in saved for span in (*e.slots, *e.excluded))]
        groups = ([self._listed(i) for i in group if i not in self._done] for group in self._groups)
        waiting = (i for i in self._order if i not in self._done)
        return {
            "next": next(map(self._asked, islice(waiting, 1)), None),
            "groups": [group for group in groups if len(group) > 1],
            "intents": list(dict.fromkeys([*manifest.intents, *(e.intent for e in saved if e.intent)])),
            "slots": [SlotLabel(*label)._asdict() for label in dict.fromkeys(slots)],
            "saved": len(saved),
            "left": len(self._order) - len(self._done),
            "can_undo": bool(self._steps),
            "output": self._labels.path.name,
        }

    def answer(self, body: Any) -> None:
        """Save one request's labels, or give a group an intent."""
        answer, numbers = self._read(_Answer, body)
        labels = {key: value for key, value in answer if key != "requests"}
        if answer.intent is None:
            labels = {}
        examples = [replace(self._candidates[i].unlabelled, **labels) for i in numbers]
        self._labels.append(examples)
        self._step(numbers, examples)

    def skip(self, body: Any) -> None:
        self._step(self._read(_Choice, body)[1], [])

    def undo(self, _: Any = None) -> None:
        if not self._steps:
            raise MeantError("there is nothing to undo")
        numbers, examples = self._steps[-1]
        if examples:
            self._labels.undo()
        self._done.difference_update(numbers)
        self._steps.pop()

    def _step(self, numbers: list[int], examples: list[Example]) -> None:
        self._done.update(numbers)
        self._steps.append((numbers, examples))

    def _read(self, kind: type[Body], body: Any) -> tuple[Body, list[int]]:
        try:
            choice = kind.model_validate(body)
        except ValidationError as error:
            raise MeantError(describe(error)) from None
        if not choice.requests:
            raise MeantError("no request is chosen")
        for i, text in choice.requests:
            if i in self._done or not 0 <= i < len(self._order) or self._candidates[i].request.text != text:
                raise MeantError("this request is no longer waiting for an answer; reload the page")
        return choice, list(dict(choice.requests))

    def _listed(self, number: int) -> dict[str, Any]:
        request = self._candidates[number].request
        return {"number": number, "text": request.text, "count": request.count}

    def _asked(self, number: int) -> dict[str, Any]:
        candidate = self._candidates[number]
        guess, result = asdict(candidate.guess), candidate.result.to_dict()
        return {
            **self._listed(number),
            "words": [(word.start, word.end) for word in split_words(candidate.request.text)],
            "expect": guess["expect"],
            "ranking": result["ranking"],
            "guess": {key: guess[key] for key in _Answer.model_fields if key != "requests"},
        }
