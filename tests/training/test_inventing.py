import random

import torch
from tokenizers import Tokenizer, models, pre_tokenizers

from meant.runtime.features import Featuriser
from meant.training.inventing import Inventor

FRUITS, TOWNS = ([f"{kind}{i}" for i in range(30)] for kind in ("fruit", "town"))


def inventor(sentences):
    words = ["a", *FRUITS, *TOWNS]
    tokenizer = Tokenizer(models.WordLevel({word: i for i, word in enumerate(words)}, "a"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    vectors = torch.eye(3)[[0] + [1] * len(FRUITS) + [2] * len(TOWNS)]
    return Inventor(sentences, words, Featuriser(tokenizer, 64), vectors)


def test_new_words_are_mostly_near_the_old():
    sentence, rng = ("town0",) * 5, random.Random(0)
    invent = inventor([sentence])
    new = [word for _ in range(300) for word in invent(sentence, rng) if word != "town0"]
    assert 0.6 < sum(word in TOWNS for word in new) / len(new) < 1


def test_an_invented_sentence_is_neither_empty_nor_long():
    sentences, rng = [("town0",), ("fruit0",) * 50], random.Random(0)
    invent = inventor(sentences)
    lengths = {len(invent(sentence, rng)) for sentence in sentences * 200}
    assert (min(lengths), max(lengths)) == (1, 12)
