"""Bounds, ranges and choices, of any type's values: `after three`, `four to six`, `six or seven`."""

from collections.abc import Callable, Sequence
from datetime import date, timedelta
from itertools import pairwise
from typing import Any

from meant.reasons import Doubt
from meant.text.fields import SlotType
from meant.values.phrases import WEEKDAYS
from meant.values.settings import MOMENT_TYPES, RANGE_TYPES
from meant.values.tokens import AT, Token
from meant.values.value import Context, Value

Read = Callable[[SlotType, Sequence[Token]], Value | None]
"""Reads a value that has no bound and no choice."""

# The end of a range that each symbol gives, as it stands before its value or after it.
_AMOUNT_BOUNDS = {"at_least": "from", "from": "from", "at_most": "to"}, {"or_more": "from", "or_less": "to"}
_MOMENT_BOUNDS = (
    {"after": "from", "since": "from", "from": "from", "before": "to", "by": "to"},
    {"or_later": "from", "or_earlier": "to"},
)
_EXCLUSIVE = {"after": 1, "before": -1}
_BOUNDS = {symbol for table in (*_AMOUNT_BOUNDS, *_MOMENT_BOUNDS) for symbol in table} - {"from"}
_IDLE = {"", "about", "and", "but"}
_CHOICE_DOUBT = Doubt("ambiguous", "is a choice of several values")
_HOURS_DOUBT = Doubt("ambiguous", "may be one time of day, or the hours between two")
_UNTIL = Token(("until",), "", 0, 0)


def is_bound(token: Token) -> bool:
    """Whether this may open or close a range by itself. `from` and `to` more often mark a slot."""
    return not _BOUNDS.isdisjoint(token.meanings)


def read_range(kind: SlotType, tokens: Sequence[Token], context: Context, read: Read) -> Value | None:
    """One value, a choice of several, or a range. An open end is `None`."""
    # French `après 15 heures` is a bound, though the words are also those of `after 15 hours`.
    is_clock = is_bound(tokens[0]) and any(token.meanings[:1] == ("oclock",) for token in tokens)
    if is_clock and kind in MOMENT_TYPES and (found := _bound(kind, tokens, read)):
        return found
    if found := read(kind, tokens):
        return _or_hours(kind, tokens, found, read) if context.settings.range else found
    if kind not in RANGE_TYPES:
        return _choice(kind, tokens, read)
    return (
        _choice(kind, tokens, read)
        or _between(kind, tokens, read)
        or _bound(kind, tokens, read)
        or _two_bounds(kind, tokens, read)
    )


def _or_hours(kind: SlotType, tokens: Sequence[Token], found: Value, read: Read) -> Value:
    """Where a range is welcome, `ten to twelve` is no longer just 11:50."""
    said = [_UNTIL if {"to", "until"} <= {*token.meanings} else token for token in tokens]
    if _UNTIL not in said or isinstance(found.value, dict) or not (hours := read(kind, said)):
        return found
    return found._replace(alternatives=(hours.value, *found.alternatives), doubt=_HOURS_DOUBT)


def _trimmed(tokens: Sequence[Token], idle: set[str] = _IDLE) -> Sequence[Token]:
    kept = [i for i, token in enumerate(tokens) if idle.isdisjoint(token.meanings) or token.is_numeral]
    return tokens[kept[0] : kept[-1] + 1] if kept else ()


def _are_alike(first: Token, second: Token) -> bool:
    are_weekdays = all(token.meanings[:1] and token.meanings[0] in WEEKDAYS for token in (first, second))
    return are_weekdays or (first.is_numeral and second.is_numeral)


def _whole_ordinals(tokens: Sequence[Token]) -> list[Token]:
    """With `5th` as one token, as `fifth` is."""
    whole: list[Token] = []
    for token in tokens:
        if whole and whole[-1].text.isdecimal() and token.meanings[:1] == ("th",):
            whole[-1] = whole[-1]._replace(meanings=(f"{whole[-1].meanings[-1]}th",))
        else:
            whole.append(token)
    return whole


def _pair(kind: SlotType, first: Sequence[Token], second: Sequence[Token], read: Read) -> list[Value]:
    """What is said once is both values', as in `two or three hours` and `Friday at six or seven`."""
    first, own = _whole_ordinals(first), _whole_ordinals(_trimmed(second, {*_IDLE, "the", "at"}))
    if not first or not own:
        return []
    head, tail = first[:-1], own[1:]
    if not _are_alike(first[-1], own[0]) or any(token.is_numeral for token in (*head[-1:], *tail[:1])):
        head = tail = []
    one = read(kind, [*first, *tail]) or read(kind, first)
    other = one and (read(kind, [*head, *own] if head else second) or read(kind, second))
    return [one, other] if one and other else []


