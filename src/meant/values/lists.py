"""Finding a list's entry by its spelling or its sound."""

import math
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

import regex
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from meant.reasons import Doubt
from meant.sound.distance import sound_distance
from meant.sound.lexicon import Lexicon
from meant.text.fields import SlotType
from meant.text.words import Forms, word_forms
from meant.values.entries import Entry
from meant.values.nearest import heard_as, nearest, to_key
from meant.values.numerals import to_digits
from meant.values.settings import MatchKind
from meant.values.value import Context

# Distances between sounds, as `sound_distance` gives them.
_ALWAYS_UP_TO, _NEVER_PAST = 0.06, 0.25
_SURE_UP_TO = 0.15
_TIE = 0.08
# The same, summed over a word's sounds: what a slip of spelling changes, and what a split name may lose.
_MAX_SLIP, _MAX_SPLIT = 0.6, 1.7
_MAX_SHORT_WORD = 5

MAX_ALTERNATIVES = 4

_ROUGH_DOUBT = Doubt("unsure_slot", "only sounds like its entry, and may be something else")
_TIE_DOUBT = Doubt("ambiguous", "fits several entries")

# Costs, as `nearest` gives them: what an entry may have for each character, what it may have and be sure,
# and how far behind it the next must be.
_CODE_REACH, _NAME_REACH, _SURE_COST, _MARGIN = 2.5, 1.0, 3.5, 4.0

_SHORTLIST = 16
_MAX_SOUNDS = 100
_MAX_WORDS = 12
_NUMBERS = regex.compile(r"\d+")
_IDLE_SPACES = regex.compile(r"(?<!\d) | (?!\d)")
_ACCENTS = regex.compile(r"(?<=\p{Latin})\p{M}+")


class Match(NamedTuple):
    value: Any
    distance: float
    kind: MatchKind
    alternatives: tuple[Any, ...] = ()
    """The other entries that fit about as well."""
    doubt: Doubt | None = None

    @property
    def sure(self) -> bool:
        return self.doubt is None

    @property
    def is_rough(self) -> bool:
        return self.distance > _SURE_UP_TO


