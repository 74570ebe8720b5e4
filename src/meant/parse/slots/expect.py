"""What the dialogue has just asked for, as a prior on the intent and the slots."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cache

import numpy as np

from meant.data.examples import Expect
from meant.errors import MeantError, excerpt
from meant.lang.phrasebook import REPLIES, load_phrasebook
from meant.model.graphs import Floats
from meant.model.store import Model
from meant.parse.commands.clauses import Clause
from meant.parse.commands.command import Command, forms_of
from meant.parse.commands.scores import Probabilities
from meant.parse.result import Slot
from meant.parse.slots.answers import cores
from meant.parse.slots.edited import only, read_command
from meant.parse.slots.reader import Reading, SlotReader
from meant.reasons import Reason
from meant.text.tags import covered_words
from meant.text.words import Forms, Word, word_forms
from meant.values.typed import SPELT_TYPES
from meant.values.value import Value

# How much likelier the dialogue's own intent is than without it.
_ODDS = 3.0
# How far a slot that was asked for may be helped, in tag score: in any sentence, further in an answer, and
# past all doubt where its type or list vouches for the words.
_ASKED, _IN_ANSWER, _VOUCHED = 1.0, 5.0, 30.0
_CERTAIN = 0.98
_MAX_CORES = 12
_NO_VALUE = "the answer has no value for the slot that was asked for"


class Expectation:
    """For one request, as it remembers what it has read."""

    def __init__(self, model: Model, reader: SlotReader, expect: Expect, now: datetime | None) -> None:
        self._model, self._reader, self.names, self._now = model, reader, expect.slots, now
        if unknown := [name for name in expect.slots if name not in reader.names]:
            known = ", ".join(reader.names) or "none"
            raise MeantError(f"expect: no slot {excerpt(unknown[0])}; the slots are {known}")
        manifest, self._is_named = model.manifest, expect.intent is not None
        if expect.intent is not None:
            self._intents = model.numbers_of("expect", [expect.intent]).tolist()
        else:
            every = list(range(len(manifest.intents))) if expect.slots else []
            self._intents = [i for i in every if {*self._tags(i)} & {*manifest.intent_tags[i]}] or every
        self._value = cache(lambda name, text: reader.value_of(name, text, now))
        self._readings: dict[tuple[int, int], tuple[Reading, tuple[Slot, ...]]] = {}

    def bare(self, text: str, words: Sequence[Word], profile: Floats) -> Command | None:
        """The value alone, if that is all the text gives. No word of it is then taken for a cue."""
        runs = cores(text, words, self._model.usage.carriers)[:_MAX_CORES] if self.names else []
        for name in self.names:
            is_spelt = (kind := self._model.manifest.slot_types.get(name)) in SPELT_TYPES
            found = [(run, value) for run in runs if (value := self._vouched(name, text, words, run))]
            # A name would take in the words around it, and the start of a code would pass for a piece.
            found.sort(key=lambda one: len(one[0]) if kind == "name" else one[1].value is None)
            if same := [run for run, value in found if value.value == found[0][1].value]:
                said = words[(same[-1] if is_spelt else same[0]).start : same[-1].stop]
                encoded = self._model.graphs.encode(self._model.featuriser(forms_of(said)), profile)
                return Command(text, Clause.whole(said), encoded, edited=len(said) < len(words))
        return None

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
            if bias is not None and not reading.slots and not excluded and self._is_answer(command) > 0.5:
                reading = reading._replace(
                    reasons=(*reading.reasons, Reason("no_value", self.names[0], warning=_NO_VALUE))
                )
            self._readings[key] = reading, excluded
        return self._readings[key]

    def _bias(self, command: Command, intent: int) -> Floats:
        """For each word and tag. Help on every word would have a slot swallow its neighbours."""
        bias, tags = np.zeros_like(command.encoded.tag_scores), self._tags(intent)
        found = [one for tag in tags for one in self._whole(command, tag, intent)]
        found = found or [one for tag in tags for one in self._mentioned(command, tag, intent)]
        # Only the tagger can say where a first name ends.
        use, label = self._model.usage.of, self._model.manifest.label
        found = [
            (tag, span, gain)
            for tag, span, gain in found
            if not span[1:] or not use(label(tag, intent)).is_part
        ]
        if not any(gain == _VOUCHED for *_, gain in found):
            found += self._nearly_tagged(command, {*tags} - {tag for tag, *_ in found}, intent)
        for tag, span, gain in found:
            bias[span.start, 2 * tag + 1] = bias[span.start : span.stop, 2 * tag + 2] = gain
        return bias

    def _whole(self, command: Command, tag: int, intent: int) -> Iterator[tuple[int, range, float]]:
        """Whether the `at` of `at six` belongs to the slot is left to the tagger."""
        name, words = self._model.manifest.label(tag, intent).name, command.clause.words
        whole = self._vouched(name, command.text, words, run := range(len(words)))
        if (
            not whole
            and self._model.manifest.slot_types.get(name) == "name"
            and self._is_answer(command) > 0.5
        ):
            whole = self._value(name, _said(command.text, words, run))
        if whole:
            runs = (
                run
                for run in cores(command.text, words, self._model.usage.carriers)
                if run.stop == len(words)
            )
            same = [run for run in runs if whole == self._value(name, _said(command.text, words, run))]
            yield tag, same[-1], _VOUCHED

    def _mentioned(self, command: Command, tag: int, intent: int) -> Iterator[tuple[int, range, float]]:
        """The values of the slot's type among other words. One that is part of a longer slot is not its."""
        manifest, words = self._model.manifest, command.clause.words
        name, text = (
            manifest.label(tag, intent).name,
            only(command.text, words) if command.edited else command.text,
        )
        if not (mentions := self._reader.mentions(name, text, self._now)):
            return
        tagged = [span for span, _ in self._model.decoder.decode(command.encoded.tag_scores, intent).spans]
        is_marked, is_answer = (
            manifest.slot_types[name] in ("code", "phone", "email"),
            self._is_answer(command) > 0.5,
        )
        for span in filter(None, (covered_words(words, start, end) for start, end, _ in mentions)):
            others = [
                one for one in tagged if one.slot != tag and one.start < span.stop and span.start < one.stop
            ]
            is_free = all(span.start <= one.start and one.stop <= span.stop for one in others)
            is_own = is_marked or (is_answer and is_free and not self._is_anothers(name, text, words, span))
            yield tag, span, _VOUCHED if is_own else _ASKED

    def _nearly_tagged(self, command: Command, tags: set[int], intent: int) -> list[tuple[int, range, float]]:
        """The spans that the least help finds."""
        scores = command.encoded.tag_scores
        everywhere = np.isin((np.arange(scores.shape[1]) - 1) // 2, list(tags))
        for gain in range(round(_ASKED + _IN_ANSWER * self._is_answer(command)) + 1 if tags else 0):
            found = self._model.decoder.decode(scores + gain * everywhere, intent).spans
            if spans := [
                (tag, range(start, stop), gain + 2.0) for (tag, start, stop), _ in found if tag in tags
            ]:
                return spans
        return []

    def _vouched(self, name: str, text: str, words: Sequence[Word], run: range) -> Value | None:
        """The value of a run of words, if there is no doubt that they are this slot."""
        value = self._value(name, _said(text, words, run))
        if not value or self._is_anothers(name, text, words, run):
            return None
        kind = self._model.manifest.slot_types.get(name)
        if (kind == "email" and value.doubt) or (kind == "name" and self._is_talk(name, text, value)):
            return None  # Their types can make something of nearly any words.
        return value

    def _is_talk(self, name: str, text: str, value: Value) -> bool:
        """Whether what reads as a name has words that are known as others, and is not spelt or introduced."""
        forms = word_forms(value.value)
        is_known = any(form in self._model.words for form in forms if len(form) > 1) or _is_reply(
            self._model, forms
        )
        return is_known and not self._reader.mentions(name, text, self._now)

    def _is_anothers(self, name: str, text: str, words: Sequence[Word], run: range) -> bool:
        """`at six` is no party of six, if only times come after `at`."""
        lead, usage = words[run.start - 1].form if run.start else None, self._model.usage
        led = {label.name for label in self._model.manifest.slots if lead and lead in usage.of(label).leads}
        return len(led) == 1 and name not in led and bool(self._value(min(led), _said(text, words, run)))

    def _tags(self, intent: int) -> list[int]:
        manifest = self._model.manifest
        return [tag for tag in range(len(manifest.tags)) if manifest.label(tag, intent).name in self.names]

    def _is_answer(self, command: Command) -> float:
        words = command.clause.words
        if any(self._vouched(name, command.text, words, range(len(words))) for name in self.names):
            return _CERTAIN
        if _is_reply(self._model, command.forms):
            return 0.0
        return min(_CERTAIN, self._model.answers.probability(command.encoded.vector, len(words)))


def _is_reply(model: Model, forms: Forms) -> bool:
    """Whether the words are all such as `pardon` and `hang on`."""
    return all(phrase.kind for phrase in load_phrasebook(model.manifest.language, REPLIES).scan(forms))


def _said(text: str, words: Sequence[Word], run: range) -> str:
    return text[words[run.start].start : words[run.stop - 1].end]