def _choice(kind: SlotType, tokens: Sequence[Token], read: Read) -> Value | None:
    edges = [-1, *(i for i, token in enumerate(tokens) if "or" in token.meanings), len(tokens)]
    first, *others = (tokens[start + 1 : stop] for start, stop in pairwise(edges))
    pairs = [_pair(kind, _trimmed(first, {*_IDLE, "either"}), other, read) for other in others]
    if not pairs or not all(pairs):
        return None
    value, alternatives = pairs[-1][0], [other.value for _, other in pairs]
    return value._replace(alternatives=(*alternatives, *value.alternatives), doubt=_CHOICE_DOUBT)


def _between(kind: SlotType, tokens: Sequence[Token], read: Read) -> Value | None:
    """Of amounts. The ends of a range of dates depend on each other, so those are the calendar's to read."""
    links = {"until", "-", "and"} if "between" in tokens[0].meanings else {"until", "-"}
    for at in range(1, len(tokens) - 1) if kind not in MOMENT_TYPES else ():
        first = _trimmed(tokens[:at], {"", "about", "from", "between", "of"})
        if links.isdisjoint(tokens[at].meanings) or not (ends := _pair(kind, first, tokens[at + 1 :], read)):
            continue
        start, end = (one.value for one in ends)
        scales = [
            int(s[1:]) for token in tokens[at:] for m in token.meanings for s in m.split() if s[0] == "x"
        ]
        if kind == "number" and scales and start * scales[0] < end:  # `five to ten thousand`
            start *= scales[0]
        if start < end:
            return (ends[1] if ends[1].unit else ends[0])._replace(value={"from": start, "to": end})
    return None


def _bound(kind: SlotType, tokens: Sequence[Token], read: Read) -> Value | None:
    before, after = _MOMENT_BOUNDS if kind in MOMENT_TYPES else _AMOUNT_BOUNDS
    tokens = _trimmed(tokens)
    for at, token in enumerate(tokens):
        head, tail = tokens[:at], tokens[at + 1 :]
        for symbol in token.meanings:
            if symbol in after and not tail:
                rest = _trimmed(head, {"from", "since", "by"})
            elif symbol in before and not head:
                rest = tail
            elif symbol in before and kind == "datetime" and read("time", tail):
                rest = [*_trimmed(head, {"at"}), AT, *tail]  # `Friday after three`
            else:
                continue
            if found := read(kind, rest):
                end = (before | after)[symbol]
                value, *others = (_opened(v, end, symbol) for v in (found.value, *found.alternatives))
                return found._replace(value=value, alternatives=tuple(others)) if value else None
    return None


def _opened(value: Any, end: str, symbol: str) -> dict[str, Any] | None:
    """A range includes its ends, so `before Friday` ends on Thursday."""
    if isinstance(value, dict):
        value = value["to" if (end == "from") == (symbol in _EXCLUSIVE) else "from"]
    if symbol in _EXCLUSIVE and ":" not in value:
        try:
            value = (date.fromisoformat(value) + timedelta(_EXCLUSIVE[symbol])).isoformat()
        except OverflowError:
            return None
    return {"from": None, "to": None, end: value}


def _two_bounds(kind: SlotType, tokens: Sequence[Token], read: Read) -> Value | None:
    """`after three but before five`"""
    for at in (at for at, token in enumerate(tokens) if at > 1 and is_bound(token)):
        one = _bound(kind, tokens[:at], read)
        if one and (other := _bound(kind, tokens[at:], read)):
            ends = {end: v for found in (one, other) for end, v in found.value.items() if v is not None}
            if len(ends) == 2 and ends["from"] <= ends["to"]:
                return other._replace(value=one.value | ends, alternatives=(), doubt=one.doubt or other.doubt)
    return None


def say_range(kind: SlotType, ends: dict[str, Any], context: Context, say: Callable[[Any], str]) -> str:
    start, end = (None if ends[key] is None else say(ends[key]) for key in ("from", "to"))
    family = (
        "amount" if kind not in MOMENT_TYPES else "time" if ":" in (ends["from"] or ends["to"]) else "date"
    )
    shape = "to" if start is None else "from" if end is None else "between"
    return context.language.speech.say(f"{family}_{shape}", start=start, end=end)
