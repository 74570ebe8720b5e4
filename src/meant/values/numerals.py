"""Whole numbers in words. text2num reads the small ones where it knows the language; scales are ours."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from text_to_num import alpha2digit

from meant.lang.vocabulary import Language
from meant.text.lexemes import Lexeme
from meant.text.words import REMEMBERED_WORDS

MAX_DIGITS = 15

_TEXT2NUM = ("da", "de", "en", "es", "fr", "it", "nl", "pt")
# A plural, as in `twenty seconds`, is no ordinal.
_CONVERTED = re.compile(r"([0-9]+)([^\s0-9,]*(?<![sˢ]))")
_ONE = {"a", "1"}


class Numeral(NamedTuple):
    digits: str
    is_ordinal: bool
    stop: int
    """The position after its last lexeme."""
    scale: int = 0
    """For a plain multiple of a scale word, such as `five million`, that scale."""


class _Term(NamedTuple):
    value: int
    room: int
    """Whatever is added to it must be smaller than this."""


def to_digits(text: str, language: str) -> str:
    """`nine thirty` is `9 30`, and `twenty first` is `21st`. For comparing texts, not for reading values."""
    code = language.partition("-")[0]
    return str(alpha2digit(text, code, 0)) if code in _TEXT2NUM else text


@lru_cache(REMEMBERED_WORDS)
def _convert(words: str, code: str) -> tuple[str, bool] | None:
    found = _CONVERTED.fullmatch(to_digits(unicodedata.normalize("NFC", words.lower()), code))
    return (found[1], bool(found[2])) if found else None


def _standard(words: str, language: Language) -> str:
    for said, written in language.colloquial.items():
        words = words.lower().replace(said, written)
    return words


def _means(lexeme: Lexeme, language: Language) -> tuple[str, ...]:
    return language.words.phrases.get((lexeme.form,), ())


def _small(lexemes: Sequence[Lexeme], at: int, language: Language) -> Numeral | None:
    """The longest number here that has no scale word in it."""
    first = lexemes[at]
    if first.form.isdecimal():
        return Numeral(first.form, False, at + 1) if len(first.form) <= MAX_DIGITS else None
    if first.form in language.numerals:
        return Numeral(str(language.numerals[first.form]), False, at + 1)
    found = _convert(_standard(first.text, language), language.code)
    if not found and "1" not in _means(first, language):
        return None
    best, words = Numeral(*(found or ("1", False)), at + 1), first.text
    for stop, lexeme in enumerate(lexemes[at + 1 : at + 8], at + 2):
        if best.digits == "0" or stop > best.stop + 2 or lexeme.form in language.scales:
            break
        words += f" {lexeme.text}"
        if found := _convert(_standard(words, language), language.code):
            best = Numeral(*found, stop)
    return best


def _scaled(terms: list[_Term], scale: int) -> list[_Term] | None:
    """A scale word multiplies the terms before it that are smaller than itself."""
    kept = [term for term in terms if term.value >= scale]
    value = scale * (sum(term.value for term in terms[len(kept) :]) if len(kept) < len(terms) else 1)
    return None if kept and value >= kept[-1].room else [*kept, _Term(value, scale)]


def _is_joiner(lexeme: Lexeme, language: Language) -> bool:
    return (
        language.numerals.get(lexeme.form) == 0
        if language.elides_scale
        else "and" in _means(lexeme, language)
    )


def read_numeral(lexemes: Sequence[Lexeme], at: int, language: Language, spelt: bool) -> Numeral | None:
    """The longest whole number that starts at this lexeme.

    In what is `spelt` digit by digit, `eight hundred five five` is 800 and two fives.
    """

    def scale_at(position: int) -> int:
        return language.scales.get(lexemes[position].form, 0) if position < len(lexemes) else 0

    terms: list[_Term] = []
    best = None
    if not spelt and scale_at(at + 1) and _ONE.intersection(_means(lexemes[at], language)):
        terms, at = [_Term(1, 0)], at + 1
    while at < len(lexemes) and not (best and best.is_ordinal):
        if scale := scale_at(at):
            if not (scaled := _scaled(terms, scale)):
                break
            terms, at = scaled, at + 1
            best = Numeral(str(sum(term.value for term in terms)), False, at, scale * (len(terms) == 1))
            continue
        if terms and not terms[-1].room:
            break
        joined = bool(terms) and at + 1 < len(lexemes) and _is_joiner(lexemes[at], language)
        if not (small := _small(lexemes, at + joined, language)):
            if joined and scale_at(at + 1) and terms[-1].room > scale_at(at + 1):
                at += 1
                continue
            break
        value, at = int(small.digits), small.stop
        if terms and not 0 < value < terms[-1].room:
            break
        if terms and value < 10 and not joined and terms[-1].room >= 100:
            if spelt and at < len(lexemes) and _starts(lexemes, at, language):
                break
            if language.elides_scale and not scale_at(at):
                value *= terms[-1].room // 10
        listed = value and lexemes[at - 1].form in language.numerals and not language.elides_scale
        terms.append(_Term(value, 10 ** (len(str(value)) - len(str(value).rstrip("0"))) if listed else 0))
        best = small._replace(digits=str(sum(term.value for term in terms))) if len(terms) > 1 else small
    return best


def _starts(lexemes: Sequence[Lexeme], at: int, language: Language) -> bool:
    """Whether another group of digits, or a hundred, comes here."""
    return language.scales.get(lexemes[at].form) == 100 or _small(lexemes, at, language) is not None
