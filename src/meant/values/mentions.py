"""Finding where in a sentence a number, a date or a code was said."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from meant.lang.vocabulary import Language
from meant.reasons import Doubt
from meant.text.fields import SlotType
from meant.text.lexemes import split_lexemes
from meant.values.dates import is_impossible_date
from meant.values.emails import email_around, find_emails
from meant.values.names import find_names, name_around
from meant.values.parties import find_parties
from meant.values.phones import PHONE_DIGITS
from meant.values.ranges import is_bound as is_bound
from meant.values.spelling import MAX_LETTERS, characters, is_correction, is_explained, is_spelt
from meant.values.tokens import Token
from meant.values.typed import MOMENT_TYPES, SPELT_TYPES, read_tokens
from meant.values.value import Context, Value

MAX_TRIES = 300
"""Of spans in one command. A sentence needs a few dozen."""

_MAX_TOKENS = 12
_MAX_MARKED = 20
_MIN_CODE = 4
_LINKS = {"", "about", "the", "of", "of the", "at", "in", "and", "from", "between", "to", "until", "-", "/"}
_LINKS |= {"until the", "until at", "from the", "number", "piece", "qualifier", "or", "but", "either", "mere"}
# Before a number, these say what kind it is: `at 5`, `the 5`, `in 2027`, `from 5 to 7`.
_LEADS = {"the", "of the", "at", "in", "from", "between"}
_CALENDAR = (
    "mon|tues|wednes|thurs|fri|satur|sun)day|january|february|march|april|may|june|july|august|september|october"
    "|november|december|today|tomorrow|yesterday|weekend|@"
)
_PERIOD = "dawn|morning|midday|afternoon|evening|night"
_UNIT = "second|minute|hour|day|night|week|fortnight|month|year|decade"
# A span is only tried as a type if one of its symbols starts like this.
_CUES = {
    "number": r"[\d.x]|half|quarter|third|nobody",
    "ordinal": r"\d+th",
    "duration": _UNIT,
    "date": rf"({_CALENDAR}|{_UNIT}|\d",
    "time": rf"\d|noon|midnight|minute|hour|{_PERIOD}",
    "datetime": rf"({_CALENDAR}|{_UNIT}|\d|noon|midnight|{_PERIOD}",
}
_IS_CUE = {kind: re.compile(rf"(?:^| )(?:{cue})").search for kind, cue in _CUES.items()}
_IS_PERIOD = re.compile(_PERIOD).fullmatch
_IS_BARE_UNIT = re.compile(f"{_UNIT}|half|quarter|third|x\\d+").fullmatch


class Mention(NamedTuple):
    start: int
    end: int
    value: Value


class TooManyValues(Exception):
    """The text has more numbers and dates than any command."""


def is_link(token: Token) -> bool:
    """Whether a value cannot start or end with this."""
    return bool(token.meanings) and token.meanings[0] in _LINKS and not token.is_numeral


def _may_start(token: Token) -> bool:
    return not is_link(token) or is_bound(token) or "between" in token.meanings


def _may_end(tokens: Sequence[Token], at: int) -> bool:
    """In `four at least two hours`, the bound is the next value's."""
    if is_bound(tokens[at]):
        return not any(token.is_numeral or "at" in token.meanings for token in tokens[at + 1 : at + 2])
    return not is_link(tokens[at]) or "#" in tokens[at].meanings


def ends_range(token: Token) -> bool:
    return any(meaning.startswith("until") for meaning in token.meanings)


def is_period(token: Token) -> bool:
    return bool(token.meanings) and all(map(_IS_PERIOD, token.meanings))


def overlapping(tokens: Sequence[Token], start: int, end: int) -> range:
    inside = [i for i, token in enumerate(tokens) if token.start < end and start < token.end]
    return range(inside[0], inside[-1] + 1) if inside else range(0)


