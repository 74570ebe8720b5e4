"""Finding a list's entry by its spelling or its sound."""

import math
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import regex
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from meant.data.entries import Entry
from meant.data.words import Forms, word_forms
from meant.sound.distance import sound_distance
from meant.sound.lexicon import Lexicon
from meant.values.numbers import to_digits

# Distances between sounds, as `sound_distance` gives them.
_ALWAYS_UP_TO, _NEVER_PAST = 0.06, 0.25
_SURE_UP_TO = 0.15
_TIE = 0.03

_SHORTLIST = 16
_MOST_SOUNDS = 100
_MOST_WORDS = 12
_NUMBERS = regex.compile(r"\d+")
_ACCENTS = regex.compile(r"(?<=\p{Latin})\p{M}+")


class Match(NamedTuple):
    value: Any
    distance: float
    sure: bool
    """False where another entry fits as well, or the sound is only roughly the same."""

    @property
    def is_rough(self) -> bool:
        return self.distance > _SURE_UP_TO


class EntryList:
    def __init__(self, entries: Sequence[Entry], lexicon: Lexicon, language: str) -> None:
        self._entries, self._lexicon, self._language = entries, lexicon, language
        self._names: list[tuple[Forms, int]] = []
        self._by_spelling: dict[str, list[int]] = {}
        for number, entry in enumerate(entries):
            for forms in filter(None, map(word_forms, entry.names)):
                self._by_spelling.setdefault(self._spelling(forms), []).append(len(self._names))
                self._names.append((forms, number))
        # A speaker may part a name into more words than it is written in.
        self._most_words = min(_MOST_WORDS, 2 + max((len(forms) for forms, _ in self._names), default=0))

    def first_names(self, count: int) -> list[str]:
        """An entry with synonyms is known by those, as its value may be an id that nobody says."""
        return [name for entry in self._entries[:count] for name in entry.synonyms or entry.names][:count]

    def _digits(self, forms: Forms) -> str:
        return to_digits(" ".join(forms), self._language)

    def _spelling(self, forms: Forms) -> str:
        """One key for `Radio 4`, `radio-4` and `radio four`, and for a name with or without its accents."""
        text = regex.sub(r"(?<!\d) | (?!\d)", "", self._digits(forms))
        return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", text))

    @cached_property
    def _by_sound(self) -> tuple[list[str], list[int]]:
        pairs = [(s, i) for i, (forms, _) in enumerate(self._names) for s in self._lexicon.phrase(forms)]
        return [sound for sound, _ in pairs], [name for _, name in pairs]

    def spot(self, forms: Forms) -> Iterator[tuple[int, int]]:
        """The runs of words that spell an entry, each the longest from its first word."""
        start = 0
        while start < len(forms):
            stops = range(min(len(forms), start + self._most_words), start, -1)
            if stop := next((s for s in stops if self._spelling(forms[start:s]) in self._by_spelling), None):
                yield start, stop
            start = stop or start + 1

    def find(self, forms: Forms) -> Match | None:
        """An exact spelling wins. Otherwise the nearest sound does, if it is near enough."""
        if spelt := self._by_spelling.get(self._spelling(forms)):
            exact = [name for name in spelt if self._names[name][0] == forms]
            return self._best([(0.0, name) for name in exact or spelt])
        sounds, names = self._by_sound
        numbers = _NUMBERS.findall(self._digits(forms))
        near = []
        for said in self._lexicon.phrase(forms):
            if len(said) > _MOST_SOUNDS:
                continue
            for sound, _, i in process.extract(
                said, sounds, scorer=Levenshtein.normalized_distance, limit=_SHORTLIST, score_cutoff=0.6
            ):
                # `Radio 5` sounds much like `Radio 4`, and is not it.
                others = _NUMBERS.findall(self._digits(self._names[names[i]][0]))
                distance = sound_distance(said, sound)
                if distance <= self._reach_for(said) and not (numbers and others and numbers != others):
                    near.append((distance, names[i]))
        return self._best(sorted(near)) if near else None

    def _reach_for(self, said: str) -> float:
        """In a long list some entry is near any short name by chance, so there a match must be closer."""
        spare = 1 - 1.4 * math.log10(len(self._names)) / len(said)
        return min(_NEVER_PAST, max(_ALWAYS_UP_TO, 0.3 * spare))

    def _best(self, near: Sequence[tuple[float, int]]) -> Match:
        least = near[0][0]
        value, *rivals = (
            self._entries[self._names[name][1]].value for gap, name in near if gap <= least + _TIE
        )
        return Match(value, least, least <= _SURE_UP_TO and all(rival == value for rival in rivals))
