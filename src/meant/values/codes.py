"""Codes and phone numbers, as people spell them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, product

import regex

from meant.values.tokens import MAX_READINGS, Token
from meant.values.value import Context, Value

PHONE_DIGITS = range(7, 16)
"""E.164 allows fifteen. Shorter numbers are services and extensions, or were cut off."""

_REPEATS = {"double": 2, "triple": 3, "quadruple": 4}
_MARKS = "-/. "
_NO_MARKS = str.maketrans("", "", f"{_MARKS},:")
_PHONE = re.compile(r"\+?[0-9]{3,15}")
_TRUNK_ZERO = re.compile(r"\+ \d{2,3} 0 \d\d")  # +44 (0)20
_CHARACTER_RANGE = re.compile(r"\w-\w")
_MAX_LETTERS = 3
# A user's pattern may backtrack without end.
_PATTERN_SECONDS = 0.25


def _is_glued(tokens: Sequence[Token], at: int) -> bool:
    token = tokens[at]
    before, after = tokens[at - 1] if at else None, tokens[at + 1] if at + 1 < len(tokens) else None
    return any(
        other and gap == 0 and other.text[0].isdecimal() != token.text[0].isdecimal() and other.text.isalnum()
        for other, gap in (
            (before, before and token.start - before.end),
            (after, after and after.start - token.end),
        )
    )


def is_spelt(tokens: Sequence[Token], at: int) -> bool:
    """Whether this token looks like part of a code wherever it stands."""
    token = tokens[at]
    if token.text.isascii() and token.text.isalpha() and _is_glued(tokens, at):
        return True
    if "word" in token.meanings:
        return token.text.isupper() and len(token.text) > 1
    if token.meanings:
        return not token.meanings[-1].endswith("th") and token.meanings[0] not in ("as_in", "", *_MARKS)
    return token.text.isascii() and token.text.isalpha() and (len(token.text) == 1 or token.text.isupper())


def is_explained(tokens: Sequence[Token], at: int) -> bool:
    """Whether this is a letter with a word to go by, as in `B for Bravo`."""
    if not 0 <= at < len(tokens) - 2 or "as_in" not in tokens[at + 1].meanings:
        return False
    letter, word = tokens[at], tokens[at + 2]
    is_letter = (len(letter.text) == 1 and letter.text.isalpha()) or any(map(str.isupper, letter.meanings))
    return is_letter and len(word.text) > 2 and word.text[0].isalpha() and not word.is_numeral


def _choices(tokens: Sequence[Token], at: int) -> list[str]:
    """The characters that one token may stand for."""
    token = tokens[at]
    written = [token.text.upper()] if token.text.isascii() and token.text.isalpha() else []
    if written and _is_glued(tokens, at):
        return written
    said = [
        m for m in token.meanings if m not in ("word", "as_in") and not m.endswith("th") and not m.islower()
    ]
    if said:  # Capitals were typed as letters.
        return written * (len(token.text) <= _MAX_LETTERS and token.text.isupper()) + said
    return written if "word" not in token.meanings or len(token.text) == 1 or token.text.isupper() else []


def _spell(tokens: Sequence[Token]) -> Iterator[list[str]]:
    """For each piece of the code, what it may be. A piece with no choices was not understood."""
    at, times = 0, 1
    while at < len(tokens):
        token, choices = tokens[at], _choices(tokens, at)
        at += 1
        if token.meanings == ("",):
            continue
        if token.meanings and token.meanings[0] in _REPEATS and at < len(tokens):
            times = _REPEATS[token.meanings[0]]
            continue
        if is_explained(tokens, at - 1):
            # The word is heard better than the letter, so `D for Bravo` is B.
            word = tokens[at + 1]
            choices, at = [next(filter(str.isupper, word.meanings), word.text[0].upper())], at + 2
        yield [choice[0] * times + choice[1:] for choice in choices if choice]
        times = 1


def _spellings(tokens: Sequence[Token]) -> Iterator[str]:
    return map("".join, islice(product(*_spell(tokens)), MAX_READINGS))


def _layouts(spelling: str, pattern: str) -> list[str]:
    """A code with its dashes and without, with one that was not said, and in lower case."""
    bare, literal = spelling.translate(_NO_MARKS), _CHARACTER_RANGE.sub("", pattern)
    marked = [bare[:at] + mark + bare[at:] for mark in "- " if mark in literal for at in range(1, len(bare))]
    return [cased for layout in (bare, spelling, *marked) for cased in (layout, layout.lower())]


def _fitting(spellings: Iterable[str], pattern: str) -> list[str]:
    """Those that fit, each laid out as the pattern has it."""

    def fits(code: str) -> bool:
        return bool(regex.fullmatch(pattern, code, timeout=_PATTERN_SECONDS, concurrent=False))

    try:
        found = [next(filter(fits, _layouts(spelling, pattern)), "") for spelling in spellings]
    except TimeoutError:
        return []
    return list(dict.fromkeys(filter(None, found)))


def read_code(tokens: Sequence[Token], context: Context) -> Value | None:
    if pattern := context.settings.pattern:
        if not (fitting := _fitting(_spellings(tokens), pattern)):
            return None
        # `oh` is a zero or a letter. Where the pattern allows both, it is a guess.
        code, *others = fitting
        return Value(code, tuple(others), doubt="may be spelt another way" if others else None)
    code = next(_spellings(tokens), "").translate(_NO_MARKS)
    if not any(map(str.isalnum, code)):
        return None
    words = [t.text for i, t in enumerate(tokens) if not t.meanings and not is_spelt(tokens, i)]
    long = next((word for word in words if len(word) > _MAX_LETTERS and word.upper() in code), None)
    return Value(code, doubt=long and f"{long!r} may be a word; the slot's `pattern` can settle it")


def read_phone(tokens: Sequence[Token], context: Context) -> Value | None:
    """The digits as they were said, with no country code added."""
    if _TRUNK_ZERO.match(" ".join(token.text for token in tokens[:4])):
        tokens = [*tokens[:2], *tokens[3:]]
    spellings = (one.translate(_NO_MARKS) for one in _spellings(tokens))
    if not (number := next(filter(_PHONE.fullmatch, spellings), None)):
        return None
    if pattern := context.settings.pattern:
        return Value(number) if _fitting([number], pattern) else None
    return Value(number, doubt=_length_doubt(number, context.language.region))


def _length_doubt(number: str, region: str | None) -> str | None:
    if len(number.lstrip("+")) not in PHONE_DIGITS:
        return "is short for a phone number"
    if not number.startswith("+") and not region:
        return None
    import phonenumbers

    known = number.startswith("+") or region in phonenumbers.SUPPORTED_REGIONS
    if known and not phonenumbers.is_possible_number_string(number, region or "ZZ"):
        return "has too few or too many digits for its country"
    return None
