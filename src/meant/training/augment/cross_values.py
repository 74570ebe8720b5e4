"""Slots that may all hold a number, in new orders: "for four at six" and "at four for six"."""

import random
from collections import defaultdict
from collections.abc import Iterator

from meant.text.fields import SlotType
from meant.text.words import word_forms
from meant.training.augment.corpus import Augmentation, Corpus
from meant.training.plan import Plan
from meant.training.rows import Row, Sentence
from meant.values.mentions import is_link
from meant.values.tokens import tokenise
from meant.values.typed import MOMENT_TYPES, draw_phrase, read_text

_NUMBER_LIKE = ("number", "ordinal", "time", "datetime", "duration")
# So many times `swap_values` are made for each row of the data. They go to the intents with two such slots.
_SHARE, _MOST = 0.75, 3
# The shares of their values that are ranges, and that are a number alone.
_BOUNDED, _BARE = 0.15, 0.55


def cross_values(corpus: Corpus) -> Augmentation:
    """Sentences that start as the row does, and go on with the slots of other examples."""
    plan = corpus.plan
    phrases: dict[int, dict[int, list[Sentence]]] = defaultdict(lambda: defaultdict(list))
    for row in corpus.rows if plan.values.types else ():
        for tag, phrase in _phrases(row, plan):
            phrases[row.intent][tag].append(phrase)

    def kind(intent: int, tag: int) -> SlotType | None:
        return plan.values.types.get(plan.label(tag, intent).name)

    alike = {i: [tag for tag in tags if kind(i, tag) in _NUMBER_LIKE] for i, tags in phrases.items()}
    crossed = sum(len(alike.get(row.intent, ())) > 1 for row in corpus.rows)
    rate = min(_MOST, _SHARE * (plan.config.swap_values or 0) * len(corpus.rows) / max(1, crossed))

    def renewed(phrase: Sentence, intent: int, rng: random.Random) -> Sentence:
        ((tag, start, stop),) = phrase.spans or ()
        name, value = plan.label(tag, intent).name, corpus.draw_value(intent, tag, rng)
        if (own := kind(intent, tag)) and (way := rng.random()) < _BOUNDED:
            value = word_forms(draw_phrase(own, plan.context(name), rng, bounded=True)) or value
            start *= own not in MOMENT_TYPES  # A bound takes the place of `at`.
        elif own and tag in alike[intent] and way < _BOUNDED + _BARE:
            number = draw_phrase("number", plan.context(name), rng)
            value = word_forms(number) if read_text(own, number, plan.context(name)) else value
        return phrase[:start] + Sentence.value(value, tag) + phrase[stop:]

    def lead(row: Row) -> int:
        return next(span.start for _, phrase in _phrases(row, plan) for span in phrase.spans or ())

    def made(row: Row, rng: random.Random) -> Row:
        own, spans = phrases[row.intent], row.typed.spans
        tags = rng.sample(alike[row.intent], rng.randint(1, min(3, len(alike[row.intent]))))
        if (other := rng.choice(list(own))) not in tags and rng.random() < 0.6:
            tags.insert(rng.randint(0, len(tags)), other)
        head = row.typed[: spans[0].start - lead(row)] if spans else row.typed
        parts = [renewed(rng.choice(own[tag]), row.intent, rng) for tag in tags]
        parts.insert(rng.random() < 0.15, head)
        return row.saying(sum(parts, Sentence((), ())), with_intent=False)

    def augment(row: Row, rng: random.Random) -> list[Row]:
        count = int(rate + rng.random()) if len(alike.get(row.intent, ())) > 1 else 0
        return [made(row, rng) for _ in range(count)]

    return augment


def _phrases(row: Row, plan: Plan) -> Iterator[tuple[int, Sentence]]:
    """Each slot with the words that lead it, and a number with the word after it, which may be its unit."""
    forms, spans = row.typed.forms, row.typed.spans or ()
    for i, (tag, start, stop) in enumerate(spans):
        name, free = plan.label(tag, row.intent).name, spans[i - 1].stop if i else 0
        limit = spans[i + 1].start - 1 if spans[i + 1 :] else len(forms)
        is_linked = start > 1 and all(map(is_link, tokenise(forms[start - 2], plan.context(name).language)))
        has_unit = stop < limit and plan.values.types.get(name) == "number"
        yield tag, row.typed[max(free, start - 1 - is_linked) : stop + has_unit]
