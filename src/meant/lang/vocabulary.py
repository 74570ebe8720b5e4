"""A language's words for values, from its `values.toml`.

A file maps the grammar's symbols to the phrases that mean them. `en/values.toml` explains the keys.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product
from typing import Literal, TypeVar

from meant.lang import read_part
from meant.lang.speech import Speech, load_speech
from meant.text.fields import SlotType
from meant.text.lexemes import split_lexemes

Phrase = tuple[str, ...]
_Meaning = TypeVar("_Meaning")

VALUES = "values.toml"

_CHOICE = re.compile(r"\(([^)]*)\)")
# What is written alike in every language.
_SIGNS = {"minus": "−", "plus": "+", "-": "-", "/": "/", "percent": "%", "degree": "°, ℃, ℉"}
_SIGNS |= {"half": "½", "quarter": "¼", "3 quarter": "¾", "1 third": "⅓", "2 third": "⅔"}
_SIGNS |= {"keypad": "dtmf", "#": "#"}
_SPELT_SIGNS = {"-": "-, −", "+": "+", "/": "/", "#": "#", "*": "*", "keypad": "dtmf"}
_ALPHABET = (
    "al(f|ph)a, bravo, charlie, delta, echo, foxtrot, golf, hotel, india, juliet(|t), kilo, lima, mike, "
    "november, oscar, papa, quebec, romeo, sierra, tango, uniform, victor, whisk(e|)y, x( |)ray, yankee, zulu"
)
ALPHABET = tuple(re.sub(r"\(([^|]*)\|.*\)", r"\1", name).title() for name in _ALPHABET.split(", "))
"""The spelling words of a language that has none of its own."""
_SPELT_SIGNS |= {name[0].upper(): name for name in _ALPHABET.split(", ")}
# A language has a type if its file has this symbol.
_NEEDS = {"number": "minus", "ordinal": "minus", "duration": "hour", "time": "oclock"}
_NEEDS |= {"date": "monday", "datetime": "monday"}


def _phrases(listed: str) -> Iterator[tuple[Phrase, bool]]:
    """Each phrase of a list, with whether it is a suffix. `(a|b)` is a choice."""
    for item in listed.replace("\n", " ").split(","):
        parts = [part.split("|") if i % 2 else [part] for i, part in enumerate(_CHOICE.split(item.strip()))]
        for text in map("".join, product(*parts)):
            # Alone, a minus sign would be cut as a dash.
            if phrase := (text,) if text == "−" else tuple(lexeme.form for lexeme in split_lexemes(text)):
                yield phrase, text.startswith("~")


class Vocabulary:
    def __init__(self, *tables: Mapping[str, str], overriding: Mapping[str, str] | None = None) -> None:
        """A phrase under several symbols has several meanings, to be tried in the order of the file."""
        self.phrases: dict[Phrase, tuple[str, ...]] = {}
        self.suffixes: dict[str, tuple[str, ...]] = {}
        """What only counts straight after a digit, as the `st` of `1st`."""
        for symbols, listed in (pair for table in tables for pair in table.items()):
            meaning = "" if symbols == "filler" else symbols
            for phrase, is_suffix in _phrases(listed):
                if is_suffix:
                    self.suffixes[phrase[0]] = (*self.suffixes.get(phrase[0], ()), meaning)
                elif meaning not in (known := self.phrases.get(phrase, ())):
                    self.phrases[phrase] = (*known, meaning)
        for symbols, listed in (overriding or {}).items():
            self.phrases |= {phrase: (symbols,) for phrase, _ in _phrases(listed)}
        self.longest = {phrase[0]: len(phrase) for phrase in sorted(self.phrases, key=len)}
        """For a word, the length of the longest phrase that it starts."""


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    region: str | None
    symbols: frozenset[str]
    words: Vocabulary
    spelling: Vocabulary
    """The words of codes, phone numbers, names and e-mail addresses."""
    people: Vocabulary
    """The words that count a party, as in `me and my wife`."""
    misheard: Mapping[str, str]
    """The character that a word may be a recogniser's mistake for."""
    speech: Speech
    numerals: Mapping[str, int]
    scales: Mapping[str, int]
    idioms: frozenset[Phrase]
    colloquial: Mapping[str, str] = field(default_factory=dict)
    decimal_mark: str = "."
    day_first: bool = True
    order_settled: bool = True
    half: Literal["before", "after", "unsettled"] = "unsettled"
    ordinal_dot: bool = False
    elides_scale: bool = False
    compounds: bool = False
    steps_by_week: bool = False

    def reads(self, kind: SlotType) -> bool:
        return kind not in _NEEDS or _NEEDS[kind] in self.symbols


def _by_word(table: Mapping[str, str], meaning: Callable[[str], _Meaning]) -> dict[str, _Meaning]:
    return {phrase[0]: meaning(key) for key, listed in table.items() for phrase, _ in _phrases(listed)}


@lru_cache(64)
def load_language(tag: str) -> Language:
    """From a checked tag such as `en-GB`. A language with no file has only digits, letters and signs."""
    code, *rest = tag.split("-")
    region = next((part for part in rest if not part.istitle()), None)
    content = read_part(code, VALUES)
    words, own_words = content.pop("words", {}), dict[str, str]()
    for regions, table in content.pop("regions", {}).items():
        if region and (regions == "any" or region in regions.split()):
            own_words |= table.pop("words", {})
            content |= table
    fillers = {"filler": words.get("filler", "")}
    return Language(
        code,
        region,
        frozenset(words),
        Vocabulary(words, _SIGNS, overriding=own_words),
        Vocabulary(content.pop("spelling", {}), fillers, _SPELT_SIGNS),
        Vocabulary(content.pop("people", {}), fillers),
        _by_word(content.pop("misheard", {}), str),
        load_speech(code),
        _by_word(content.pop("numerals", {}), int),
        _by_word(content.pop("scales", {}), int),
        frozenset(phrase for phrase, _ in _phrases(content.pop("idioms", ""))),
        **content,
    )
