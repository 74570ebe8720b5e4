"""Pronunciations, as strings with one character for each sound."""

import gzip
import unicodedata
from collections.abc import Iterable
from functools import cached_property
from itertools import islice, product
from pathlib import Path

import regex

from meant.errors import MeantError

_VARIANTS = 4
_MOST_CHARACTERS = 20_000_000

# CMUdict's phones. Those that are not listed are their own letter in lower case.
ARPABET = {
    **{"AA": "a", "AE": "A", "AH": "@", "AO": "O", "AW": "W", "AY": "Y", "EH": "e", "ER": "R", "EY": "E"},
    **{"IH": "I", "IY": "i", "OW": "o", "OY": "Q", "UH": "U", "UW": "u"},
    **{"CH": "C", "DH": "D", "HH": "h", "JH": "J", "NG": "N", "SH": "S", "TH": "T", "ZH": "Z"},
}

# English spelling, for the many names that the dictionary lacks. The first rule that fits is taken.
_SPELLING = {
    **{"tch|ch": "C", "sch": "sk", "sh": "S", "th": "T", "ph": "f", "ck": "k", "qu": "kw", "wh": "w"},
    **{"^kn": "n", "^wr": "r", "igh": "Y", "gh": "g", "ng$": "N", "[ts]ion": "S@n", "dg|j": "J"},
    **{"c(?=[eiy])": "s", "c|q": "k", "x": "ks", "(?<=[aeioubdk])h(?![aeiou])": ""},
    **{"ee|ea|ie$|ey$|[iy]$": "i", "oo": "u", "ai|ay|ei|a(?=[^aeiou]e$)": "E", "oa|ow$|o$": "o"},
    **{"ou|ow": "W", "oi|oy": "Q", "au|aw": "O", "[eiu]r(?![aeiouy])": "R", "i(?=[^aeiou]e$)": "Y"},
    **{"(?<=[aeiouy][^aeiouy]{1,2})e$": "", "a$": "@", "i|y(?![aeiou])": "I"},
}
_RULES = regex.compile("|".join(f"({rule})" for rule in _SPELLING))
_SOUNDS = list(_SPELLING.values())
_DOUBLED = regex.compile(r"(\D)\1+")
_MARKS = regex.compile(r"(?<=\p{Latin})\p{M}+")


class Lexicon:
    """Words that it lacks are read from their spelling, which is all that other languages have."""

    def __init__(self, text: str = "") -> None:
        """Each line of `text` is a word, a tab and its pronunciations. Lines without a tab are notices."""
        self.text = text

    @classmethod
    def by_spelling(cls) -> "Lexicon":
        """English with no dictionary: every word is read by the rules of its spelling."""
        return cls("the\tD@")

    @classmethod
    def load(cls, path: Path) -> "Lexicon":
        with gzip.open(path, "rt", encoding="utf-8") as stream:
            text = stream.read(_MOST_CHARACTERS)
            if stream.read(1):
                raise MeantError(f"{path.name} is past the limit of {_MOST_CHARACTERS:,} characters")
        return cls(text)

    def save(self, path: Path) -> None:
        path.write_bytes(gzip.compress(self.text.encode(), compresslevel=1, mtime=0))

    @cached_property
    def _table(self) -> dict[str, str]:
        return dict(line.split("\t", 1) for line in self.text.split("\n") if "\t" in line)

    @cached_property
    def words(self) -> list[str]:
        """Those of three letters or more. Most of CMUdict's are names."""
        return [word for word in self._table if len(word) > 2]

    @property
    def is_english(self) -> bool:
        return "the" in self._table

    def __contains__(self, form: str) -> bool:
        return form in self._table

    def word(self, form: str) -> list[str]:
        """A word's pronunciations, the usual one first."""
        if listed := self._table.get(form):
            return listed.split(" ")
        letters = _MARKS.sub("", unicodedata.normalize("NFD", form))
        if listed := self._table.get(letters):
            return listed.split(" ")
        if self.is_english:
            letters = _RULES.sub(lambda match: _SOUNDS[(match.lastindex or 1) - 1], letters)
        return [_DOUBLED.sub(r"\1", letters) or form]

    @cached_property
    def _numbers(self) -> dict[str, str]:
        return {sound: str(n) for n in range(100) for sound in self._table.get(str(n), "").split()}

    def number(self, forms: Iterable[str]) -> str | None:
        """The digits of the number below 100 that sounds just like these words."""
        return next(filter(None, map(self._numbers.get, self.phrase(forms))), None)

    def phrase(self, forms: Iterable[str]) -> list[str]:
        """A few ways to say the words in a row, with no mark of where they part."""
        return ["".join(parts) for parts in islice(product(*map(self.word, forms)), _VARIANTS)]
