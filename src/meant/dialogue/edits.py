"""Words that change part of a value in hand: "the last digit is three", "D, not B", "I said fifteen"."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from rapidfuzz.distance import Hamming, Indel

from meant.dialogue.call import Call
from meant.dialogue.dictation import whole_values
from meant.dialogue.fields import same
from meant.dialogue.hearing import Part, parts
from meant.dialogue.prompts import DIALOGUE, articles
from meant.text.words import split_words
from meant.values.codes import read_piece
from meant.values.typed import NO_SETTINGS, read_text
from meant.values.value import Context

EXPLICIT = 1.0
"""The likeness of an edit that says what it replaces."""
SOUND_ALIKE = 0.9
_LIKE, _WORD_LIKE = 0.5, 0.6
_MAX_EDITS = 4
_IS_CHARACTER = {"digit": str.isdecimal, "letter": str.isalpha}


class Edit(NamedTuple):
    likeness: float
    """Of the new part to the one that it replaces."""
    value: Any


class Change(NamedTuple):
    """An utterance, read as an edit."""

    new: str
    old: str | None
    position: int | None
    """From 1, or from -1 at the end."""
    unit: str | None
    """What the position counts: `digit`, `letter` or any `character`."""
    is_announced: bool
    """As by "I said"."""


def read_change(language: str, text: str) -> Change | None:
    found = [part for part in parts(language, DIALOGUE, text) if part.kind != "filler"]
    new = old = None
    for before, part in pairwise([Part("", 0, 0, ""), *found]):
        if part.kind is None and before.kind == "not":
            old = part.text
        elif part.kind is None:
            new = part.text
    if old and not new and len(words := split_words(old)) == 2:  # "Not B, D"
        old, new = (old[word.start : word.end] for word in words)
    kinds = [part.kind or "" for part in found]
    position = next((int(kind) for kind in kinds if kind.lstrip("-").isdecimal()), None)
    unit = next((kind for kind in kinds if kind in (*_IS_CHARACTER, "character")), None)
    return Change(new, old, position, unit, "said" in kinds) if new else None


def edits(call: Call, key: str, value: Any, change: Change) -> list[Edit]:
    """What the value may have been meant to become, likeliest first."""
    found = next(filter(None, _ways(call, key, value, change)), [])
    found = [edit for edit in found if edit.likeness >= _LIKE and not same(edit.value, value)]
    return sorted(found, key=lambda edit: -edit.likeness)[:_MAX_EDITS]


def _ways(call: Call, key: str, value: Any, change: Change) -> Iterator[list[Edit]]:
    """The edits of each way to change a value of this slot. The first way that has any is taken."""
    slot = call.fields[key]
    context = Context(slot.language, NO_SETTINGS, call.now)
    if slot.kind and not slot.is_spelt:
        new, old = (read_text(slot.kind, text or "", slot.context(call.now)) for text in change[:2])
        if new and slot.takes(new.value) and old and old.value == value:
            yield [Edit(EXPLICIT, new.value)]
        elif new and not change.old and _sound_alike(str(new.value), str(value)):
            yield [Edit(SOUND_ALIKE, new.value)]
    elif slot.comes_in_pieces:
        spelt = _in_characters(str(value), change, context, partly=True)
        yield [
            Edit(like, one)
            for like, text in spelt
            if like >= _LIKE
            for one in whole_values(call, key, [text])
        ]
    elif isinstance(value, str):
        if slot.is_spelt:
            yield list(_in_characters(value, change, context, partly=False))
        if slot.kind == "name" and (name := _respelt(value, change.new, context)):
            yield [Edit(Indel.normalized_similarity(name.casefold(), value.casefold()), name)]
        if change.position is None:
            yield list((_in_address if slot.kind == "email" else _in_words)(value, change, context))


def _in_characters(value: str, change: Change, context: Context, partly: bool) -> Iterator[Edit]:
    """`partly` lets a piece with nothing to place it by replace the part that is most like it."""
    is_counted = _IS_CHARACTER.get(change.unit or "", str.isalnum)
    places, upper = [at for at, one in enumerate(value) if is_counted(one)], value.upper()
    for new in _spellings(change.new, context):
        olds = _spellings(change.old, context) if change.old else []
        if change.position and abs(change.position) <= len(places):
            at = places[change.position - (change.position > 0)]
            size = len(olds[0] if olds else new)
            yield Edit(EXPLICIT, _put(value, max(0, at + 1 - size) if change.position < 0 else at, size, new))
        elif olds:
            for old in olds:
                for match in re.finditer(f"(?={re.escape(old)})", upper):
                    yield Edit(EXPLICIT, _put(value, match.start(), len(old), new))
        elif partly and 1 < len(new) < len(value) and (new not in upper or change.is_announced):
            for at in range(len(value) - len(new) + 1):
                old = upper[at : at + len(new)]
                like = SOUND_ALIKE if _sound_alike(new, old) else Hamming.normalized_similarity(new, old)
                yield Edit(min(like, SOUND_ALIKE), _put(value, at, len(new), new))


def _in_words(value: str, change: Change, context: Context) -> Iterator[Edit]:
    words, size = split_words(value), len(split_words(change.old or change.new))
    if len(words) <= size:
        return
    wanted = change.old or change.new
    number = _number(wanted, context)
    for first, start in enumerate(words):
        # A number is one part, in however many words it is said.
        least, most = (size, size) if number is None else (1, 3)
        for last in words[first + least - 1 : first + most]:
            part = value[start.start : last.end]
            like = Indel.normalized_similarity(part.casefold(), wanted.casefold(), score_cutoff=_WORD_LIKE)
            if number is not None and (other := _number(part, context)) is not None:
                alike = number == other if change.old else _sound_alike(str(number), str(other))
                like = SOUND_ALIKE if alike else _LIKE + 0.01 * len(part)  # Else the longest number.
            yield Edit(min(like, SOUND_ALIKE), value[: start.start] + change.new + value[last.end :])


def _in_address(address: str, change: Change, context: Context) -> Iterator[Edit]:
    """One of the parts that dots and the @ set off, said or spelt again."""
    for new in dict.fromkeys(one.lower() for one in (change.new, *_spellings(change.new, context))):
        for part in re.finditer(r"[^.@]+", address) if new.isalnum() else ():
            like = Indel.normalized_similarity(part[0].lower(), (change.old or new).lower())
            yield Edit(min(like, SOUND_ALIKE), address[: part.start()] + new + address[part.end() :])


def _respelt(name: str, letters: str, context: Context) -> str | None:
    found = read_text("name", f"{name} {letters}", context)
    return found.value if found and len(found.value.split()) == len(name.split()) else None


def _spellings(text: str, context: Context) -> Sequence[str]:
    """The "a" of "it's a three" is more likely no letter."""
    first, _, rest = text.partition(" ")
    texts = [rest, text] if first.lower() in articles(context.language.code) else [text]
    return [piece for one in texts for piece in read_piece("code", one, context)[:2]]


def _put(value: str, at: int, size: int, new: str) -> str:
    return value[:at] + (new.lower() if value[at].islower() else new) + value[at + size :]


def _number(text: str, context: Context) -> Any:
    found = read_text("number", text, context)
    return found and found.value


def _sound_alike(one: str, other: str) -> bool:
    """Fifteen and fifty."""
    teen, tens = sorted((one, other))
    return len(teen) == 2 and teen[0] == "1" and tens == f"{teen[1]}0"
