"""Making typed slots follow their values, where the tagger cut one short, overran it or missed it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from meant.data.examples import SlotLabel
from meant.data.fields import SlotType
from meant.data.tags import covered_words
from meant.data.words import Word
from meant.errors import excerpt
from meant.runtime.graphs import Floats
from meant.values.lists import Match
from meant.values.mentions import Mention, MentionFinder, is_link, is_period, overlapping, spelt_run
from meant.values.tokens import Token, tokenise
from meant.values.typed import MOMENT_TYPES, SPELT_TYPES, read_text
from meant.values.value import Context, Value

# A value that the tagger passed over fills a slot unless the tagger's log odds against it are past this.
_MAX_ODDS_AGAINST = 4.0
# A tagger that is this sure of a span has learnt that the words which the grammar lacks belong to it.
_KEEP_FROM = 0.9
# Where several types could take the same words, the one that asks most of them has them.
_PRECEDENCE = ("phone", "code", "datetime", "date", "time", "duration", "ordinal", "number")


class TypedSlot(NamedTuple):
    label: SlotLabel
    kind: SlotType
    context: Context


@dataclass(eq=False)
class Draft:
    """A slot on its way to a result."""

    tag: int
    start: int
    end: int
    probability: float
    value: Value | None = None
    match: Match | None = None
    doubt: str | None = None


class SpanRepair:
    """For one command. It changes `drafts`, which stay in the order of the text."""

    def __init__(
        self,
        text: str,
        words: Sequence[Word],
        tag_scores: Floats,
        typed: Mapping[int, TypedSlot],
        drafts: list[Draft],
    ) -> None:
        """`typed` holds the intent's typed slots by tag, and any other that the tagger used."""
        self._text, self._words, self._scores, self._typed, self.drafts = (
            text,
            words,
            tag_scores,
            typed,
            drafts,
        )
        self._language = next(iter(typed.values())).context.language
        self._finder = MentionFinder()
        self._let_go: list[range] = []
        """The text that the tagger took for a slot of another type."""
        self.warnings: list[str] = []

    def run(self) -> None:
        self._merge()
        for draft in [
            d for d in self.drafts if d.tag in self._typed and not (d.match and d.match.kind != "sound")
        ]:
            self._follow(draft)
        self._doubt_cut_numbers()
        self._take_missed()

    def _tokens(self, kind: SlotType, start: int, end: int) -> list[Token]:
        return tokenise(self._text, self._language, start, end, spelt=kind in SPELT_TYPES)

    def _unfilled(self, *kinds: str) -> list[int]:
        filled = {draft.tag for draft in self.drafts}
        return [tag for tag, slot in self._typed.items() if slot.kind in kinds and tag not in filled]

    def _merge(self) -> None:
        """Two pieces of one slot, as `forty` and `five`, are one if they read as one value."""
        for first, second in reversed(list(pairwise(self.drafts))):
            if first.tag == second.tag and (slot := self._typed.get(first.tag)) and not first.match:
                may_link = slot.kind in (*MOMENT_TYPES, "duration", *SPELT_TYPES)
                gap = self._tokens(slot.kind, first.end, second.start)
                if gap and not (may_link and all(token.meanings for token in gap)):
                    continue
                whole = read_text(slot.kind, self._text[first.start : second.end], slot.context)
                if whole and not isinstance(whole.value, dict) and not second.match:
                    first.end, first.probability = second.end, min(first.probability, second.probability)
                    self.drafts.remove(second)

    def _follow(self, draft: Draft) -> None:
        _, kind, context = self._typed[draft.tag]
        left = max((other.end for other in self.drafts if other.end <= draft.start), default=0)
        right = min(
            (other.start for other in self.drafts if other.start >= draft.end), default=len(self._text)
        )
        tokens = self._tokens(kind, max(left, self._words[0].start - 1), right)
        if not (span := overlapping(tokens, draft.start, draft.end)):
            return
        if kind == "date" and any(slot.kind in ("time", "datetime") for slot in self._typed.values()):
            span = self._without_period(draft, tokens, span)
        draft.value = self._finder.read(kind, tokens, span, context)
        whole = tokens[span.start].start, tokens[span.stop - 1].end
        if whole[0] < draft.start or whole[1] > draft.end:  # It cuts a number, or a phrase.
            part = read_text(kind, self._text[draft.start : draft.end], context)
            if part and not draft.value and not any(tokens[i].is_numeral for i in (span[0], span[-1])):
                draft.value = part
            elif not part or not draft.value or part.value != draft.value.value:
                draft.start, draft.end = min(whole[0], draft.start), max(whole[1], draft.end)
        for mention in self._finder.around(kind, tokens, span, context):
            if self._widen(draft, mention, tokens):
                return
        if kind in SPELT_TYPES and (run := spelt_run(kind, tokens, span)) != span and draft.value:
            more = self._text[tokens[run.start].start : tokens[run.stop - 1].end]
            draft.doubt = f"is only part of {excerpt(more)}"
        if not draft.value:
            self._trim(draft, tokens, span)

    def _without_period(self, draft: Draft, tokens: Sequence[Token], span: range) -> range:
        """The `afternoon` of `Friday afternoon` is left to the intent's slot for a time."""
        if (
            len(span) > 1
            and is_period(tokens[span[-1]])
            and tokens[span[-2]].meanings[:1] not in (("this",), ("last",))
        ):
            self._let_go.append(range(draft.start, draft.end))
            span = range(
                span.start, max((i + 1 for i in span[:-1] if not is_link(tokens[i])), default=span.stop)
            )
            draft.end = tokens[span[-1]].end
        return span

    def _widen(self, draft: Draft, mention: Mention, tokens: Sequence[Token]) -> bool:
        """A span that already gives the value stays as the examples taught it."""
        old, new, kind = draft.value, mention.value, self._typed[draft.tag].kind
        if (
            old
            and kind in SPELT_TYPES
            and self._typed[draft.tag].context.settings.pattern
            and old.value != new.value
        ):
            draft.doubt = "may be part of a longer code"
        if old and (old.value, old.doubt) == (new.value, new.doubt):
            draft.value = old._replace(unit=old.unit or new.unit)
            return True
        if old and kind in MOMENT_TYPES:
            is_range = isinstance(new.value, dict) and new.value["from"] == old.value
            is_range |= (
                isinstance(new.value, dict)
                and not isinstance(old.value, dict)
                and "T" not in new.value["from"]
            )
            if is_range or (kind == "datetime" and self._adds_other_slot(draft, mention)):
                return False
            added = [
                t
                for t in tokens
                if mention.start <= t.start < mention.end and not draft.start <= t.start < draft.end
            ]
            if self._unfilled("number") and [t.meanings[-1].isdecimal() for t in added] == [True]:
                draft.doubt = f"{excerpt(added[0].text)} may be a number of its own"
        draft.start, draft.end, draft.value = (
            min(mention.start, draft.start),
            max(mention.end, draft.end),
            new,
        )
        return True

    def _adds_other_slot(self, draft: Draft, mention: Mention) -> bool:
        """Whether the wider span joins a day and a time, in an intent that has a slot for each."""
        if not self._unfilled(*MOMENT_TYPES):
            return False
        context, wider = self._typed[draft.tag].context, self._text[mention.start : mention.end]
        is_day = "T" not in str(mention.value.value)
        return not is_day and read_text("time", wider, context) is None

    def _trim(self, draft: Draft, tokens: Sequence[Token], span: range) -> None:
        """What is left out must be another slot's, or words that the tagger was unsure of."""
        _, kind, context = self._typed[draft.tag]
        inside = self._finder.find(kind, tokens, context, span)
        if not inside and len(span) > 1 and not is_link(tokens[span.start]):
            first = range(span.start, span.start + 1)
            if kind in MOMENT_TYPES and (value := self._finder.read(kind, tokens, first, context)):
                inside = [Mention(tokens[span.start].start, tokens[span.start].end, value)]
        kept = max(inside, key=lambda mention: mention.end - mention.start, default=None)
        others = self._missed(draft.start, draft.end, kept, lead=tokens[0].start)
        taken = [m for m in (kept, *(mention for mention, _ in others)) if m]
        dropped = [
            token
            for token in tokens[span.start : span.stop]
            if not any(m.start < token.end and token.start < m.end for m in taken)
            and (not is_link(token) or "qualifier" in token.meanings)
        ]
        is_unsure = draft.probability < _KEEP_FROM and not any(
            t.meanings and t.meanings != ("word",) for t in dropped
        )
        if (
            not taken
            or (dropped and not (kept and is_unsure))
            or not all(self._unfilled(k) for _, k in others)
        ):
            return
        self._let_go.append(range(draft.start, draft.end))
        if not kept:
            self.drafts.remove(draft)
            return
        if dropped:
            draft.doubt = f"{excerpt(dropped[0].text)} beside it was not understood"
        draft.start, draft.end, draft.value = kept

    def _doubt_cut_numbers(self) -> None:
        for pair in pairwise(self.drafts):
            first, second = pair
            if (first.tag in self._typed or second.tag in self._typed) and not self._text[
                first.end : second.start
            ].strip(" -"):
                for token in self._tokens("number", first.start, second.end):
                    if token.is_numeral and token.start < first.end and second.start < token.end:
                        first.doubt = second.doubt = f"is part of the number {excerpt(token.text)}"

    def _missed(
        self, start: int, end: int, beside: Mention | None = None, lead: int | None = None
    ) -> list[tuple[Mention, SlotType]]:
        """The values in this part of the text that are of one of the intent's types."""
        found: list[tuple[Mention, SlotType]] = []
        tokens: dict[bool, list[Token]] = {}
        slots = {(slot.kind, slot.context.settings.pattern): slot for slot in self._typed.values()}
        for _, kind, context in sorted(slots.values(), key=lambda slot: _PRECEDENCE.index(slot.kind)):
            if (spelt := kind in SPELT_TYPES) not in tokens:
                tokens[spelt] = self._tokens(kind, start if lead is None else lead, end)
            taken = [m for m in (beside, *(mention for mention, _ in found)) if m]
            edges = [start, *(edge for m in sorted(taken, key=lambda m: m.start) for edge in m[:2]), end]
            for left, right in zip(edges[::2], edges[1::2], strict=True):
                if among := overlapping(tokens[spelt], left, right):
                    found += [
                        (mention, kind) for mention in self._finder.find(kind, tokens[spelt], context, among)
                    ]
        return found

    def _take_missed(self) -> None:
        edges = [0, *(edge for draft in self.drafts for edge in (draft.start, draft.end)), len(self._text)]
        gaps = [
            (start, end)
            for start, end in zip(edges[::2], edges[1::2], strict=True)
            if self._text[start:end].strip()
        ]
        for mention, kind in [found for gap in gaps for found in self._missed(*gap)]:
            odds = {tag: self._log_odds(tag, mention) for tag in self._unfilled(kind)}
            tag = max(odds, key=odds.__getitem__, default=None)
            said = self._text[mention.start : mention.end]
            is_let_go = any(mention.start in span for span in self._let_go)
            if tag is None or (odds[tag] < -_MAX_ODDS_AGAINST and not is_let_go):
                self.warnings.append(f"{excerpt(said)} reads as a {kind}, and no slot took it")
                continue
            value = read_text(kind, said, self._typed[tag].context) or mention.value
            probability = 1 / (1 + math.exp(min(-min(odds[tag], 0), 50)))
            doubt = "was found by its type alone"
            self.drafts.append(Draft(tag, mention.start, mention.end, probability, value, doubt=doubt))
        self.drafts.sort(key=lambda draft: draft.start)

    def _log_odds(self, tag: int, mention: Mention) -> float:
        """The tagger's for this slot against none, for the mention's average word."""
        words = covered_words(self._words, mention.start, mention.end)
        scores = self._scores[words.start : words.stop]
        return (
            float((scores[:, 2 * tag + 1 : 2 * tag + 3].max(1) - scores[:, 0]).mean()) if words else -math.inf
        )
