import random

import torch
from samples import example, plan

import meant
from meant.training.augment.corpus import Corpus
from meant.training.augment.invent import invent
from meant.training.augment.swap_values import swap_values

FRUITS, TOWNS = ([f"{kind}{a}{b}" for a in "bcdfg" for b in "aeiouy"] for kind in ("fruit", "town"))


def corpus(examples, vocabulary=(), **settings):
    made = plan(examples, **settings)
    return Corpus.of(made, made.rows, {word: i for i, word in enumerate(vocabulary)})


def drawn(augment, row, times=100):
    rng = random.Random(0)
    return [new for _ in range(times) for new in augment(row, rng)]


def test_a_value_that_decides_the_intent_stays_with_it():
    names = {"on": ["ada", "bo", "cy"], "off": ["di", "ed", "flo"]}
    examples = [example(f"[{s}](state) for [{n}](name)", s) for s in names for n in names[s]]
    given = corpus(meant.Dataset(examples, {"name": ["Mary Ann"]}), swap_values=1.0)
    made = [row.typed for row in drawn(swap_values(given), given.rows[0])]
    assert {sentence.forms[0] for sentence in made} == {"on"}
    values = {" ".join(s.forms[s.spans[1].start : s.spans[1].stop]) for s in made}
    assert values == {*names["on"], *names["off"], "mary ann"}


def invented(*texts):
    given = corpus([example(text, "a") for text in texts], [*FRUITS, *TOWNS])
    augment = invent(given, lambda word: torch.eye(2)[int(word in TOWNS)])
    return [new.typed.forms for row in given.rows for new in drawn(augment, row, 300)]


def test_invented_words_are_mostly_near_the_old():
    new = [word for forms in invented("townba " * 5) for word in forms if word != "townba"]
    assert 0.6 < sum(word in TOWNS for word in new) / len(new) < 1


def test_an_invented_sentence_is_neither_empty_nor_long():
    lengths = set(map(len, invented("townba", "fruitba " * 50)))
    assert (min(lengths), max(lengths)) == (1, 12)
