"""Sentences with no label, on which a student sees what its teacher makes of words that the data lacks."""

import random
from collections.abc import Callable
from functools import cache

import torch
from torch import Tensor
from torch.nn.functional import normalize

from meant.training.augment.corpus import Augmentation, Corpus
from meant.training.rows import Row, Sentence


def invent(corpus: Corpus, embed: Callable[[str], Tensor]) -> Augmentation:
    """The sentence, maybe ending as another does or cut to a phrase, with some words replaced."""
    words = corpus.mishearer.words()
    vectors = normalize(torch.stack([embed(word) for word in words]))

    @cache
    def neighbours(word: str) -> list[int]:
        return (vectors @ embed(word)).topk(min(20, len(words))).indices.tolist()

    def varied(word: str, rng: random.Random) -> str:
        if rng.random() < 0.1:
            return words[int(len(words) * rng.random() ** 3)]  # Mostly a common one.
        return words[rng.choice(neighbours(word))] if rng.random() < 0.3 else word

    def augment(row: Row, rng: random.Random) -> list[Row]:
        forms = row.typed.forms
        if rng.random() < 0.5:
            other = rng.choice(corpus.rows).typed.forms
            forms = forms[: rng.randint(1, len(forms))] + other[rng.randrange(len(other)) :]
        if rng.random() < 0.3:
            forms = forms[rng.randrange(len(forms)) :][: rng.randint(2, 6)]
        return [row.saying(Sentence(tuple(varied(form, rng) for form in forms[:12])))]

    return augment
