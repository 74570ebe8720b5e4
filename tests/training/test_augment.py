import random

import pytest
import torch
from samples import example, plan

import meant
from meant.text.tags import Cue
from meant.training.augment import as_spoken
from meant.training.augment.ask_about import ask_about
from meant.training.augment.corpus import Corpus
from meant.training.augment.exclude import exclude
from meant.training.augment.invent import invent
from meant.training.augment.negate import negate
from meant.training.augment.ramble import ramble
from meant.training.augment.refuse import refuse
from meant.training.augment.restrict import restrict
from meant.training.augment.shorten import shorten
from meant.training.augment.swap_values import swap_values
from meant.training.cue_loss import cue_losses
from meant.training.rows import NO_INTENT, VALUE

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


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("en", "i want a table on [{}](day) outside"),
        ("de", "ich möchte einen Tisch am [{}](day) buchen"),
        ("es", "quiero una mesa el [{}](day) fuera"),
        ("fr", "je veux une table le [{}](day) dehors"),
        ("zh", "我想订[{}](day)的桌子"),
    ],
)
def test_every_language_gets_every_cue_and_slots_stay_on_their_words(language, marked):
    days = ["alfa", "bravo bis", "charlie"]
    given = corpus(
        [example(marked.format(day), "book") for day in days], ["word"], language=language, mishear=0.0
    )
    made = [row.typed for row in drawn(as_spoken(given), given.rows[0], 600)]
    assert {cue for sentence in made for cue in sentence.cues} == {*Cue, VALUE}
    assert all(len(sentence.word_cues) == len(sentence) for sentence in made)
    values = {
        s.forms[start:stop] for s in made for _, start, stop in s.spans or () if not s[start:stop].is_marked
    }
    assert values == {tuple(day.split()) for day in days}


def test_what_the_examples_teach_is_not_negated_or_excluded():
    texts = [
        "stop",
        "don't stop",
        "tea with [milk](extra)",
        "tea with [lemon](extra)",
        "tea but not [sugar](extra)",
    ]
    given = corpus([example(text, text[:3]) for text in texts], language="en")

    def said(augment, row, cue):
        made = [new.typed for new in drawn(augment(given), given.rows[row], 500)]
        return " / ".join(" ".join(sentence.forms) for sentence in made if cue in sentence.cues)

    assert "don t stop" not in said(negate, 1, Cue.NEGATION)
    assert "don t stop" not in said(negate, 0, Cue.NEGATION)
    assert "don t tea" in said(negate, 2, Cue.NEGATION)
    assert "but not lemon" not in said(exclude, 2, Cue.EXCLUDED)
    assert "except lemon" in said(exclude, 2, Cue.EXCLUDED)


def test_a_shortened_command_keeps_the_word_that_tells_its_intent():
    texts = {"please {} my visit on [monday](day)", "{} my table for [friday](day)"}
    given = corpus([example(text.format(verb), verb) for verb in ("book", "drop") for text in sorted(texts)])
    assert {row.typed.forms for row in drawn(shorten(given), given.rows[0])} == {("book", "monday")}


def test_a_question_about_a_command_is_out_of_scope_unless_the_examples_ask_such():
    given = corpus([example("i want to pay", "pay"), example("how much is it", "price")], language="en")
    made = drawn(ask_about(given), given.rows[0], 300)
    texts = {" ".join(row.typed.forms) for row in made}
    assert {row.intent for row in made} == {NO_INTENT}
    assert "what happens if i pay" in texts
    assert not any(text.startswith("how much") for text in texts)


def marked(augment, given, row, cue):
    """The words that it marks so, in each of many sentences."""
    made = [new.typed for new in drawn(augment(given), given.rows[row], 1500)]
    return {" ".join(f for f, c in zip(one.forms, one.word_cues, strict=True) if c == cue) for one in made}


def test_what_an_intent_leaves_outside_its_slots_is_no_restriction_of_it():
    texts = {"off": "lights off", "lost": "i travel tomorrow", "pay": "pay before [friday](due)"}
    given = corpus([example(text, intent) for intent, text in texts.items()], language="en")
    off, lost, pay = (marked(restrict, given, row, Cue.RESTRICTION) for row in range(3))
    assert ("tomorrow" in off, "tomorrow" in lost) == (True, False)
    assert ("after" in pay, "before" in pay) == (True, False)


@pytest.mark.parametrize(
    ("language", "days"),
    [
        ("en", ["friday", "monday"]),
        ("de", ["freitag", "montag"]),
        ("es", ["viernes", "lunes"]),
        ("fr", ["vendredi", "lundi"]),
        ("zh", ["周 五", "周 一"]),
    ],
)
def test_only_a_day_or_a_time_is_turned_down(language, days):
    examples = [example(f"[{day}](day) x [{name}](name)", "a") for day, name in zip(days, "yz", strict=True)]
    assert marked(refuse, corpus(examples, language=language), 0, Cue.EXCLUDED) == {*days, ""}


def test_being_away_is_no_refusal_where_the_examples_say_so():
    examples = [example(f"i'm away [{day}](start)", "leave") for day in ("friday", "monday")]
    cues = marked(refuse, corpus(examples, language="en"), 0, Cue.EXCLUSION)
    assert ("i m busy" in cues, "i m away" in cues) == (True, False)


def test_a_request_said_twice_over_never_fills_a_slot_twice():
    given = corpus(
        [example(text, "a") for text in ("a table for [two](people)", "book", "for [six](people)")]
    )
    made = [row.typed for row in drawn(ramble(given), given.rows[0])]
    assert {" ".join(one.forms) for one in made} == {"a table for two book", "book a table for two"}
    assert not any(one.is_marked for one in made)


def test_a_word_of_a_slot_may_be_plain_or_a_restriction_and_nothing_else():
    scores = 20 * torch.eye(len(Cue))[:, None]
    losses = cue_losses(scores, torch.full((len(Cue), 1), VALUE), torch.ones(len(Cue), 1))
    assert [cue for cue in Cue if losses[cue] < 1] == [Cue.KEEP, Cue.RESTRICTION]