class EntryList:
    def __init__(
        self, entries: Sequence[Entry], lexicon: Lexicon, language: str, loosest: MatchKind = "sound"
    ) -> None:
        self._entries, self._lexicon, self._language, self._loosest = entries, lexicon, language, loosest
        self._intents = frozenset(intent for entry in entries for intent in entry.intents)
        self._by_intent: dict[str | None, EntryList] = {}
        self._names: list[tuple[Forms, int]] = []
        self._by_spelling: dict[str, list[int]] = {}
        for number, entry in enumerate(entries):
            for forms in filter(None, map(word_forms, entry.names)):
                self._by_spelling.setdefault(self._spelling(forms), []).append(len(self._names))
                self._names.append((forms, number))
        # A speaker may part a name into more words than it is written in.
        self._max_words = min(_MAX_WORDS, 2 + max((len(forms) for forms, _ in self._names), default=0))

    def under(self, intent: str) -> "EntryList":
        """The entries that count under this intent."""
        if not self._intents:
            return self
        key = intent if intent in self._intents else None
        if key not in self._by_intent:
            entries = [entry for entry in self._entries if not entry.intents or key in entry.intents]
            self._by_intent[key] = EntryList(entries, self._lexicon, self._language, self._loosest)
        return self._by_intent[key]

    def first_names(self, count: int) -> list[str]:
        """An entry with synonyms is known by those, as its value may be an id that nobody says."""
        return [name for entry in self._entries[:count] for name in entry.synonyms or entry.names][:count]

    def _digits(self, forms: Forms) -> str:
        return to_digits(" ".join(forms).replace(" - ", " ").replace(" / ", " "), self._language)

    def _spelling(self, forms: Forms) -> str:
        """One key for `Radio 4`, `radio-4` and `radio four`, and for a name with or without its accents."""
        text = self._digits(forms)
        text = letters if (letters := text.replace(" ", "")).isalpha() else _IDLE_SPACES.sub("", text)
        return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", text))

    @cached_property
    def _by_sound(self) -> tuple[list[str], list[int]]:
        pairs = [(s, i) for i, (forms, _) in enumerate(self._names) for s in self._lexicon.phrase(forms)]
        return [sound for sound, _ in pairs], [name for _, name in pairs]

    def spot(self, forms: Forms) -> Iterator[tuple[int, int]]:
        """The runs of words that spell an entry, each the longest from its first word."""
        start = 0
        while start < len(forms):
            stops = range(min(len(forms), start + self._max_words), start, -1)
            if stop := next((s for s in stops if self._spelt(forms[start:s])), None):
                yield start, stop
            start = stop or start + 1

    def _spelt(self, forms: Forms) -> list[int]:
        """The names that these words spell. One that they are exactly puts the others aside."""
        if not (spelt := self._by_spelling.get(self._spelling(forms))):
            return []
        exact = [name for name in spelt if self._names[name][0] == forms]
        return exact if exact or self._loosest == "exact" else spelt

    def find(self, forms: Forms) -> Match | None:
        """An exact spelling wins. Otherwise the nearest sound does, if it is near enough."""
        if spelt := self._spelt(forms):
            kind: MatchKind = "exact" if self._names[spelt[0]][0] == forms else "spelling"
            return self._best([(0.0, name) for name in spelt], kind)
        if self._loosest != "sound" or not self._names:
            return None
        sounds, names = self._by_sound
        numbers = _NUMBERS.findall(self._digits(forms))
        near, reach = [], 0.0
        for said in self._lexicon.phrase(forms):
            if not 0 < len(said) <= _MAX_SOUNDS:
                continue
            reach = max(reach, self._reach_for(said))
            for sound, _, i in process.extract(
                said, sounds, scorer=Levenshtein.normalized_distance, limit=_SHORTLIST, score_cutoff=0.6
            ):
                # `Radio 5` sounds much like `Radio 4`, and is not it.
                others = _NUMBERS.findall(self._digits(self._names[names[i]][0]))
                if not (numbers and others and numbers != others):
                    near.append((sound_distance(said, sound), names[i]))
        near.sort()
        if not near or near[0][0] > reach:
            return None
        match = self._best(near, "sound")
        if match.sure and not self._is_mishearing(forms, self._names[near[0][1]][0], match.distance):
            return match._replace(doubt=_ROUGH_DOUBT)
        return match

    @cached_property
    def _keys(self) -> tuple[list[str], list[str]]:
        names = [" ".join(forms) for forms, _ in self._names]
        return list(map(to_key, names)), names

    def _sound(self, text: str) -> str:
        return self._lexicon.phrase(word_forms(text)[:_MAX_WORDS])[0]

    def nearest(
        self,
        kind: SlotType | None,
        texts: Sequence[str],
        context: Context,
        weights: Sequence[float] | None = None,
    ) -> Match | None:
        """A code or a name, through wrong and lost characters. `texts` are the slot's in each hypothesis."""
        heard = defaultdict[str, float](float)
        weights = weights or [1 / rank for rank in range(1, len(texts) + 1)]
        for text, weight in zip(texts, weights, strict=True):
            if weight > 0 and to_key(said := heard_as(kind, text, context)):
                heard[said] += weight
        if not heard or not self._names:
            return None
        keys, names = self._keys
        is_code = kind in ("code", "phone")
        near = nearest(heard, keys, None if is_code else self._sound, names)
        best, cost = near[0]
        is_spelt = keys[best] in map(to_key, heard)
        reach = (_CODE_REACH if is_code else _NAME_REACH) * len(keys[best])
        if not is_spelt and (cost > reach or self._loosest != "sound"):
            return None
        rivals = {self._names[key][1]: None for key, other in near if other < cost + _MARGIN}
        value, *others = (self._entries[entry].value for entry in rivals)
        others = [other for other in others if other != value][:MAX_ALTERNATIVES]
        # `Alex` is one sound from `Alexa`, and is a name of its own.
        may_be_sure = is_code or is_spelt or self._sound(names[best]) in map(self._sound, heard)
        doubt = _TIE_DOUBT if others else None if may_be_sure and cost <= _SURE_COST else _ROUGH_DOUBT
        distance = min(Levenshtein.normalized_distance(to_key(said), keys[best]) for said in heard)
        match: MatchKind = "sound" if not is_spelt else "spelling"
        match = "exact" if self._names[best][0] in map(word_forms, heard) else match
        return Match(value, distance, match, tuple(others), doubt)

    def _reach_for(self, said: str) -> float:
        """In a long list some entry is near any short name by chance, so there a match must be closer."""
        spare = 1 - 1.4 * math.log10(len(self._names)) / len(said)
        return min(_NEVER_PAST, max(_ALWAYS_UP_TO, 0.3 * spare))

    def _best(self, near: Sequence[tuple[float, int]], kind: MatchKind) -> Match:
        least = near[0][0]
        values: list[Any] = []
        for distance, name in near:
            value = self._entries[self._names[name][1]].value
            if distance <= least + _TIE and len(values) <= MAX_ALTERNATIVES and value not in values:
                values.append(value)
        return Match(values[0], least, kind, tuple(values[1:]), _TIE_DOUBT if values[1:] else None)

    def _is_mishearing(self, heard: Forms, name: Forms, distance: float) -> bool:
        """Whether a recogniser would write these words for the name, rather than for something else."""
        if not distance:
            return True
        said, listed = _differing(heard, name)
        if not said or not listed:  # A word more or less makes another name.
            return False
        cost = min(
            sound_distance(one, other) * max(len(one), len(other))
            for one, other in product(self._lexicon.phrase(said), self._lexicon.phrase(listed))
        )
        if len(said) > len(listed):
            # A name that the recogniser lacks comes as several words that it has: `listen a pril`.
            return distance <= _SURE_UP_TO and cost <= _MAX_SPLIT
        if len(said) == len(listed) == 1 < len(name) and self._is_common(listed[0]):
            return cost <= _MAX_SPLIT  # In `light rose`, it is `light` that tells the entries apart.
        # A real word is itself. What the dictionary lacks may be a rare one too, such as a drug's name.
        is_real = all(form in self._lexicon for form in said)
        return not is_real and distance <= _SURE_UP_TO and cost <= _MAX_SLIP

    def _is_common(self, form: str) -> bool:
        """Whether this is a short word that several entries end in."""
        return len(self._lexicon.word(form)[0]) <= _MAX_SHORT_WORD and self._endings[form] > 1

    @cached_property
    def _endings(self) -> Counter[str]:
        return Counter(form for form, _ in {(forms[-1], entry) for forms, entry in self._names if forms[1:]})


def _differing(first: Forms, second: Forms) -> tuple[Forms, Forms]:
    """Each without the words that both start or end with."""
    while first and second and first[0] == second[0]:
        first, second = first[1:], second[1:]
    while first and second and first[-1] == second[-1]:
        first, second = first[:-1], second[:-1]
    return first, second
