"""What the dialogue has just asked for, as a prior on the intent and the slots."""

from collections.abc import Sequence
from datetime import datetime

import numpy as np

from meant.data.examples import Expect
from meant.errors import MeantError, excerpt
from meant.model.graphs import Floats
from meant.model.store import Model
from meant.parse.commands.clauses import Clause
from meant.parse.commands.command import Command, forms_of
from meant.parse.commands.scores import Probabilities
from meant.parse.result import Slot
from meant.parse.slots.asked import Asked, is_reply
from meant.parse.slots.edited import only, read_command
from meant.parse.slots.reader import Reading, SlotReader
from meant.text.words import Word

# How much likelier the dialogue's own intent is than without it.
_ODDS = 3.0
# How far a slot that was asked for may be helped, in tag score: in any sentence, further in an answer, and
# past all doubt where its type or list vouches for the words.
_ASKED, _IN_ANSWER, _VOUCHED = 1.0, 5.0, 30.0
_CERTAIN = 0.98
# Nearly any words read as a name, so they must also look this much like an answer.
_NAME_FROM = 0.3

Help = tuple[int, range, float]
"""A tag, some words, and what is added to their score for it."""


class Expectation:
    """For one request, as it remembers what it has read."""

    def __init__(self, model: Model, reader: SlotReader, expect: Expect, now: datetime | None) -> None:
        self._model, self._reader, self.names, self._now = model, reader, expect.slots, now
        if unknown := [name for name in expect.slots if name not in reader.names]:
            known = ", ".join(reader.names) or "none"
            raise MeantError(f"expect: no slot {excerpt(unknown[0])}; the slots are {known}")
        manifest, self.is_named = model.manifest, expect.intent is not None
        if expect.intent is not None:
            self._intents = model.numbers_of("expect", [expect.intent]).tolist()
        else:
            every = list(range(len(manifest.intents))) if expect.slots else []
            self._intents = [i for i in every if {*self._tags(i)} & {*manifest.intent_tags[i]}] or every
        self._slots = {name: Asked(model, reader, name, now) for name in expect.slots}
        self._readings: dict[tuple[int, int], tuple[Reading, tuple[Slot, ...]]] = {}

    def bare(self, text: str, words: Sequence[Word], profile: Floats) -> Command | None:
        """The value alone, if that is all the text gives. No word of it is then taken for a cue."""
        if not (said := next(filter(None, (slot.bare(text, words) for slot in self._slots.values())), None)):
            return None
        encoded = self._model.graphs.encode(self._model.featuriser(forms_of(said)), profile)
        return Command(text, Clause.whole(said), encoded, edited=len(said) < len(words))

    def apply(self, command: Command, probabilities: Probabilities) -> tuple[Probabilities, float]:
        """An answer that only gives values has the expected intent. Any other text leans to it.

        With the probability that it is such an answer.
        """
        if not self._intents:
            return probabilities, 0.0
        intent, leaning = max(self._intents, key=probabilities.item), probabilities.copy()
        if self.is_named:
            leaning[intent] *= _ODDS
            leaning /= leaning.sum()
        reading, excluded = self.read(command, intent)
        manifest, names = self._model.manifest, {slot.name for slot in (*reading.slots, *excluded)}
        own = {manifest.label(tag, intent).name for tag in manifest.intent_tags[intent]}
        if not names or not names <= own.union(self.names):
            return leaning, 0.0
        # Where no intent is named, the words alone must choose among those that have the slot.
        odds = np.zeros_like(leaning)
        odds[self._intents] = probabilities[self._intents] + 1e-300
        answer = self._is_answer(command)
        return np.asarray((1 - answer) * leaning + answer * odds / odds.sum()), answer

    def asked(self, intent: int) -> tuple[str, ...]:
        """A speaker who changes the subject is not giving what was asked for."""
        return self.names if intent in self._intents else ()

    def read(self, command: Command, intent: int) -> tuple[Reading, tuple[Slot, ...]]:
        """As `read_command`, with help for the slots that were asked for."""
        if (key := (id(command), intent)) not in self._readings:
            bias = self._bias(command, intent) if self.asked(intent) else None
            reading, excluded = read_command(command, self._reader, intent, self._now, bias)
            text, words = command.text, command.clause.words
            if any(
                one.may_be_talk(slot, text, words) for one in self._slots.values() for slot in reading.slots
            ):
                likeness = self._model.answers.probability(command.encoded.vector, len(words))
                reading = reading._replace(probability=reading.probability * min(1, likeness / _NAME_FROM))
            self._readings[key] = reading, excluded
        return self._readings[key]

    def _bias(self, command: Command, intent: int) -> Floats:
        """For each word and tag. Help on every word would have a slot swallow its neighbours."""
        helped = self._typed_help(command, intent)
        if not any(gain == _VOUCHED for *_, gain in helped):
            tags = {*self._tags(intent)} - {tag for tag, *_ in helped}
            helped += self._least_help(command, tags, intent)
        bias = np.zeros_like(command.encoded.tag_scores)
        for tag, span, gain in helped:
            bias[span.start, 2 * tag + 1] = bias[span.start : span.stop, 2 * tag + 2] = gain
            # What follows a value that its type has found is for the check of leftover words to judge.
            bias[span.stop : span.stop + 1, 2 * tag + 2] -= _IN_ANSWER * (gain == _VOUCHED)
        return bias

    def _typed_help(self, command: Command, intent: int) -> list[Help]:
        """For the values that the slots' types and lists find."""
        text, words, is_answer = _text(command), command.clause.words, self._is_answer(command) > 0.5
        labels = {tag: self._model.manifest.label(tag, intent) for tag in self._tags(intent)}
        slots = {tag: self._slots[label.name] for tag, label in labels.items()}
        helped = [
            (tag, run, _VOUCHED) for tag, slot in slots.items() if (run := slot.whole(text, words, is_answer))
        ]
        for tag, slot in () if helped else slots.items():
            for run in slot.mentions(text, words):
                is_own = slot.kind in ("code", "phone", "email") or (
                    is_answer
                    and not slot.is_anothers(text, words, run)
                    and self._is_free(command, intent, tag, run)
                )
                helped.append((tag, run, _VOUCHED if is_own else _ASKED))
        # Only the tagger can say where a first name ends.
        return [one for one in helped if len(one[1]) == 1 or not self._model.usage.of(labels[one[0]]).is_part]

    def _is_free(self, command: Command, intent: int, tag: int, run: range) -> bool:
        """Whether the words are no part of a longer slot, as the `5` of `March 5` is."""
        return not any(
            other != tag and start < run.stop and run.start < stop and (start < run.start or run.stop < stop)
            for (other, start, stop), _ in self._model.decoder.decode(
                command.encoded.tag_scores, intent
            ).spans
        )

    def _least_help(self, command: Command, tags: set[int], intent: int) -> list[Help]:
        """That which has the tagger find one of the slots. A typed one takes no words from another slot."""
        scores, manifest = command.encoded.tag_scores, self._model.manifest
        everywhere = np.isin((np.arange(scores.shape[1]) - 1) // 2, list(tags))
        is_typed = all(
            self._slots[manifest.label(tag, intent).name].kind not in (None, "name") for tag in tags
        )
        for gain in range(round(_ASKED + _IN_ANSWER * self._is_answer(command)) + 1 if tags else 0):
            found = [span for span, _ in self._model.decoder.decode(scores + gain * everywhere, intent).spans]
            helped = [(tag, range(start, stop), gain + 2.0) for tag, start, stop in found if tag in tags]
            if helped or (found and is_typed):
                return helped
        return []

    def _tags(self, intent: int) -> list[int]:
        manifest = self._model.manifest
        return [tag for tag in range(len(manifest.tags)) if manifest.label(tag, intent).name in self.names]

    def _is_answer(self, command: Command) -> float:
        text, words = _text(command), command.clause.words
        if any(slot.is_all_of(text, words) for slot in self._slots.values()):
            return _CERTAIN
        if is_reply(self._model, command.forms):
            return 0.0
        return min(_CERTAIN, self._model.answers.probability(command.encoded.vector, len(words)))


def _text(command: Command) -> str:
    return only(command.text, command.clause.words) if command.edited else command.text
