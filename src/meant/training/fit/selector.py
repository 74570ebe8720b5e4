"""Fitting the selector, on sentences that the network has not been trained on."""

import random
from collections.abc import Sequence
from dataclasses import replace

from meant.calibration.fit import Case, fit_selector, with_share
from meant.model.ngrams import NGrams
from meant.model.scope import Scope
from meant.model.selector import PRIOR, Selector
from meant.parse.commands.scores import weigh
from meant.parse.decision.evidence import with_slots
from meant.text.words import Forms
from meant.training.augment.corpus import Corpus
from meant.training.augment.mishear import mishear
from meant.training.batches import Collator, predict
from meant.training.network.model import Network
from meant.training.rows import NO_INTENT, Row, Sentence, count_words


def calibrate(
    network: Network, collate: Collator, corpus: Corpus, scope: Scope, ngrams: NGrams, unseen: Sequence[Row]
) -> Selector:
    cases = _cases(network, collate, corpus, scope, ngrams, unseen)
    return with_share(fit_selector(PRIOR, cases), corpus.plan.config.out_of_scope_share)


def _cases(
    network: Network, collate: Collator, corpus: Corpus, scope: Scope, ngrams: NGrams, unseen: Sequence[Row]
) -> list[Case]:
    """The unseen rows as typed and as heard, each counting once in all, and out-of-scope text."""
    plan, rng = corpus.plan, random.Random(corpus.plan.config.seed)
    known = count_words(corpus.rows).keys() & plan.words.keys()
    unseen = rng.sample(unseen, min(len(unseen), 1000))
    pairs = [(row, one) for row in unseen for one in (row, *_as_heard(row, corpus, rng))]
    said, meant = [one for _, one in pairs], {id(one): _values(row.typed) for row, one in pairs}
    outside = [
        *(_gibberish(corpus, sorted(known), rng) for _ in range(30)),
        *plan.background[1::2],
        *plan.dev_out_of_scope,
    ]
    made_up = [replace(rng.choice(corpus.rows), typed=Sentence(forms), intent=NO_INTENT) for forms in outside]
    groups, decoder = collate.groups([*said, *made_up]), network.crf.decoder()
    vectors, scores, tag_scores = predict(network, collate, groups)
    with_tags = {row.intent for row in corpus.rows if row.typed.spans}
    read = {n for n, tag in enumerate(plan.tags) if plan.labels.slots[tag.usual].name in plan.values.types}
    cases = []
    for group, vector, own, tags in zip(groups, vectors.numpy(), scores.numpy(), tag_scores, strict=True):
        row, forms = group.row, group.row.typed.forms
        probabilities, evidence = weigh(scope, known, forms, vector, own, ngrams.scores(forms))
        is_right, slots_right = int(probabilities[: plan.labels.in_scope].argmax()) == row.intent, None
        if is_right and row.intent in with_tags and row.typed.spans is not None:
            spans, probability = decoder.decode(tags, row.intent)
            found = _values(Sentence(forms, [span for span, _ in spans]))
            evidence = with_slots(evidence, probability, [() if t in read else f for t, f in found], known)
            slots_right = found == meant[id(row)]
        weight = len(unseen) / len(made_up if row.intent == NO_INTENT else said)
        cases.append(Case(evidence, 0 <= row.intent < plan.labels.in_scope, is_right, slots_right, weight))
    return cases


def _values(sentence: Sentence) -> list[tuple[int, Forms]]:
    return [(tag, sentence.forms[start:stop]) for tag, start, stop in sentence.spans or ()]


def _as_heard(row: Row, corpus: Corpus, rng: random.Random) -> list[Row]:
    """Up to three transcripts. Simulated ones have about the word error rate of real speech."""
    if heard := row.texts[1:]:
        return [row.saying(row.heard_as(forms)) for forms in rng.sample(heard, min(3, len(heard)))]
    return [one for _ in range(2) for one in mishear(corpus, 0.2)(row, rng)]


def _gibberish(corpus: Corpus, known: Sequence[str], rng: random.Random) -> Forms:
    """A few of the encoder's words, or strings of the data's letters, in no order."""
    letters = "".join(rng.choices(known, k=20))
    if rng.random() < 0.5:
        return tuple("".join(rng.choices(letters, k=rng.randint(1, 6))) for _ in range(rng.randint(1, 3)))
    return corpus.mishearer.any_words(rng.randint(1, 6), rng)
