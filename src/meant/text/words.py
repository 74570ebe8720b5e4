"""Words with offsets, in any script.

Punctuation, emoji and letter case are left out, because recognisers add or omit them at will.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

# Scripts written without spaces. Each character is a word, so that a slot may start anywhere.
UNSPACED = (
    r"[[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
    r"&&[\p{L}\p{Nl}]--[\u02bc]]"
)
_LETTER = rf"[\p{{L}}--{UNSPACED}--[\u02bc]]"
# Joiners and soft hyphens stand inside words, as in Persian and in text copied from a page.
_LETTERS = rf"{_LETTER}(?:[\u00ad\u200c\u200d]?[{_LETTER}\p{{M}}])*"
_WORD = regex.compile(
    rf"""
      {UNSPACED}[\p{{M}}\uff9e\uff9f]*
    | (?P<initials>(?:{_LETTER}\.\x20?){{1,9}}{_LETTER}\.|(?:{_LETTER}\.){{1,9}}{_LETTER}(?!{_LETTER}))
    | {_LETTERS}  # An apostrophe parts words, so that a slot may be the mom of mom's.
    | (?:(?<![{_LETTER}\p{{M}}\p{{N}}.-])[-−–]?\.?)?\d+(?:[.,:]\d+)*  # -5, 3.5, 9:30
    | \p{{N}}  # ½, and the ² that must not turn 2² into 22
    | (?<=\d\x20)[-−–/](?=\x20[-−]?\d)  # 14 - 6
    | (?<=(?<![\d/–−-])\d{{1,15}})[-−–/](?=[1-9]\d{{0,14}}(?![-−–/]?\d))  # 14/6, but not 14/6/27 or 555-0142
    | [\p{{Sc}}%％&@\#+=*°×÷]  # symbols that are read aloud
    """,
    regex.VERBOSE | regex.VERSION1,
)
_PLAIN = str.maketrans({"−": "-", "–": "-", "\u00ad": None, " ": None})

# A plain sentence of ASCII letters, which is what most recognisers write, needs none of the above.
_SIMPLE_TEXT, _SIMPLE_WORD = re.compile(r"[A-Za-z ',?!]*"), re.compile(r"[a-z]+")
# A full stop may only shorten a word, as in "St. Louis".
_COMMA = re.compile("[,;，；、。]")

REMEMBERED_WORDS = 8192
"""The size of each cache by word."""

Forms = tuple[str, ...]


class Word(NamedTuple):
    """A word in the form that the model reads, and its place in the caller's text, in code points."""

    form: str
    start: int
    end: int


def split_words(text: str) -> list[Word]:
    """The words of `text`. There are none in text that is blank or only punctuation."""
    if _SIMPLE_TEXT.fullmatch(text):
        return [Word(match[0], *match.span()) for match in _SIMPLE_WORD.finditer(text.lower())]
    words = []
    for match in _WORD.finditer(text):
        form = unicodedata.normalize("NFKC", match[0]).lower().translate(_PLAIN)
        if match["initials"]:  # "p. m." and "B.B.C." are "pm" and "bbc"
            form = form.replace(".", "")
        if form:
            words.append(Word(form, *match.span()))
    return words


def word_forms(text: str) -> Forms:
    """The words of `text` without their offsets."""
    return tuple(word.form for word in split_words(text))


def after_commas(text: str, words: Sequence[Word]) -> list[int]:
    """The positions of the words that a comma or its like, and no other word, parts from the one before."""
    if not _COMMA.search(text):
        return []
    gaps = (text[before.end : word.start] for before, word in pairwise(words))
    return [i for i, gap in enumerate(gaps, 1) if _COMMA.search(gap) and not split_words(gap)]


def find_phrases(forms: Forms, phrases: Iterable[Forms]) -> Iterator[tuple[int, int]]:
    """The start and stop of each place where one of the phrases stands."""
    for phrase in phrases:
        if phrase[-1] in forms:
            size = len(phrase)
            yield from ((i, i + size) for i in range(len(forms)) if forms[i : i + size] == phrase)
