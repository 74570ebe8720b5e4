"""Making typed slots follow their values, where the tagger cut one short, overran it or missed it."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from meant.errors import excerpt
from meant.parse.slots.drafts import Draft, Drafts, TypedSlot
from meant.parse.slots.units import MEASURE, units_near
from meant.reasons import Doubt, Reason
from meant.text.fields import SlotType
from meant.text.words import word_forms
from meant.values.mentions import Mention, MentionFinder, is_link, is_period, overlapping, spelt_run
from meant.values.spelling import without_lead
from meant.values.tokens import Token, tokenise
from meant.values.typed import MOMENT_TYPES, SPELT_TYPES, read_text

# A value that the tagger passed over fills a slot, unless the tagger's log odds against it are past this.
_MAX_ODDS_AGAINST = 4.0
# A tagger that is this sure of a span has learnt that the words which the grammar lacks belong to it.
_KEEP_FROM = 0.9
# Where several types could take the same words, the one that asks most of them has them.
_PRECEDENCE = ("email", "phone", "code", "datetime", "date", "time", "duration", "ordinal", "number", "name")
# What makes a time of the number before it.
_CLOCK = {"am", "pm", "oclock"}
_WRITTEN_DATE = re.compile(r"\b\d{1,4}([/.-])\d{1,2}\1\d{1,4}\b")


class SpanRepair:
    def __init__(self, drafts: Drafts, typed: Mapping[int, TypedSlot]) -> None:
        """`typed` holds the intent's typed slots by tag, and any other that the tagger used."""
        self._drafts, self._text, self._typed = drafts, drafts.text, typed
        self._language = next(iter(typed.values())).context.language
        self._finder = MentionFinder()
        self._let_go: list[range] = []
        """The text that the tagger took for a slot of another type."""

    def follow_values(self) -> None:
        self._merge()
        self._join_written()
        for draft in list(self._drafts.slots):
            if draft.tag in self._typed and (not draft.match or draft.match.kind == "sound"):
                self._follow(draft)

    def take_missed(self) -> list[Reason]:
        """Give slots to the values that have none, and name those that are left."""
        edges = [0, *(edge for d in self._drafts.slots for edge in (d.start, d.end)), len(self._text)]
        reasons = []
        for mention, kind in [
            m for gap in zip(edges[::2], edges[1::2], strict=True) for m in self._find(*gap)
        ]:
            start, end, _ = mention
            if any(left <= start and end <= right for left, right in self._drafts.read):
                continue
            odds = {tag: self._drafts.log_odds(tag, start, end) for tag in self._unfilled(kind)}
            tag = max(odds, key=odds.__getitem__, default=None)
            is_let_go = any(start < span.stop and span.start < end for span in self._let_go)
            if tag is not None and (
                odds[tag] >= -_MAX_ODDS_AGAINST
                or is_let_go
                or self._is_plain(tag)
                or self._has_unit(tag, mention)
            ):
                draft = self._drafts.unlikely(tag, start, end)
                draft.value = (
                    read_text(kind, self._text[start:end], self._typed[tag].context) or mention.value
                )
                draft.has_own_edges, draft.is_plain = True, self._is_plain(tag)
                if is_let_go and len(odds) > 1:
                    draft.doubt = Doubt("unsure_slot", "the model is unsure which slot this is")
                self._drafts.add(draft)
            elif kind != "name":  # "I'm" and "it's" come before much else than names.
                warning = f"{excerpt(self._text[start:end])} reads as a {kind}, and no slot took it"
                reasons.append(Reason("unused_words", None, start, end, warning))
        return reasons

    def _has_unit(self, tag: int, mention: Mention) -> bool:
        """Whether a number counts what the slot's examples do, as `four of us` may."""
        if (slot := self._typed[tag]).kind != "number":
            return False
        said, after = (
            word_forms(self._text[mention.start : mention.end]),
            word_forms(self._text[mention.end :]),
        )
        units = units_near((), said, after, slot.context)
        return any(unit.startswith(MEASURE) and unit in units for unit in slot.use.units or ())

    def _is_plain(self, tag: int) -> bool:
        """Whether a value of this slot could be nothing else, as a code of its pattern in its only slot."""
        forms = {other: (slot.kind, slot.context.settings.pattern) for other, slot in self._typed.items()}
        kind, pattern = forms[tag]
        return bool(pattern or kind == "email") and [*forms.values()].count(forms[tag]) == 1

    def _tokens(self, kind: SlotType, start: int, end: int) -> list[Token]:
        return tokenise(self._text, self._language, start, end, spelt=kind in SPELT_TYPES)

    def _unfilled(self, *kinds: str) -> list[int]:
        return self._drafts.unfilled(tag for tag, slot in self._typed.items() if slot.kind in kinds)

    def _merge(self) -> None:
        """Two pieces of one slot, as in `forty five` or `four to six`, are one if they read as one value."""
        for first, second in reversed(list(pairwise(self._drafts.slots))):
            if first.tag != second.tag or first.tag not in self._typed or first.match or second.match:
                continue
            _, kind, context, _ = self._typed[first.tag]
            gap = self._tokens(kind, first.end, second.start)
            lead = self._tokens(kind, self._drafts.room(first)[0], first.start)[-1:]
            start = next((token.start for token in lead if "between" in token.meanings), first.start)
            whole = all(t.meanings for t in gap) and read_text(kind, self._text[start : second.end], context)
            if whole and (not whole.unit or gap) and (kind not in ("code", "name") or not gap):
                first.start, first.end = start, second.end
                first.probability = min(first.probability, second.probability)
                self._drafts.add(first)

    def _join_written(self) -> None:
        """`8/26/18` is a date, whichever slots the tagger gave its numbers to."""
        for found in _WRITTEN_DATE.finditer(self._text):
            start, end = found.span()
            inside = [draft for draft in self._drafts.slots if start < draft.end and draft.start < end]
            dates = [slot for slot in self._typed.values() if slot.kind in ("date", "datetime")]
            if any(read_text(slot.kind, found[0], slot.context) for slot in dates):
                for draft in inside:
                    if draft.tag in self._typed and self._typed[draft.tag] not in dates:
                        self._let_go_of(draft)

    def _let_go_of(self, draft: Draft) -> None:
        self._let_go.append(range(draft.start, draft.end))
        self._drafts.slots.remove(draft)

    def _follow(self, draft: Draft) -> None:
        _, kind, context, _ = self._typed[draft.tag]
        tokens = self._tokens(kind, *self._drafts.room(draft))
        if not (span := overlapping(tokens, draft.start, draft.end)):
            return
        after = {meaning for token in tokens[span.stop : span.stop + 1] for meaning in token.meanings[:1]}
        if kind == "number" and after & _CLOCK and self._unfilled("time", "datetime"):
            self._let_go_of(draft)
            return
        if kind == "date" and not self._has_clock():
            span = self._without_period(draft, tokens, span)
        elif kind in SPELT_TYPES and (said := without_lead(tokens[span.start : span.stop])):
            self._drafts.read += [(draft.start, said[0].start), (said[-1].end, draft.end)]
            draft.start, draft.end = max(draft.start, said[0].start), min(draft.end, said[-1].end)
            span = overlapping(tokens, draft.start, draft.end)
        draft.value, draft.has_own_edges = self._finder.read(kind, tokens, span, context), kind != "name"
        first, last = tokens[span[0]], tokens[span[-1]]
        if first.start < draft.start or last.end > draft.end:  # It cuts a number, or a phrase.
            part = read_text(kind, self._text[draft.start : draft.end], context)
            if part and not draft.value and not first.is_numeral and not last.is_numeral:
                draft.value = part
            elif not part or part != draft.value:
                draft.start, draft.end = min(first.start, draft.start), max(last.end, draft.end)
        if any(
            self._widen(draft, wider, tokens) for wider in self._finder.around(kind, tokens, span, context)
        ):
            return
        if not draft.value:
            self._trim(draft, tokens, span)
        elif kind in SPELT_TYPES and (run := spelt_run(kind, tokens, span)) != span:
            whole = self._text[tokens[run[0]].start : tokens[run[-1]].end]
            draft.doubt = Doubt("unused_words", f"is only part of {excerpt(whole)}")

    def _has_clock(self) -> bool:
        return any(
            self._typed[d.tag].kind in ("time", "datetime")
            for d in self._drafts.slots
            if d.tag in self._typed
        )

    def _without_period(self, draft: Draft, tokens: Sequence[Token], span: range) -> range:
        """The `afternoon` of `Friday afternoon` is no part of a date. It is a time, or is left over."""
        rest = [i for i in span[:-1] if not is_link(tokens[i])]
        if not rest or not is_period(tokens[span[-1]]) or {"this", "last"} & {*tokens[rest[-1]].meanings}:
            return span
        self._let_go.append(range(draft.start, draft.end))
        draft.end = tokens[rest[-1]].end
        return range(span.start, rest[-1] + 1)

    def _widen(self, draft: Draft, wider: Mention, tokens: Sequence[Token]) -> bool:
        """A span that already gives the value stays as the examples taught it."""
        old, new, kind = draft.value, wider.value, self._typed[draft.tag].kind
        if old and (old.value, old.doubt) == (new.value, new.doubt):
            draft.value = old if old.unit or old.measure else new
            self._drafts.read += [wider[:2]] * (kind != "date")
            return True
        if old and kind in MOMENT_TYPES:
            said = [token for token in tokens if wider.start <= token.start < wider.end]
            added = [token for token in said if not draft.start <= token.start < draft.end]
            if kind == "datetime" and self._joins_day_and_time(draft, wider):
                return False
            if self._unfilled("number") and [token.meanings[-1].isdecimal() for token in added] == [True]:
                draft.doubt = Doubt("ambiguous", f"{excerpt(added[0].text)} may be a number of its own")
        following = [token for token in tokens if token.start >= wider.end][:1]
        if (
            old
            and new.measure == "person"
            and wider.end > draft.end
            and following
            and not following[0].meanings
        ):
            draft.doubt = Doubt("ambiguous", "may end sooner")  # `for five people and I need a chair`
        draft.start, draft.end, draft.value = min(wider.start, draft.start), max(wider.end, draft.end), new
        return True

    def _joins_day_and_time(self, draft: Draft, wider: Mention) -> bool:
        """Whether the wider span holds both, in an intent that has a slot for each."""
        if not self._unfilled(*MOMENT_TYPES) or "T" not in str(wider.value.value):
            return False
        return read_text("time", self._text[wider.start : wider.end], self._typed[draft.tag].context) is None

    def _trim(self, draft: Draft, tokens: Sequence[Token], span: range) -> None:
        """What is left out must be another slot's, or words that the tagger was unsure of."""
        _, kind, context, _ = self._typed[draft.tag]
        own = sorted(self._finder.find(kind, tokens, context, span), key=lambda m: m.start - m.end)
        partings = [
            (kept, *self._parted(draft, tokens[span.start : span.stop], kept)) for kept in (*own, None)
        ]
        kept, others, dropped = min(
            partings, key=lambda one: (not all(map(self._unfilled, one[1])), len(one[2]))
        )
        may_drop = (
            kept and draft.probability < _KEEP_FROM and all(t.meanings in ((), ("word",)) for t in dropped)
        )
        if not (kept or others) or (dropped and not may_drop) or not all(map(self._unfilled, others)):
            return
        if not kept:
            self._let_go_of(draft)
            return
        self._let_go.append(range(draft.start, draft.end))
        draft.start, draft.end, draft.value = kept
        if dropped:
            draft.doubt = Doubt("unused_words", f"{excerpt(dropped[0].text)} beside it was not understood")

    def _parted(
        self, draft: Draft, said: Sequence[Token], kept: Mention | None
    ) -> tuple[list[SlotType], list[Token]]:
        """The types of the other values in a slot's words, and the words that are in no value."""
        others = [
            (mention, kind)
            for mention, kind in self._find(*self._drafts.room(draft), beside=kept)
            if mention.start < draft.end and draft.start < mention.end
        ]
        taken = [mention for mention in (kept, *(mention for mention, _ in others)) if mention]
        dropped = [
            token
            for token in said
            if not any(mention.start < token.end and token.start < mention.end for mention in taken)
            and (not is_link(token) or "qualifier" in token.meanings)
        ]
        return [kind for _, kind in others], dropped

    def doubt_cut_numbers(self) -> None:
        """Two slots may be one value that was cut, as `twenty five` and `six fifteen` may."""
        for first, second in pairwise(self._drafts.slots):
            slots = [self._typed[draft.tag] for draft in (first, second) if draft.tag in self._typed]
            tokens = self._tokens("number", first.start, second.end) if slots else []
            whole = self._text[first.start : second.end]
            is_cut = any(t.is_numeral and t.start < first.end and second.start < t.end for t in tokens) or (
                all(token.is_numeral for token in tokens)
                and any(read_text(slot.kind, whole, slot.context) for slot in slots)
            )
            if is_cut:
                first.doubt = second.doubt = Doubt("ambiguous", f"may be part of {excerpt(whole)}")

    def _find(self, start: int, end: int, beside: Mention | None = None) -> list[tuple[Mention, SlotType]]:
        """The values in this part of the text that are of one of the intent's types."""
        found: list[tuple[Mention, SlotType]] = []
        tokens: dict[bool, list[Token]] = {}
        slots = {(slot.kind, slot.context.settings.pattern): slot for slot in self._typed.values()}
        for _, kind, context, _ in sorted(slots.values(), key=lambda slot: _PRECEDENCE.index(slot.kind)):
            if (spelt := kind in SPELT_TYPES) not in tokens:
                tokens[spelt] = self._tokens(kind, start, end)
            taken = sorted(m[:2] for m in (beside, *(mention for mention, _ in found)) if m)
            edges = [start, *(edge for span in taken for edge in span), end]
            for left, right in zip(edges[::2], edges[1::2], strict=True):
                free = [
                    i for i, token in enumerate(tokens[spelt]) if left <= token.start and token.end <= right
                ]
                among = range(free[0], free[-1] + 1) if free else range(0)
                found += [
                    (mention, kind) for mention in self._finder.find(kind, tokens[spelt], context, among)
                ]
        return found
