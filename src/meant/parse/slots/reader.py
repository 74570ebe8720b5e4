"""From tag scores to slots with their values."""

import copy
import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import combinations_with_replacement, zip_longest
from typing import NamedTuple

from meant.errors import MeantError, excerpt
from meant.lang.vocabulary import load_language
from meant.model.graphs import Floats
from meant.model.store import Model
from meant.parse.result import DIGITS, Slot
from meant.parse.slots.certainty import weigh_values
from meant.parse.slots.drafts import Draft, Drafts, TypedSlot
from meant.parse.slots.entries import UNLISTED, with_entry
from meant.parse.slots.listed import look_up, look_up_exactly, rescue
from meant.parse.slots.moments import settle_moments
from meant.parse.slots.ranges import settle_ranges
from meant.parse.slots.repeats import settle_repeats
from meant.parse.slots.spans import SpanRepair
from meant.parse.slots.units import doubt_unit, with_noun
from meant.reasons import Doubt, Reason
from meant.text.fields import SlotType
from meant.text.tags import WordSpan
from meant.text.words import Word, split_words, word_forms
from meant.values.codes import read_piece
from meant.values.dates import ANY_TIME
from meant.values.entries import Lists
from meant.values.lists import EntryList
from meant.values.mentions import Mention, MentionFinder, TooManyValues
from meant.values.settings import SlotSettings
from meant.values.tokens import tokenise
from meant.values.typed import NO_SETTINGS, SPELT_TYPES, read_text, why_unread
from meant.values.value import Context, Value

_MAX_HINTED = 100
_MAX_MISHEARD = 6
# What spelling an entry adds to a word's tag score. The tagger has its own view of a word that it has seen.
_SEEN_WORD_BONUS, _NEW_WORD_BONUS = 2.0, 6.0
# What Kaldi and Vosk write for a word outside their vocabulary.
_UNHEARD = re.compile(r"[<\[] ?unk ?[>\]]", re.IGNORECASE)
_TOO_MANY = Reason("unused_words", warning="there are too many numbers and dates to check the slots against")


class Reading(NamedTuple):
    slots: tuple[Slot, ...]
    probability: float
    """That all the values are right, and that no slot was missed."""
    reasons: tuple[Reason, ...] = ()
    """Those that are no one slot's doubt."""
    read: Sequence[tuple[int, int]] = ()
    """Where a value's words reach past its slot, as a unit may."""


