"""From one request to its result: check it, encode it, answer it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from meant.data.hypotheses import vote_weights
from meant.data.marks import spoken_words
from meant.data.words import word_forms
from meant.errors import excerpt
from meant.runtime.graphs import Encoded
from meant.runtime.intents import classify, intent_numbers, restrict
from meant.runtime.model import Model
from meant.runtime.request import Request
from meant.runtime.result import DIGITS, RankedIntent, Result, decide
from meant.runtime.slots import Reading, SlotReader

RANKING_LENGTH = 5
# A hypothesis is close to another if it has this much of that one's weight.
_CLOSE = 0.5
_ALONE = np.ones(1)


class Task:
    def __init__(self, model: Model, reader: SlotReader, given: str | Mapping[str, Any]) -> None:
        """Whatever is wrong with a request is found here."""
        self._model, self._request = model, (request := Request.read(given))
        self._profile = model.schema.encode(request.profile)
        self._allowed = None if request.intents is None else intent_numbers(model, "intents", request.intents)
        self._reader = reader.with_lists(request.lists)
        guesses = request.guesses
        split = [spoken_words(guess.text) for guess in guesses]
        self._spoken = [(guess.text, words) for guess, words in zip(guesses, split, strict=True) if words]
        # Silence has its part in the vote, and gives it to no intent.
        self._weights = vote_weights(guesses)[list(map(bool, split))] if len(guesses) > 1 else _ALONE
        self._forms = [tuple([word.form for word in words]) for _, words in self._spoken]
        self._tokens = list(map(model.featuriser, self._forms))

    @property
    def size(self) -> int:
        """What it holds in memory until it is answered, in tokens and list entries."""
        return 1 + sum(len(t.ids) for t in self._tokens) + sum(map(len, self._request.lists.values()))

    def encode(self) -> list[Encoded]:
        return [self._model.graphs.encode(tokens, self._profile) for tokens in self._tokens]

    def answer(self, encoded: Sequence[Encoded]) -> Result:
        model, request, weights, allowed = self._model, self._request, self._weights, self._allowed
        if not self._spoken:
            return Result(
                request.guesses[0].text, None, 0.0, "reject", warnings=self._warnings(), id=request.id
            )

        each = classify(model, self._forms, [item.vector for item in encoded], weights, self._profile)
        if allowed is None:
            allowed = np.arange(len(model.manifest.intents))
        else:
            each = [restrict(one, allowed, model.manifest.overlaps) for one in each]
        voted = weights @ np.stack(each)
        order = allowed[(-voted[allowed]).argsort(kind="stable")[:RANKING_LENGTH]].tolist()
        ranking = tuple(
            [RankedIntent(model.manifest.intents[i], round(voted.item(i), DIGITS)) for i in order]
        )

        # Slots come from the best hypothesis that agrees with the vote.
        agrees = [one[order[0]] / max(one[allowed].max(), 1e-300) for one in each]
        chosen = agrees.index(max(agrees))
        readings = {
            i: self._reader.read(*self._spoken[i], encoded[i].tag_scores, order[0], request.now)
            for i, weight in enumerate(weights)
            if weight >= _CLOSE * weights[chosen]
        }
        reading = readings.pop(chosen)
        sure = (
            reading.sure
            and not request.doubts
            and all(_meaning(other) == _meaning(reading) for other in readings.values())
        )
        best = ranking[0]
        decision = decide(best.confidence, model.manifest.accept_from, sure)
        intent = None if decision == "reject" else best.intent
        text, warnings = self._spoken[chosen][0], self._warnings() + request.doubts + reading.warnings
        return Result(
            text, intent, best.confidence, decision, reading.slots, ranking, warnings, id=request.id
        )

    def _warnings(self) -> tuple[str, ...]:
        schema, profile = self._model.schema, self._request.profile
        if not (unknown := profile and schema.unknown_fields(profile)):
            return ()
        known = ", ".join(field.name for field in schema.fields) or "none"
        return (
            f"unknown profile field {', '.join(map(excerpt, unknown))} passed over; known fields: {known}",
        )


def _meaning(reading: Reading) -> list[tuple[object, ...]]:
    """The slots, without what two spellings of one utterance may differ in."""
    return [
        (s.name, s.role, s.group, "".join(word_forms(s.value)) if isinstance(s.value, str) else s.value)
        for s in reading.slots
    ]
