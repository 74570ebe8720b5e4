"""From one request to its result: check it, find each hypothesis's commands, and let them vote."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from meant.data.hypotheses import vote_weights
from meant.data.request import Request
from meant.errors import excerpt
from meant.model.fixed_slots import read_fixed
from meant.model.store import Model
from meant.parse.commands.command import Command, forms_of
from meant.parse.commands.segmentation import find_commands
from meant.parse.decision.policy import conclude, contest
from meant.parse.expect import Expectation
from meant.parse.intents import Probabilities, classify, intent_numbers, restrict
from meant.parse.result import DIGITS, RankedIntent, Result, Slot, decide
from meant.parse.slots.reader import Reading, SlotReader
from meant.text.marks import spoken_words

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
        self._candidates = np.arange(len(model.manifest.intents)) if self._allowed is None else self._allowed
        self._reader = reader.with_lists(request.lists)
        self._expect = request.expect and Expectation(model, self._reader, request.expect, request.now)
        guesses = request.guesses
        split = [spoken_words(guess.text) for guess in guesses]
        # Silence has its part in the vote, and gives it to no intent.
        self._weights = vote_weights(guesses)[list(map(bool, split))] if len(guesses) > 1 else _ALONE
        self._spoken = [
            (guess.text, words, model.featuriser(forms_of(words)))
            for guess, words in zip(guesses, split, strict=True)
            if words
        ]

    @property
    def size(self) -> int:
        """What it holds in memory until it is answered, in tokens and list entries."""
        return 1 + sum(len(t.ids) for *_, t in self._spoken) + sum(map(len, self._request.lists.values()))

    def encode(self) -> list[list[Command]]:
        """The commands of each hypothesis that has words. Only this step runs the encoder."""
        return [find_commands(self._model, *one, self._profile) for one in self._spoken]

    def answer(self, found: Sequence[Sequence[Command]]) -> Result:
        request, weights, doubts = self._request, self._weights, self._request.doubts
        if not found:
            return Result(request.guesses[0].text, None, 0.0, "reject", warnings=self._notes(), id=request.id)
        if len(found) > 1:
            found, weights, doubts = _alike(found, weights, doubts)

        # For each command, every hypothesis's probabilities and their vote.
        columns = list(zip(*found, strict=True))
        each = [self._classify(column, weights) for column in columns]
        rankings = [self._rank(one[0] if weights is _ALONE else weights @ np.stack(one)) for one in each]
        chosen = 0 if len(found) == 1 else self._agreeing(each, [ranking[0][0] for ranking in rankings])
        close = [i for i, weight in enumerate(weights) if i != chosen and weight >= _CLOSE * weights[chosen]]
        results = [
            self._result(column[chosen], [column[i] for i in close], ranking, doubts)
            for column, ranking in zip(columns, rankings, strict=True)
        ]
        first = results[0]
        if len(results) > 1:
            clauses = [command.clause for command in found[chosen]]
            commands = [replace(r, start=c.start, end=c.end) for r, c in zip(results, clauses, strict=True)]
            first = replace(first, commands=tuple(commands), decision=decide(first.confidence, 1, False))
        if (notes := self._notes()) or request.id is not None:
            return replace(first, warnings=notes + first.warnings, id=request.id)
        return first

    def _classify(self, commands: Sequence[Command], weights: Probabilities) -> list[Probabilities]:
        model = self._model
        each = classify(model, commands, weights, self._profile)
        if self._expect:
            each = list(map(self._expect.apply, commands, each))
        if self._allowed is not None:
            each = [restrict(one, self._allowed, model.manifest.overlaps) for one in each]
        return each

    def _rank(self, probabilities: Probabilities) -> list[tuple[int, float]]:
        allowed = self._candidates
        order = allowed[(-probabilities[allowed]).argsort(kind="stable")[:RANKING_LENGTH]].tolist()
        return [(intent, round(probabilities.item(intent), DIGITS)) for intent in order]

    def _agreeing(self, each: Sequence[Sequence[Probabilities]], intents: Sequence[int]) -> int:
        """Slots come from the best hypothesis that agrees with the vote, or else the nearest to it."""
        table = np.array(each)
        best = table[..., self._candidates].max(2).clip(min=1e-300)
        return int((table[np.arange(len(intents)), :, intents] / best).sum(0).argmax())

    def _read(self, command: Command, intent: int) -> tuple[Reading, tuple[Slot, ...]]:
        bias = self._expect.bias(command, intent) if self._expect else None
        reading, excluded = command.read(self._reader, intent, self._request.now, bias)
        known, words = self._model.manifest.fixed_slots, command.clause.words
        if known and (fixed := read_fixed(known, words, reading.slots, intent, command.encoded.vector)):
            sure = reading.sure and not any(slot.doubt for slot in fixed)
            probability = reading.probability * min(slot.confidence for slot in fixed)
            reading = reading._replace(slots=(*fixed, *reading.slots), sure=sure, probability=probability)
        return reading, excluded

    def _result(
        self,
        command: Command,
        close: Sequence[Command],
        ranking: Sequence[tuple[int, float]],
        doubts: tuple[str, ...],
    ) -> Result:
        intent, names = ranking[0][0], self._model.manifest.intents
        reading, excluded = self._read(command, intent)
        reading = contest(reading, {other.text: self._read(other, intent)[0] for other in close})
        ranked = tuple([RankedIntent(names[i], probability) for i, probability in ranking])
        return conclude(self._model, command, ranked, reading, excluded, doubts)

    def _notes(self) -> tuple[str, ...]:
        schema, profile = self._model.schema, self._request.profile
        if not (unknown := profile and schema.unknown_fields(profile)):
            return ()
        known = ", ".join(field.name for field in schema.fields) or "none"
        return (
            f"unknown profile field {', '.join(map(excerpt, unknown))} passed over; known fields: {known}",
        )


def _alike(
    found: Sequence[Sequence[Command]], weights: Probabilities, doubts: tuple[str, ...]
) -> tuple[Sequence[Sequence[Command]], Probabilities, tuple[str, ...]]:
    """Hypotheses first vote on how many commands there are and which are negated. The winners go on."""
    shapes = [tuple(command.clause.negated for command in commands) for commands in found]
    votes = Counter[tuple[bool, ...]]()
    for shape, weight in zip(shapes, weights, strict=True):
        votes[shape] += weight
    (shape, most), *others = votes.most_common()
    if others and sum(vote for _, vote in others) >= _CLOSE * most:
        doubts += ("the hypotheses differ in what is negated, or in how many commands there are",)
    kept = [i for i, one in enumerate(shapes) if one == shape]
    return [found[i] for i in kept], weights[kept] * (weights.sum() / max(most, 1e-300)), doubts