class SlotReader:
    def __init__(self, model: Model) -> None:
        self._manifest, self._decoder = model.manifest, model.decoder
        self._lexicon, self._known = model.lexicon, model.words
        self._usage, self._language = model.usage, load_language(model.manifest.language)
        self._talk = model.wording.filler_words
        self.names = tuple(dict.fromkeys(label.name for label in model.manifest.slots))
        self._lists = self._indexed(model.lists)

    def warm(self) -> None:
        """Build the indexes that are otherwise built when first needed."""
        for name, entries in self._lists.items():
            for subset in {entries, *map(entries.under, self._manifest.intents)}:
                subset.find(("warm",))
                if name in self.pooled_names:
                    subset.nearest(None, ["warm"], self._context(name, None))
        for name, kind in self._manifest.slot_types.items():
            read_text(kind, "+44 20 7946 0000", self._context(name, ANY_TIME))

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
        for turn in zip_longest(*(entries.first_names(_MAX_HINTED) for entries in self._lists.values())):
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
        return {
            name: EntryList(entries, self._lexicon, language, self._settings(name).match or "sound")
            for name, entries in lists.items()
        }

    def _settings(self, name: str) -> SlotSettings:
        return self._manifest.slot_settings.get(name, NO_SETTINGS)

    def _context(self, name: str, now: datetime | None) -> Context:
        return Context(self._language, self._settings(name), now)

    def entries(self, name: str) -> EntryList | None:
        return self._lists.get(name)

    def _entries(self, tag: int, intent: int) -> EntryList | None:
        entries = self._lists.get(self._manifest.label(tag, intent).name)
        return entries and entries.under(self._manifest.intents[intent])

    @property
    def pooled_names(self) -> list[str]:
        """The listed codes and names, whose entries are left to `pooled`."""
        return [name for name in self._lists if self._manifest.slot_types.get(name) in SPELT_TYPES]

    def pooled(self, slot: Slot, heard: Sequence[tuple[str, float]], intent: int) -> Slot:
        name, manifest = slot.name, self._manifest
        entries, context = self._lists[name].under(manifest.intents[intent]), self._context(name, None)
        return with_entry(
            slot, manifest.slot_types[name], heard, entries, name in manifest.open_lists, context
        )

    def value_of(self, name: str, text: str, now: datetime | None) -> Value | None:
        """What the whole text is to the slot's type or list. Part of a code has only an alternative."""
        kind, entries = self._manifest.slot_types.get(name), self._lists.get(name)
        context = self._context(name, now or ANY_TIME)
        if kind and (value := read_text(kind, text, context)):
            return value
        if (
            entries
            and kind not in SPELT_TYPES
            and (match := entries.find(word_forms(text)))
            and not match.is_rough
        ):
            return Value(match.value)
        pieces = read_piece(kind, text, context) if kind in ("code", "phone") else []
        return Value(None, tuple(pieces[:1])) if pieces else None

    def mentions(self, name: str, text: str, now: datetime | None) -> list[Mention]:
        """The values in the text that are of the slot's type."""
        if kind := self._manifest.slot_types.get(name):
            tokens = tokenise(text, self._language, spelt=kind in SPELT_TYPES)
            with suppress(TooManyValues):
                return MentionFinder().find(kind, tokens, self._context(name, now or ANY_TIME))
        return []

    def read(
        self,
        text: str,
        words: Sequence[Word],
        tag_scores: Floats,
        intent: int,
        now: datetime | None,
    ) -> Reading:
        found, whole = self._decoder.decode(tag_scores, intent)
        if (helped := self._with_entries(tag_scores, words, [span for span, _ in found], intent)) is not None:
            tag_scores = helped
            found, whole = self._decoder.decode(tag_scores, intent)
        tagged = [Draft(span.slot, words[span.start].start, words[span.stop - 1].end, p) for span, p in found]
        drafts = Drafts(text, words, tag_scores, tagged)
        reasons = []
        if self._lists or self._manifest.slot_types:
            reasons = self._find_values(drafts, intent, now)
            whole = weigh_values(self._decoder, drafts, [span for span, _ in found], whole, intent)
        slots = [self._slot(text, draft, intent, now) for draft in drafts.slots]
        return Reading(
            settle_repeats(text, slots, self._usage, self._language), whole, tuple(reasons), drafts.read
        )

    def _with_entries(
        self, tag_scores: Floats, words: Sequence[Word], spans: Sequence[WordSpan], intent: int
    ) -> Floats | None:
        """The scores with a bonus wherever the words spell an entry of a slot that this intent has."""
        helped, forms = None, tuple([word.form for word in words])
        for tag in self._manifest.intent_tags[intent] if self._lists else ():
            entries = self._entries(tag, intent)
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

    def _find_values(self, drafts: Drafts, intent: int, now: datetime | None) -> list[Reason]:
        """Give the slots their entries and values, and mend their spans."""
        manifest, reasons = self._manifest, []
        tags = (*manifest.intent_tags[intent], *(draft.tag for draft in drafts.slots))
        labels = {tag: manifest.label(tag, intent) for tag in tags}
        lists = {tag: entries for tag in labels if (entries := self._entries(tag, intent))}
        pooled = {tag: lists.pop(tag) for tag in list(lists) if labels[tag].name in self.pooled_names}
        closed = {
            tag: entries for tag, entries in lists.items() if labels[tag].name not in manifest.open_lists
        }
        # Without the caller's time, spans are still found as if there were one.
        typed = {
            tag: TypedSlot(label, kind, self._context(label.name, now or ANY_TIME), self._usage.of(label))
            for tag, label in labels.items()
            if (kind := manifest.slot_types.get(label.name))
        }
        look_up(drafts, lists, lists.keys() - closed.keys())
        look_up_exactly(drafts, pooled)
        repair = SpanRepair(drafts, typed) if typed else None
        try:
            if repair:
                repair.follow_values()
                settle_ranges(drafts, typed)
            unread = [
                d for d in drafts.slots if not d.value and not d.match and (d.tag in typed or d.tag in closed)
            ]
            rescue(drafts, closed, unread)
            if repair:
                reasons = repair.take_missed()
                repair.doubt_cut_numbers()
                settle_ranges(drafts, typed)
        except TooManyValues:
            reasons = [_TOO_MANY]
        settle_moments(drafts, typed)
        for draft in drafts.slots:
            if draft.value and not draft.doubt:
                draft.doubt = self._doubt_kind(drafts, draft, draft.value, typed[draft.tag])
        return reasons

    def _doubt_kind(self, drafts: Drafts, draft: Draft, value: Value, slot: TypedSlot) -> Doubt | None:
        """Whether it is a kind of value that the slot does not hold."""
        if isinstance(value.value, dict) and not slot.takes_ranges:
            return Doubt("range", "is a range, and the slot takes one value")
        if slot.kind == "number" and not value.unit and not value.measure:
            value = (
                with_noun(drafts, draft, slot, lambda form: form in self._known or form in self._talk)
                or value
            )
        return doubt_unit(value, slot) if slot.kind == "number" else None

    def _slot(self, text: str, draft: Draft, intent: int, now: datetime | None) -> Slot:
        name, role, group = self._manifest.label(draft.tag, intent)
        kind, said, match = self._manifest.slot_types.get(name), text[draft.start : draft.end], None
        if any(mark.start() < draft.end and draft.start < mark.end() for mark in _UNHEARD.finditer(text)):
            found = Value(None, doubt=Doubt("no_value", "the recogniser did not know the word"))
        elif draft.value:
            found = draft.value
        elif match := draft.match:
            own = (said,) if match.doubt and match.distance and name in self._manifest.open_lists else ()
            found = Value(*copy.deepcopy((match.value, match.alternatives + own)), doubt=match.doubt)
        elif kind:
            found = self._misheard(kind, said, self._context(name, now))
        elif name in self._lists and name not in self._manifest.open_lists:
            found = Value(None, doubt=UNLISTED)
        else:
            found = Value(unicodedata.normalize("NFC", said))
        confidence = round(draft.probability, DIGITS)
        return Slot(
            *(name, said, draft.start, draft.end, found.value, confidence, role, group, kind),
            match=match.kind if match else None,
            alternatives=found.alternatives,
            unit=found.unit,
            doubt=draft.doubt or found.doubt,
        )

    def _misheard(self, kind: SlotType, text: str, context: Context) -> Value:
        """A recogniser may write `to pm` or `for tea`. What it reads as with a number there is a guess."""
        words = split_words(text)
        for first, last in combinations_with_replacement(
            range(len(words)) if len(words) <= _MAX_MISHEARD and kind not in SPELT_TYPES else (), 2
        ):
            number = self._lexicon.number(word.form for word in words[first : last + 1])
            mended = f"{text[: words[first].start]}{number}{text[words[last].end :]}"
            if number and (found := read_text(kind, mended, context)):
                return found._replace(
                    doubt=Doubt("misheard", f"was read as {excerpt(mended)}, which sounds the same")
                )
        return Value(None, doubt=why_unread(kind, text, context))