class MentionFinder:
    """For one command, as it counts its tries."""

    def __init__(self) -> None:
        self._tries = 0

    def read(self, kind: SlotType, tokens: Sequence[Token], span: range, context: Context) -> Value | None:
        """The value of some of the tokens, given the word before them."""
        self._tries += 1
        if self._tries > MAX_TRIES:
            raise TooManyValues
        said = tokens[span.start : span.stop]
        if kind in MOMENT_TYPES and span and span.start:
            before, usable = tokens[span.start - 1], _LEADS if said[0].is_numeral else {"in"}
            if leads := tuple(meaning for meaning in before.meanings if meaning in usable):
                led = read_tokens(kind, [before._replace(meanings=leads), *said], context)
                # Outside the span, `from` marks a slot and is no bound.
                if led and not (isinstance(led.value, dict) and led.value["to"] is None):
                    return led
        return read_tokens(kind, said, context)

    def _mention(
        self, kind: SlotType, tokens: Sequence[Token], span: range, context: Context
    ) -> Mention | None:
        """Words that rule out any one value are a mention too, or part of them would pass for one."""
        said, value = tokens[span.start : span.stop], self.read(kind, tokens, span, context)
        if not value and kind not in SPELT_TYPES:
            rest = said["every" in said[0].meanings : len(said) - ("inexact" in said[-1].meanings)]
            is_nobody = [token.meanings for token in said] == [("nobody",)]
            if is_nobody or (len(rest) < len(said) and read_tokens(kind, rest, context)):
                value = Value(None, doubt=Doubt("no_value", f"is no one {kind}"))
            elif kind in ("date", "datetime") and is_impossible_date(said):
                value = Value(None, doubt=Doubt("no_value", "is no day of the calendar"))
        return value and Mention(said[0].start, said[-1].end, value)

    def around(
        self, kind: SlotType, tokens: Sequence[Token], span: range, context: Context
    ) -> Iterator[Mention]:
        """The values that hold all of `span` and more, longest first."""
        if kind in SPELT_TYPES:
            spans = self._spelt_around(kind, tokens, span, context)
        else:
            first, last = span.start, span.stop
            while first and tokens[first - 1].meanings and span.stop - first < _MAX_TOKENS:
                first -= 1
            while last < len(tokens) and tokens[last].meanings and last - span.start < _MAX_TOKENS:
                last += 1
            starts = [i for i in range(first, span.start) if _may_start(tokens[i])]
            starts = [i for i in starts if not _is_in_idiom(tokens[: i + 1], i, context.language)]
            stops = [i + 1 for i in range(span.stop, last) if _may_end(tokens, i)]
            stops = [i for i in stops if not _is_in_idiom(tokens[i - 1 :], 0, context.language)]
            spans = [range(start, stop) for start in (*starts, span.start) for stop in (span.stop, *stops)]
            parties = _parties(kind, tokens, context)
            spans += [party for party in parties if party.start <= span.start and span.stop <= party.stop]
        for wider in sorted(spans, key=len, reverse=True):
            if wider != span and (mention := self._mention(kind, tokens, wider, context)):
                yield mention

    def _spelt_around(
        self, kind: SlotType, tokens: Sequence[Token], span: range, context: Context
    ) -> list[range]:
        """A code takes in all that is spelt beside it. A pattern may ask for everyday words too."""
        if kind == "email":
            return email_around(tokens, span)
        run = spelt_run(kind, tokens, span)
        if not context.settings.pattern:
            return [run]

        def edges(edge: int, way: int) -> Iterator[int]:
            yield edge
            for at in (edge + way, edge + 2 * way):
                if not 0 <= at < len(tokens) or not _may_be_letters(tokens[at], context):
                    return
                yield at

        return [range(start, end + 1) for end in edges(run[-1], 1) for start in edges(run[0], -1)]

    def find(
        self, kind: SlotType, tokens: Sequence[Token], context: Context, among: range | None = None
    ) -> list[Mention]:
        """The values that stand out as such with no tagger's help, each the longest from its first word."""
        among, found = range(len(tokens)) if among is None else among, []
        at, marked = among.start, _marked(kind, tokens[: among.stop], context)
        while at < among.stop:
            spans = [span for span in marked if span.start == at]
            if kind not in ("name", "email"):
                others = self._starting(kind, tokens, range(at, among.stop), context)
                spans += [span for span in others if _stands_out(kind, tokens, span, context)]
            for span in spans:
                if kind == "date" and self._takes_an_hour(tokens[: among.stop], span, context):
                    continue
                if mention := self._mention(kind, tokens, span, context):
                    if kind not in ("code", "phone") or _is_long_enough(kind, mention.value, context):
                        found.append(mention)
                    at = span.stop - 1
                    break
            else:
                if kind in ("code", "phone") and spans:  # No part of a run is a value by itself.
                    at = spans[0].stop - 1
            at += 1
        return found

    def _takes_an_hour(self, tokens: Sequence[Token], span: range, context: Context) -> bool:
        """Whether a day is whole without its last number, which begins a time: `Friday nine | thirty`."""
        last, clock = span[-1], range(span[-1], span.stop + 1)
        if len(span) < 2 or span.stop == len(tokens) or not tokens[last].is_numeral:
            return False
        day = self.read("date", tokens, range(span.start, last), context)
        return bool(day and isinstance(day.value, str) and self.read("time", tokens, clock, context))

    def _starting(
        self, kind: SlotType, tokens: Sequence[Token], free: range, context: Context
    ) -> list[range]:
        at = free.start
        if kind in SPELT_TYPES:
            if not _continues(kind, tokens, at):
                return []
            if _continues(kind, tokens, at - 1):
                return []
            return self._spelt_around(kind, tokens[: free.stop], range(at, at + 1), context)
        if not tokens[at].meanings or not _may_start(tokens[at]):
            return []
        spans, has_cue = [], False
        for i in free[:_MAX_TOKENS]:
            if not tokens[i].meanings:
                break
            has_cue = has_cue or any(map(_IS_CUE[kind], tokens[i].meanings))
            if has_cue and _may_end(tokens, i):
                spans.append(range(at, i + 1))
        return spans[::-1]


