"""Garbling typed text as a recogniser might."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, groupby
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from meant.sound.distance import sound_distance
from meant.sound.lexicon import Lexicon
from meant.text.alignment import align
from meant.text.tags import WordSpan, to_spans, to_tags
from meant.text.words import Forms, split_words, word_forms

MAX_MISHEAR_RATE = 0.5

_VOCABULARY_SIZE = 20_000
_SHORTLIST = 24
_CLEAN_SHARE = 0.4
_KINDS = {"swap": 40, "drop": 27, "add": 10, "merge": 8, "split": 5, "guess": 10}
_RARE = 3
# Kaldi and Vosk write <unk> or [unk] for a word outside their vocabulary.
_UNKNOWN = ("unk",)
_LONGEST_CONFUSION = 3


class Edit(NamedTuple):
    """The words from `start` to `stop` were heard as `heard`. Where the two are equal, words were added."""

    start: int
    stop: int
    heard: Forms


class Mishearer:
    """Swaps words for ones that sound alike, or for likely ones, and splits, merges, drops and adds words."""

    def __init__(self, lexicon: Lexicon, words: Mapping[str, int], tokens: Mapping[str, int]) -> None:
        """`words` are the training data's with their counts, and `tokens` the encoder's with their ids."""
        self._lexicon, self._tokens = lexicon, tokens
        self._words = dict(Counter(words).most_common(_VOCABULARY_SIZE))
        self._common, self._cumulative = list(self._words), list(accumulate(self._words.values()))
        self._alikes: dict[Forms, dict[Forms, float]] = {}
        self._halves: dict[str, dict[Forms, float]] = {}
        self._confusions: defaultdict[Forms, Counter[Forms]] = defaultdict(Counter)

    def learn(self, pairs: Iterable[tuple[Forms, Forms]]) -> None:
        """Note a real recogniser's mistakes, from pairs of what was said and what was heard."""
        for said, heard in pairs:
            aligned = [
                (() if i is None else (said[i],), () if j is None else (heard[j],))
                for i, j in align(said, heard)
            ]
            for right, span in groupby(aligned, lambda pair: pair[0] == pair[1]):
                lost, found = (sum(side, ()) for side in zip(*span, strict=True))
                if not right and 1 <= len(lost) <= 2 and len(found) <= _LONGEST_CONFUSION:
                    self._confusions[lost][found] += 1

    def with_slots(
        self, forms: Forms, spans: Sequence[WordSpan], rate: float, rng: random.Random
    ) -> tuple[Forms, list[WordSpan]]:
        """A garbled sentence, and its slots as they now lie."""
        tags = to_tags(spans, len(forms))
        words = list(forms)
        edges = {edge for span in spans for edge in (span.start, span.stop)}
        for start, stop, heard in reversed(self._edits(forms, edges, rate, rng)):
            tag = tags[start]
            inside = tag + tag % 2
            if start == stop:  # Before an I the new word is inside the slot; before anything else, outside.
                tag = inside = 0 if tag % 2 else tag
            elif not heard and tag % 2 and tags[stop : stop + 1] == [inside]:
                tags[stop] = tag
            words[start:stop], tags[start:stop] = heard, [tag, *[inside] * len(heard)][: len(heard)]
        return tuple(words), to_spans(tags)

    def text(self, text: str, rate: float, rng: random.Random) -> str:
        """The text with some words garbled, and the rest as it was typed."""
        words = split_words(text)
        for start, stop, heard in reversed(self._edits(tuple(word.form for word in words), (), rate, rng)):
            begin = words[start].start
            end = words[stop - 1].end if stop > start else begin
            text = _joined(_joined(text[:begin], *heard), text[end:])
        return text

    def any_words(self, count: int, rng: random.Random) -> Forms:
        """Words of the language, whether rare or common."""
        return tuple(_draw(self._vocabulary[sound], rng)[0] for sound in rng.choices(self._sounds, k=count))

    def words(self) -> list[str]:
        """The words of the language and of the data, roughly the commonest first."""
        return [word for sound in self._sounds for (word,) in self._vocabulary[sound]]

    def _edits(self, forms: Forms, edges: Collection[int], rate: float, rng: random.Random) -> list[Edit]:
        """On average the share `rate` of words is hit. No edit crosses an edge, and some word is left."""
        # Real errors cluster: many sentences come through whole, and some are badly broken.
        if not rate or rng.random() < _CLEAN_SHARE:
            return []
        rate = rng.uniform(0, 2 * rate / (1 - _CLEAN_SHARE))
        edits, start = [], 0
        while start < len(forms):
            words = forms[start : start + (1 if start + 1 in edges else 2)]
            count, heard = self._mistake(words, rng) if rng.random() < rate else (1, words[:1])
            if heard != words[:count]:
                edits.append(Edit(start, start + count, heard))
            start += count or 1
        return edits if len(forms) + sum(len(e.heard) - e.stop + e.start for e in edits) else []

    def _mistake(self, words: Forms, rng: random.Random) -> tuple[int, Forms]:
        """How many of the next one or two words are lost, and what is heard in their place."""
        for said in dict.fromkeys((words, words[:1])):
            if (seen := self._confusions.get(said)) and rng.random() * (seen.total() + 2) < seen.total():
                return len(said), _draw(seen, rng)
        kind = rng.choices(list(_KINDS), list(_KINDS.values()))[0]
        if kind == "drop":
            return 1, ()
        if kind == "guess" and self._words.get(words[0], 0) <= _RARE and rng.random() < 0.5:
            return 1, _UNKNOWN
        if kind in ("add", "guess"):
            return int(kind == "guess"), tuple(rng.choices(self._common, cum_weights=self._cumulative))
        if kind == "merge" and len(words) == 2 and (merged := self._alike(words)):
            return 2, _draw(merged, rng)
        choices = (kind == "split" and self._split(words[0])) or self._alike(words[:1])
        return 1, _draw(choices, rng) if choices else ()

    @cached_property
    def _vocabulary(self) -> dict[str, dict[Forms, float]]:
        """Words by their sound, each with a rough measure of how often it is said."""
        ranked = (token.lstrip("▁Ġ") for token in sorted(self._tokens, key=self._tokens.__getitem__))
        spoken = (word for word in ranked if word in self._lexicon or not self._lexicon.text)
        known = [word for word in dict.fromkeys(spoken) if word.isalpha()][:_VOCABULARY_SIZE]
        shares = Counter({word: 0.1 / (rank + 100) for rank, word in enumerate(known)})
        shares.update({word: count / self._cumulative[-1] for word, count in self._words.items()})
        by_sound: dict[str, dict[Forms, float]] = {}
        for word, share in shares.items():
            if word in self._words or word_forms(word) == (word,):
                by_sound.setdefault(self._lexicon.word(word)[0], {})[(word,)] = math.sqrt(share)
        return by_sound

    @cached_property
    def _sounds(self) -> list[str]:
        """Commonest first, as those win ties for the shortlist."""
        return sorted(self._vocabulary, key=lambda sound: -max(self._vocabulary[sound].values()))

    def _alike(self, words: Forms) -> dict[Forms, float]:
        if words not in self._alikes:
            said = self._lexicon.phrase(words)[0]
            near = process.extract(
                said,
                self._sounds,
                scorer=Levenshtein.distance,
                limit=_SHORTLIST,
                score_cutoff=(len(said) + 1) // 2,
            )
            self._alikes[words] = {
                other: weight * closeness
                for sound, _, _ in near
                for closeness in [math.exp(-9 * sound_distance(said, sound))]
                for other, weight in self._vocabulary[sound].items()
                if other != words
            }
        return self._alikes[words]

    def _split(self, word: str) -> dict[Forms, float]:
        if word not in self._halves:
            said, known = self._lexicon.word(word)[0], self._vocabulary
            self._halves[word] = {
                first + second: a * b
                for cut in range(1, len(said))
                for first, a in known.get(said[:cut], {}).items()
                for second, b in known.get(said[cut:], {}).items()
            }
        return self._halves[word]


def _draw(weights: Mapping[Forms, float], rng: random.Random) -> Forms:
    return rng.choices(list(weights), list(weights.values()))[0]


def _joined(text: str, *more: str) -> str:
    """A space is put in only where words would run together, so none comes between Chinese characters."""
    for part in more:
        apart = word_forms(text[-1:] + part[:1]) == word_forms(text[-1:]) + word_forms(part[:1])
        text += part if apart else f" {part}"
    return text
