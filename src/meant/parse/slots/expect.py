"""What the dialogue has just asked for, as a prior on the intent and the slots."""

from datetime import datetime

import numpy as np

from meant.data.examples import Expect
from meant.errors import MeantError, excerpt
from meant.model.graphs import Floats
from meant.model.store import Model
from meant.parse.commands.command import Command
from meant.parse.commands.scores import Probabilities
from meant.parse.slots.edited import read_command
from meant.parse.slots.reader import SlotReader

# How much likelier the dialogue's own intent is than without it.
_ODDS = 3.0
# How far a slot that was asked for may be helped, in tag score: in any sentence, and further in an answer.
_ASKED, _IN_ANSWER = 1.0, 5.0
_CERTAIN = 0.98


class Expectation:
    def __init__(self, model: Model, reader: SlotReader, expect: Expect, now: datetime | None) -> None:
        self._model, self._reader, self._names, self._now = model, reader, expect.slots, now
        if unknown := [name for name in expect.slots if name not in reader.names]:
            known = ", ".join(reader.names) or "none"
            raise MeantError(f"expect: no slot {excerpt(unknown[0])}; the slots are {known}")
        manifest, self._is_named = model.manifest, expect.intent is not None
        if expect.intent is not None:
            self._intents = model.numbers_of("expect", [expect.intent]).tolist()
        else:
            having = range(len(manifest.intents))
            self._intents = [i for i in having if set(self._asked(i)) & set(manifest.intent_tags[i])]

    def apply(self, command: Command, probabilities: Probabilities) -> tuple[Probabilities, float]:
        """An answer that only gives values has the expected intent. Any other text leans to it.

        With the probability that it is such an answer.
        """
        if not self._intents:
            return probabilities, 0.0
        intent, leaning = max(self._intents, key=probabilities.item), probabilities.copy()
        if self._is_named:
            leaning[intent] *= _ODDS
            leaning /= leaning.sum()
        reading, excluded = read_command(command, self._reader, intent, self._now, self.bias(command, intent))
        manifest, names = self._model.manifest, {slot.name for slot in (*reading.slots, *excluded)}
        own = {manifest.label(tag, intent).name for tag in manifest.intent_tags[intent]}
        if not names or not names <= own.union(self._names):
            return leaning, 0.0
        # Where no intent is named, the words alone must choose among those that have the slot.
        odds = np.zeros_like(leaning)
        odds[self._intents] = probabilities[self._intents] + 1e-300
        answer = self._is_answer(command)
        return np.asarray((1 - answer) * leaning + answer * odds / odds.sum()), answer

    def bias(self, command: Command, intent: int) -> Floats | None:
        """For each word and tag: the least help that finds a slot which was asked for, given only where it
        is found. Help on every word would have it swallow its neighbours.
        """
        if intent not in self._intents or not (asked := self._asked(intent)):
            return None  # A speaker who changes the subject is not giving what was asked for.
        scores, label = command.encoded.tag_scores, self._model.manifest.label
        everywhere, bias = np.zeros(scores.shape[1], dtype=np.float32), np.zeros_like(scores)
        whole = [tag for tag in asked if self._fits(command, label(tag, intent).name)]
        for tag in whole:
            bias[0, 2 * tag + 1] = bias[1:, 2 * tag + 2] = 4 * _IN_ANSWER
        for tag in asked:
            everywhere[2 * tag + 1 : 2 * tag + 3] = 1
        for gain in range(0 if whole else round(_ASKED + _IN_ANSWER * self._is_answer(command)) + 1):
            found = self._model.decoder.decode(scores + gain * everywhere, intent).spans
            if spans := [span for span, _ in found if span.slot in asked]:
                for tag, start, stop in spans:
                    bias[start, 2 * tag + 1] = bias[start + 1 : stop, 2 * tag + 2] = gain + 2
                break
        return bias

    def _asked(self, intent: int) -> list[int]:
        manifest = self._model.manifest
        return [tag for tag in range(len(manifest.tags)) if manifest.label(tag, intent).name in self._names]

    def _fits(self, command: Command, name: str) -> bool:
        words = command.clause.words
        return bool(self._reader.fits(name, command.text[words[0].start : words[-1].end], self._now))

    def _is_answer(self, command: Command) -> float:
        if any(self._fits(command, name) for name in self._names):
            return _CERTAIN
        return min(_CERTAIN, self._model.answers.probability(command.encoded.vector, len(command.forms)))