def _parties(kind: SlotType, tokens: Sequence[Token], context: Context) -> list[range]:
    return (
        [overlapping(tokens, *edges) for edges in find_parties(tokens, context)] if kind == "number" else []
    )


def _marked(kind: SlotType, tokens: Sequence[Token], context: Context) -> list[range]:
    """The spans that a type finds by words of its own."""
    if kind in ("name", "email"):
        spans = list(islice(find_names(tokens) if kind == "name" else find_emails(tokens), _MAX_MARKED + 1))
        if len(spans) > _MAX_MARKED:
            raise TooManyValues
        return spans
    return _parties(kind, tokens, context)


def _is_letter(token: Token) -> bool:
    return any(len(said) == 1 and said.isalpha() for said in (token.text, *characters(token)))


def _may_be_letters(token: Token, context: Context) -> bool:
    is_scrap = not token.meanings and len(token.text) <= MAX_LETTERS
    return _is_letter(token) or (is_scrap and token.text.lower() not in context.language.misheard)


def _continues(kind: SlotType, tokens: Sequence[Token], at: int) -> bool:
    if not 0 <= at < len(tokens):
        return False
    meanings = tokens[at].meanings
    if "0" in meanings:  # `oh` is a digit beside another.
        return any(
            token.is_numeral or token.meanings[:1] == ("double",) for token in tokens[max(0, at - 1) : at + 3]
        )
    if kind == "phone":
        return tokens[at].is_numeral or meanings[:1] in (("double",), ("triple",), ("+",), ("#",))
    return is_spelt(tokens, at) or any(is_explained(tokens, at - back) for back in range(3))


def spelt_run(kind: SlotType, tokens: Sequence[Token], span: range) -> range:
    """`span` with the letters and digits that are spelt on either side of it."""
    if kind in ("name", "email"):
        return name_around(tokens, span) if kind == "name" else [span, *email_around(tokens, span)][-1]

    def is_mark(at: int) -> bool:
        """Whether this is part of the code where more of it follows, as the `a` of `six a n` is."""
        if not 0 <= at < len(tokens):
            return False
        is_letter = kind == "code" and _is_letter(tokens[at])
        return is_letter or is_correction(tokens, at) or tokens[at].meanings[:1] in (("-",), ("",), (" ",))

    is_part = partial(_continues, kind, tokens)
    start, stop = span.start, span.stop
    while is_part(start - 1) or (is_mark(start - 1) and is_part(start - 2)):
        start -= 1
    while is_part(stop) or (is_mark(stop) and is_part(stop + 1)):
        stop += 1
    return range(start, stop)


def _is_long_enough(kind: SlotType, value: Value, context: Context) -> bool:
    if kind == "phone":
        return len(value.value) >= PHONE_DIGITS[0]
    return bool(context.settings.pattern) or (len(value.value) >= _MIN_CODE and not value.value.isalpha())


def _is_idiom(tokens: Sequence[Token], language: Language) -> bool:
    return tuple(lexeme.form for t in tokens for lexeme in split_lexemes(t.text)) in language.idioms


def _is_in_idiom(tokens: Sequence[Token], at: int, language: Language) -> bool:
    """Whether this word and one beside it are a set phrase, such as `good morning`."""
    pairs = (tokens[start : start + 2] for start in (at - 1, at) if 0 <= start < len(tokens) - 1)
    return any(_is_idiom(pair, language) for pair in pairs)


def _is_undated(token: Token) -> bool:
    """No word of `after three` or `six or seven` speaks of a day."""
    is_count = token.is_numeral and all(map(str.isdecimal, token.meanings))
    return is_count or is_bound(token) or "or" in token.meanings


def _stands_out(kind: SlotType, tokens: Sequence[Token], span: range, context: Context) -> bool:
    """`may`, `the one` and `good morning` are no values, and a bare number is no date or time."""
    if kind in SPELT_TYPES:
        return True
    first, language = tokens[span.start], context.language
    if len(span) > 1:
        if kind == "date" and all(map(_is_undated, tokens[span.start : span.stop])):
            return False
        return not _is_in_idiom(tokens[: span.start + 2], span.start, language)
    if _is_in_idiom(tokens, span.start, language) or (
        _IS_BARE_UNIT(first.meanings[0]) and not first.is_numeral
    ):
        return False
    leads = {meaning for token in tokens[span.start - 1 : span.start] for meaning in token.meanings}
    after = tokens[span.stop : span.stop + 1]
    if _is_idiom([first], language):
        # `in May` and `the first` are dates, and `the first appointment` is none.
        is_counting = first.is_numeral and any(not token.meanings for token in after)
        return kind in MOMENT_TYPES and not _LEADS.isdisjoint(leads) and not is_counting
    if kind in MOMENT_TYPES and first.meanings[-1].isdecimal():
        is_time = kind != "date" and ("at" in leads or not after)
        return is_time or (
            kind != "time" and not leads.isdisjoint({"the", "in"}) and all(t.meanings for t in after)
        )
    return True
