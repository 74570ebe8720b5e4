"""Which words of an answer a slot's type or list vouches for, once that slot has been asked for."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cache

from meant.lang.phrasebook import REPLIES, Phrase, load_phrasebook
from meant.model.store import Model
from meant.parse.commands.command import forms_of
from meant.parse.result import Slot
from meant.parse.slots.carriers import cores
from meant.parse.slots.reader import SlotReader
from meant.text.tags import covered_words
from meant.text.words import Forms, Word, word_forms
from meant.values.typed import MOMENT_TYPES, SPELT_TYPES
from meant.values.value import Value

_MAX_CORES = 12
_MAX_UNIT_WORDS = 2


def is_reply(model: Model, forms: Forms) -> bool:
    """Whether the words are all such as `pardon` and `hang on`."""
    return all(phrase.kind for phrase in _phrases(model, forms))


def _phrases(model: Model, forms: Forms) -> Iterator[Phrase]:
    return load_phrasebook(model.manifest.language, REPLIES).scan(forms)


class Asked:
    """For one request, as it remembers what it has read."""

    def __init__(self, model: Model, reader: SlotReader, name: str, now: datetime | None) -> None:
        self._model, self._reader, self._now = model, reader, now
        self.name, self.kind = name, model.manifest.slot_types.get(name)
        self._value_of = cache(lambda name, text: reader.value_of(name, text, now))

    def bare(self, text: str, words: Sequence[Word]) -> Sequence[Word]:
        """The words of the value, if all the others only carry it."""
        hesitations, first = self._model.wording.hesitations, next(_phrases(self._model, forms_of(words)))
        if first.kind == "yes" and words[first.stop :]:
            words = words[first.stop :]
        runs = [
            run
            for run in cores(text, words, self._model.usage.carriers)
            if not any(words[i].form in hesitations for i in run)
        ]
        found = [(run, value) for run in runs[:_MAX_CORES] if (value := self.vouched(text, words, run))]
        # A name would take in the words around it, and the start of a code would pass for a piece.
        found.sort(key=lambda one: len(one[0]) if self.kind == "name" else one[1].value is None)
        if not (same := [run for run, value in found if value[:2] == found[0][1][:2]]):
            return words if self._is_mention(text, words) else ()
        return words[same[-1 if self.kind in SPELT_TYPES else 0].start : min(run.stop for run in same)]

    def whole(self, text: str, words: Sequence[Word], is_answer: bool) -> range:
        """All the words, if they are the value, but for a lead such as `at`, which is left to the tagger."""
        if not (value := self.vouched(text, words, range(len(words)), is_answer)):
            return range(0)
        runs = (run for run in cores(text, words, self._model.usage.carriers) if run.stop == len(words))
        return [run for run in runs if self._value(self.name, text, words, run) == value][-1]

    def is_all_of(self, text: str, words: Sequence[Word]) -> bool:
        return bool(self.vouched(text, words, range(len(words)))) or self._is_mention(text, words)

    def _is_mention(self, text: str, words: Sequence[Word]) -> bool:
        """Words may be of the slot's type and have no value, as `no one` and `every Friday` are."""
        return self.kind not in SPELT_TYPES and range(len(words)) in self.mentions(text, words)

    def may_be_talk(self, slot: Slot, text: str, words: Sequence[Word]) -> bool:
        """Whether nothing but the question makes this a name: no list, spelling, introduction or capitals."""
        if self.kind != "name" or slot.name != self.name or self._reader.entries(self.name):
            return False
        is_capitalised = " " in slot.text and slot.text.istitle()
        return slot.start == words[0].start and not is_capitalised and not any(self.mentions(text, words))

    def mentions(self, text: str, words: Sequence[Word]) -> Iterator[range]:
        """The values of the slot's type among other words."""
        found = self._reader.mentions(self.name, text, self._now)
        return filter(None, (covered_words(words, start, end) for start, end, _ in found))

    def vouched(self, text: str, words: Sequence[Word], run: range, is_answer: bool = False) -> Value | None:
        """The value of a run of words. The types that are spelt can make one of nearly any talk."""
        value = self._value(self.name, text, words, run)
        if (
            not value
            or len(word_forms(value.unit or "")) > _MAX_UNIT_WORDS
            or self.is_anothers(text, words, run)
        ):
            return None
        forms = forms_of(words[run.start : run.stop])
        is_small_talk = self.kind == "name" and set(forms).issubset(self._model.wording.filler_words)
        if is_small_talk or (self.kind in SPELT_TYPES and is_reply(self._model, forms)):
            return value if self.kind == "name" and any(self.mentions(text, words)) else None
        if self.kind == "name" and not is_answer:
            is_known = any(form in self._model.words for form in word_forms(value.value) if len(form) > 1)
            return None if is_known and not any(self.mentions(text, words)) else value
        return None if self.kind == "email" and value.doubt else value

    def is_anothers(self, text: str, words: Sequence[Word], run: range) -> bool:
        """`at six` is no party of six, if only times come after `at`. `Thursday` is no name, as `June` is."""
        manifest, usage = self._model.manifest, self._model.usage
        if self.kind == "name":
            days = (name for name, kind in manifest.slot_types.items() if kind in MOMENT_TYPES)
            values = (self._value(name, text, words, run) for name in days)
            return any(value and isinstance(value.value, str) for value in values)
        if not run.start:
            return False
        led = {label.name for label in manifest.slots if words[run.start - 1].form in usage.of(label).leads}
        return len(led) == 1 and self.name not in led and bool(self._value(min(led), text, words, run))

    def _value(self, name: str, text: str, words: Sequence[Word], run: range) -> Value | None:
        return self._value_of(name, text[words[run.start].start : words[run.stop - 1].end])
