"""From tag scores to slots with their values."""

import copy
import re
import unicodedata
from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import zip_longest
from typing import Any, NamedTuple

from meant.data.entries import Lists
from meant.data.tags import WordSpan
from meant.data.words import Forms, Word, word_forms
from meant.errors import MeantError, excerpt
from meant.runtime.graphs import Floats
from meant.runtime.model import Model
from meant.runtime.result import DIGITS, Slot
from meant.values.dates import ANY_TIME
from meant.values.lists import EntryList, Match
from meant.values.typed import read_typed

_SURE_FROM = 0.5
_MOST_HINTED = 100
# What spelling an entry adds to a word's tag score. The tagger has its own view of a word that it has seen.
_SEEN_WORD_BONUS, _NEW_WORD_BONUS = 2.0, 6.0
# What Kaldi and Vosk write for a word outside their vocabulary.
_UNHEARD = re.compile(r"[<\[] ?unk ?[>\]]", re.IGNORECASE)


class Reading(NamedTuple):
    slots: tuple[Slot, ...]
    sure: bool
    probability: float
    """Of the whole sequence of tags, so a slot that may have been missed lowers it too."""
    warnings: tuple[str, ...] = ()


class SlotReader:
    def __init__(self, model: Model) -> None:
        self._manifest, self._decoder = model.manifest, model.decoder
        self._lexicon, self._known = model.lexicon, model.words
        self.names = tuple(dict.fromkeys(label.name for label in model.manifest.slots))
        self._lists = self._indexed(model.lists)

    def warm(self) -> None:
        """Build the indexes that are otherwise built when first needed."""
        for entries in self._lists.values():
            entries.find(("warm",))

    def with_lists(self, lists: Lists) -> "SlotReader":
        """A reader with these lists in place of its own for their slots."""
        if not lists:
            return self
        other = copy.copy(self)
        other._lists = {**self._lists, **self._indexed(lists)}
        return other

    def listed_names(self) -> list[str]:
        """The lists take turns, and a name that has no word of its own is left out."""
        names, seen = [], set[str]()
        for turn in zip_longest(*(entries.first_names(_MOST_HINTED) for entries in self._lists.values())):
            for name in filter(None, turn):
                if not seen.issuperset(forms := word_forms(name)):
                    names.append(name)
                    seen.update(forms)
        return names

    def _indexed(self, lists: Lists) -> Mapping[str, EntryList]:
        if unknown := [name for name in lists if name not in self.names]:
            raise MeantError(
                f"lists: no slot {excerpt(unknown[0])}; the slots are {', '.join(self.names) or 'none'}"
            )
        language = self._manifest.language
        return {name: EntryList(entries, self._lexicon, language) for name, entries in lists.items()}

    def fits(self, name: str, text: str, now: datetime | None) -> bool | None:
        """Whether the whole text is a value of the slot. `None` where any text may be."""
        kind, entries = self._manifest.slot_types.get(name), self._lists.get(name)
        if kind and read_typed(kind, text, self._manifest.language, now or ANY_TIME) is not None:
            return True
        if entries and (match := entries.find(word_forms(text))) and not match.is_rough:
            return True
        return False if kind or (entries and name not in self._manifest.open_lists) else None

    def read(
        self,
        text: str,
        words: Sequence[Word],
        tag_scores: Floats,
        intent: int,
        now: datetime | None,
    ) -> Reading:
        forms, lists = tuple(word.form for word in words), self._lists
        found, whole = self._decoder.decode(tag_scores, intent)
        if (
            lists
            and (helped := self._with_entries(tag_scores, forms, [r for r, _ in found], intent)) is not None
        ):
            found, whole = self._decoder.decode(helped, intent)

        slots, sure, free_from = [], True, 0
        for i, (span, probability) in enumerate(found):
            name, role, group = self._manifest.label(span.slot, intent)
            kind, match = self._manifest.slot_types.get(name), None
            if name in lists:
                free = range(free_from, found[i + 1][0].start if i + 1 < len(found) else len(forms))
                span, match = _look_up(lists[name], forms, span, free)
                if match and match.is_rough and name in self._manifest.open_lists:
                    match = None  # Where any name may come, a rough likeness is more often another name.
            start, end, free_from = words[span.start].start, words[span.stop - 1].end, span.stop
            value: Any = None
            if kind and (not match or match.distance):
                value = read_typed(kind, text[start:end], self._manifest.language, now)
            if value is None and match:
                value, sure = copy.deepcopy(match.value), sure and match.sure
            elif not kind and (name not in lists or name in self._manifest.open_lists):
                value = unicodedata.normalize("NFC", text[start:end])
            if any(mark.start() < end and start < mark.end() for mark in _UNHEARD.finditer(text)):
                value = None
            sure = sure and value is not None and probability >= _SURE_FROM
            slots.append(
                Slot(name, text[start:end], start, end, value, round(probability, DIGITS), role, group, kind)
            )
        return Reading(tuple(slots), sure, whole)

    def _with_entries(
        self, tag_scores: Floats, forms: Forms, spans: Sequence[WordSpan], intent: int
    ) -> Floats | None:
        """The scores with a bonus wherever the words spell an entry of a slot that this intent has."""
        helped = None
        for tag in self._manifest.intent_tags[intent]:
            entries = self._lists.get(self._manifest.label(tag, intent).name)
            for start, stop in entries.spot(forms) if entries else ():
                # `awning` must not be cut out of `gazebo awning`: the command would then cover too much.
                if any(
                    r.start <= start and stop <= r.stop and r.stop - r.start > stop - start for r in spans
                ):
                    continue
                helped = tag_scores.copy() if helped is None else helped
                for i in range(start, stop):
                    bonus = _SEEN_WORD_BONUS if forms[i] in self._known else _NEW_WORD_BONUS
                    helped[i, 2 * tag + 1 + (i > start)] += bonus
        return helped


def _look_up(entries: EntryList, forms: Forms, span: WordSpan, free: range) -> tuple[WordSpan, Match | None]:
    """A misheard name may be split, and only half tagged. So it may take in a free word beside it."""
    best = entries.find(forms[span.start : span.stop])
    for wider in span._replace(start=span.start - 1), span._replace(stop=span.stop + 1):
        if (not best or best.distance) and wider.start in free and wider.stop - 1 in free:
            match = entries.find(forms[wider.start : wider.stop])
            if match and match.sure and (not best or match.distance < best.distance):
                span, best = wider, match
    return span, best
