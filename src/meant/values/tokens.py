"""From words to the symbols that the grammar is written in, which are the same for every language.

`übermorgen um halb drei` becomes `day after tomorrow at half 3`.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from meant.lang.vocabulary import Language, Vocabulary
from meant.text.lexemes import Lexeme, split_lexemes
from meant.values.numerals import Numeral, read_numeral

MAX_READINGS = 32
"""Of one phrase whose words have several meanings."""

# The letters in each part of a compound.
_MIN_PART, _MAX_PART = 4, 12

_GROUPED = {
    mark: re.compile(rf"[1-9]\d{{0,2}}(?:[{other}]\d{{3}})+(?:[{mark}]\d+)?") for mark, other in (".,", ",.")
}
_LAKHS = re.compile(r"[1-9]\d?(?:,\d\d)+,\d{3}(?:\.\d+)?")
_DAY_AND_MONTH = re.compile(r"(\d\d?)\.(\d\d?)")
_THOUSANDS = re.compile(r"\d{3}(?:[.,]\d+)?")
_ORDINAL_MARK = re.compile(r"(?<=\d) th\b|\bnth (\d+)")
_IDLE = re.compile(r"\b(?:the (?!\d)|piece |about |mere (?=\d|half|quarter|second|minute|hour))")
# `the week after next`, but not `after next Friday`.
_TWO_STEPS = re.compile(r"(?<=.)\b(after(?= next)|before(?= last)) (\w+) (?=$|at |in |\d)")
_WRITTEN_PART = re.compile(r"(?<=and )(?:a )?1 / ([24]) ")
_APOSTROPHES = ("'", "’", "\u02bc")
_CENTURY = range(2000, 2100)


class Token(NamedTuple):
    meanings: tuple[str, ...]
    """Each is some symbols, parted by spaces. There is none for a word that the grammar does not know."""
    text: str
    start: int
    end: int
    gap: str = " "
    """The text between the token before and this one."""

    @property
    def is_numeral(self) -> bool:
        return bool(self.meanings) and self.meanings[-1].lstrip(".")[:1].isdecimal()


AT = Token(("at",), "", 0, 0)
"""For joining a day and a time."""


def tokenise(
    text: str, language: Language, start: int = 0, end: int | None = None, *, spelt: bool = False
) -> list[Token]:
    """The longest phrase or number wins at each word. What is `spelt` is a code, a name or the like."""
    lexemes, vocabulary = split_lexemes(text, start, end), language.spelling if spelt else language.words
    return _tokenise(text, lexemes, language, vocabulary, spelt)


def retokenise(tokens: Sequence[Token], language: Language, vocabulary: Vocabulary) -> list[Token]:
    """The same text by other words."""
    text = " " * tokens[0].start + written(tokens)
    return _tokenise(text, split_lexemes(text), language, vocabulary, False)


def written(tokens: Sequence[Token]) -> str:
    return "".join(token.gap * (i > 0) + token.text for i, token in enumerate(tokens))


def _tokenise(
    text: str, lexemes: Sequence[Lexeme], language: Language, vocabulary: Vocabulary, spelt: bool
) -> list[Token]:
    forms, tokens, at = tuple(lexeme.form for lexeme in lexemes), [], 0
    while at < len(lexemes):
        lexeme = lexemes[at]
        meanings, stop = _phrase(forms, at, vocabulary)
        if stop == at + 1 and lexeme.form in vocabulary.suffixes and _follows_digit(text, lexeme):
            meanings = (*vocabulary.suffixes[lexeme.form], *meanings)
        numeral = read_numeral(lexemes, at, language, spelt)
        if (
            stop == at + 1
            and lexeme.form.lstrip(".")[:1].isdecimal()
            and not (numeral and numeral.stop > stop)
        ):
            meanings, stop = ((lexeme.form,), stop) if spelt else _written(text, lexemes, at, language)
        elif numeral and numeral.stop >= stop and "qualifier" not in meanings:
            said = (_symbol(numeral),) if spelt else _spoken(lexemes, at, numeral, language)
            meanings, stop = (
                tuple(dict.fromkeys(meanings + said)) if numeral.stop == stop else said,
                numeral.stop,
            )
        elif not meanings and unicodedata.category(lexeme.text[0]) == "Sc":
            meanings = ("currency",)
        elif not meanings and language.compounds and not spelt:
            meanings = _compound(lexeme.form, vocabulary)
        if spelt and stop < len(lexemes) and _is_clitic(text, lexemes, stop):
            meanings, stop = ("word",), stop + 1
        elif stop == at + 1 and _is_clitic(text, lexemes, at) and lexeme.form in ("s", "m", "d", "t"):
            meanings = ()
        last, gap = lexemes[stop - 1].end, text[lexemes[at - 1].end : lexeme.start] if at else " "
        tokens.append(Token(meanings, text[lexeme.start : last], lexeme.start, last, gap))
        at = stop
    return tokens


def _is_clitic(text: str, lexemes: Sequence[Lexeme], at: int) -> bool:
    """Whether an apostrophe joins this to the word before. The `s` of `it's` is no letter and no second."""
    before, own = lexemes[at - 1], lexemes[at]
    return text[before.end : own.start] in _APOSTROPHES and (before.form + own.form).isalpha()


def _phrase(forms: tuple[str, ...], at: int, vocabulary: Vocabulary) -> tuple[tuple[str, ...], int]:
    for stop in range(min(len(forms), at + vocabulary.longest.get(forms[at], 0)), at, -1):
        if meanings := vocabulary.phrases.get(forms[at:stop]):
            return meanings, stop
    return (), at + 1


def _compound(form: str, vocabulary: Vocabulary) -> tuple[str, ...]:
    for at in range(_MIN_PART, min(len(form) - _MIN_PART, _MAX_PART) + 1):
        if (head := vocabulary.phrases.get((form[:at],))) and (tail := vocabulary.phrases.get((form[at:],))):
            return tuple(f"{first} {second}" for first, second in product(head, tail))
    return ()


def _follows_digit(text: str, lexeme: Lexeme) -> bool:
    return text[max(0, lexeme.start - 2) : lexeme.start].removesuffix(".")[-1:].isdecimal()


def _symbol(numeral: Numeral) -> str:
    return numeral.digits + "th" * numeral.is_ordinal


def _spoken(lexemes: Sequence[Lexeme], at: int, numeral: Numeral, language: Language) -> tuple[str, ...]:
    if numeral.stop > at + 2 and int(numeral.digits) % 10_000 in _CENTURY and len(numeral.digits) == 5:
        year = read_numeral(lexemes[: numeral.stop], at + 1, language, False)
        if year and int(year.digits) in _CENTURY:  # `May twenty two thousand one` is a day and a year.
            return numeral.digits, f"{int(numeral.digits) // 10_000 * 10} {year.digits}"
    if numeral.scale >= 1000:  # The scale may belong to more, as in `one point five million`.
        count = "" if numeral.stop == at + 1 else f"{int(numeral.digits) // numeral.scale} "
        return f"{count}x{numeral.scale}", numeral.digits
    last = language.words.phrases.get((lexemes[numeral.stop - 1].form,), ())
    others = [meaning for meaning in last if not meaning.isdecimal()]
    if numeral.stop > at + 1 and others:  # `twenty second` is the 22nd, or twenty seconds.
        before = read_numeral(lexemes[: numeral.stop - 1], at, language, False)
        if before and before.stop == numeral.stop - 1:
            return _symbol(numeral), *(f"{_symbol(before)} {meaning}" for meaning in others)
    return (_symbol(numeral),)


def _written(
    text: str, lexemes: Sequence[Lexeme], at: int, language: Language
) -> tuple[tuple[str, ...], int]:
    """Digits, with a point for the decimal mark and no mark between thousands."""
    form, stop, mark = lexemes[at].form, at + 1, language.decimal_mark
    if form.isdecimal() and len(form) <= 3 and form[0] != "0":
        while stop < len(lexemes) and form.isdecimal() and _is_group(text, lexemes, stop, mark):
            form, stop = form + lexemes[stop].form, stop + 1
    if _GROUPED[mark].fullmatch(form) or (mark == "." and _LAKHS.fullmatch(form)):
        form = form.replace("," if mark == "." else ".", "")
    form = form.replace(",", "." if mark == "," and form.count(",") == 1 and "." not in form else " ")
    if language.ordinal_dot and text.startswith(".", lexemes[stop - 1].end):
        if day := _DAY_AND_MONTH.fullmatch(form):
            return (f"{day[1]}th {day[2]}th", form), stop
        if form.isdecimal() and len(form) <= 3:
            return (f"{form}th", form), stop
    return (form,), stop


def _is_group(text: str, lexemes: Sequence[Lexeme], at: int, mark: str) -> bool:
    """Whether these digits go on a number, as in `25 000`. In English, `2 100` is two numbers."""
    gap, form = text[lexemes[at - 1].end : lexemes[at].start], lexemes[at].form
    parts = gap in ("\u00a0", "\u202f", "\u2009", "'", "’") or (
        gap == " " and (mark == "," or form[0] == "0")
    )
    return parts and bool(_THOUSANDS.fullmatch(form))


def readings(tokens: Sequence[Token]) -> Iterator[str]:
    """The ways to take the words, likeliest first. Every symbol is followed by a space."""
    for meanings in islice(product(*(token.meanings for token in tokens)), MAX_READINGS):
        symbols = _IDLE.sub("", "".join(f"{meaning} " for meaning in meanings if meaning))
        symbols = _TWO_STEPS.sub(r"\1_\2 ", symbols)
        symbols = _WRITTEN_PART.sub(lambda part: "a half " if part[1] == "2" else "a quarter ", symbols)
        yield _ORDINAL_MARK.sub(r"\1th", symbols) if "th " in symbols else symbols
