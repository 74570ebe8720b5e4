"""Text cut into words, runs of digits and signs.

The tagger's words leave out punctuation that a value depends on, as in `25/12`, so values have their own cut.
"""

import unicodedata
from functools import lru_cache
from typing import NamedTuple

import regex

from meant.text.words import REMEMBERED_WORDS, UNSPACED

_LETTER = rf"[\p{{L}}--{UNSPACED}--[\u02bc]]"
_LEXEME = regex.compile(
    rf"""
      {_LETTER}[{_LETTER}\p{{M}}\u00ad]*
    | (?:(?<![\p{{L}}\d.])\.)?\d+(?:[.,:．：]\d+)*
    | {UNSPACED}
    | (?P<minus>(?<![{_LETTER}\d.)])[-−–－](?=\p{{Sc}}?\.?\d))
    | (?P<dash>(?<!\S)[-−–—－](?!\S)|[-−–—－](?=\x20?\d)|(?<=\d)[-−–—－](?!{_LETTER})|(?<=\S)[~～〜](?=\S))
    | [[\p{{Sc}}\p{{Sm}}\p{{N}}%％°℃℉/／\#*^]--[~～]]
    """,
    regex.VERBOSE | regex.VERSION1,
)
_ACCENTS = regex.compile(r"(?<=\p{Latin})\p{M}+|\u00ad")


class Lexeme(NamedTuple):
    form: str
    """In lower case, without accents, and with ASCII digits. A minus sign is `−`, and any other dash `-`."""
    text: str
    start: int
    end: int


@lru_cache(REMEMBERED_WORDS)
def _fold(text: str) -> str:
    if len(text) == 1 and unicodedata.category(text) in ("No", "So"):  # `²` is not 2, and `½` is one sign.
        return text
    form = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return "".join(str(unicodedata.decimal(character, character)) for character in form).lower()


def split_lexemes(text: str, start: int = 0, end: int | None = None) -> list[Lexeme]:
    """Those of `text[start:end]`, with offsets into `text`."""
    signs = {"minus": "−", "dash": "-"}
    return [
        Lexeme(signs[found.lastgroup] if found.lastgroup else _fold(found[0]), found[0], *found.span())
        for found in _LEXEME.finditer(text, start, end)
    ]
