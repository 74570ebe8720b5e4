"""Sentences with no label, on which a student sees what its teacher makes of words that the data lacks."""

import random
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import normalize

from meant.data.words import Forms
from meant.runtime.features import Featuriser

_JOINED, _CROPPED = 0.5, 0.3
_ANY_WORD, _NEAR_WORD = 0.1, 0.3
_NEIGHBOURS = 20
_LONGEST = 12


class Inventor:
    def __init__(
        self, sentences: Sequence[Forms], words: Sequence[str], featuriser: Featuriser, token_vectors: Tensor
    ) -> None:
        """`words` are the language's, commonest first."""
        self._sentences, self._words, self._featuriser = sentences, words, featuriser
        self._token_vectors = token_vectors
        self._vectors = normalize(torch.stack([self._vector(word) for word in words]))
        self._neighbours: dict[str, list[int]] = {}

    def __call__(self, start: Forms, rng: random.Random) -> Forms:
        """The sentence, maybe ending as another does or cut to a phrase, with some words replaced."""
        forms = start
        if rng.random() < _JOINED:
            other = rng.choice(self._sentences)
            forms = forms[: rng.randint(1, len(forms))] + other[rng.randrange(len(other)) :]
        if rng.random() < _CROPPED:
            forms = forms[rng.randrange(len(forms)) :][: rng.randint(2, 6)]
        return tuple(self._varied(form, rng) for form in forms[:_LONGEST])

    def _varied(self, word: str, rng: random.Random) -> str:
        if rng.random() < _ANY_WORD:
            return self._words[int(len(self._words) * rng.random() ** 3)]  # Mostly a common one.
        if rng.random() >= _NEAR_WORD:
            return word
        if word not in self._neighbours:
            likeness = self._vectors @ self._vector(word)
            self._neighbours[word] = likeness.topk(min(_NEIGHBOURS, len(likeness))).indices.tolist()
        return self._words[rng.choice(self._neighbours[word])]

    def _vector(self, word: str) -> Tensor:
        return self._token_vectors[list(self._featuriser.pieces(word))].sum(0)
