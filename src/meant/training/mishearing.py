"""Garbling typed text as a recogniser might, with its slots carried along."""

import random
from collections import Counter
from itertools import accumulate

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from meant.data.tags import to_runs, to_tags
from meant.training.rows import Sentence

_VOCABULARY_SIZE = 20_000
_NEIGHBOURS = 8
_CLEAN_SHARE = 0.4
_DROPPED, _ADDED = 0.15, 0.1


class Mishearer:
    """Swaps words for ones that are spelt alike, and drops or adds some."""

    def __init__(self, words: Counter[str], known_words: list[str], rate: float) -> None:
        """`words` are the training data's, and `known_words` the encoder's, commonest first."""
        common = [word for word, _ in words.most_common(_VOCABULARY_SIZE)]
        self._common = common
        self._cumulative = list(accumulate(words[word] for word in common))
        self._vocabulary = list(dict.fromkeys([*common, *known_words]))[:_VOCABULARY_SIZE]
        self._rate = rate
        self._neighbours: dict[str, list[str]] = {}

    def __call__(self, sentence: Sentence, rng: random.Random) -> Sentence:
        # Real errors cluster: many sentences come through whole, and some are badly broken.
        if not self._rate or sentence.runs is None or rng.random() < _CLEAN_SHARE:
            return sentence
        rate = rng.uniform(0, 2 * self._rate / (1 - _CLEAN_SHARE))
        heard: list[tuple[str, int]] = []
        for form, tag in zip(sentence.forms, to_tags(sentence.runs, len(sentence.forms)), strict=True):
            if rng.random() >= rate:
                heard.append((form, tag))
            elif (kind := rng.random()) < _ADDED:
                # Before an I the new word is inside the slot; before anything else it is outside.
                heard += [(self._any_word(rng), 0 if tag % 2 else tag), (form, tag)]
            elif kind >= _ADDED + _DROPPED:
                heard.append((rng.choice(self._alike(form)), tag))
        if not heard:
            return sentence
        return Sentence(tuple(form for form, _ in heard), to_runs([tag for _, tag in heard]))

    def _any_word(self, rng: random.Random) -> str:
        return rng.choices(self._common, cum_weights=self._cumulative)[0]

    def _alike(self, form: str) -> list[str]:
        if form not in self._neighbours:
            found = process.extract(
                form,
                self._vocabulary,
                scorer=Levenshtein.normalized_similarity,
                limit=_NEIGHBOURS + 1,
                score_cutoff=0.5,
            )
            self._neighbours[form] = [word for word, _, _ in found if word != form] or [form]
        return self._neighbours[form]
