"""Fitting the selector, on sentences that the network has not been trained on."""

import random
from collections.abc import Sequence
from dataclasses import replace

from meant.calibration.fit import Case, fit_selector, scaled, with_share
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
    inside = [case.evidence for case in cases if case.in_scope]
    start = scaled(PRIOR, inside, bool(len(ngrams.rarity)), len(corpus.plan.rows) / len(scope.whitening))
    return with_share(fit_selector(start, cases), corpus.plan.config.out_of_scope_share)


def _cases(
    network: Network, collate: Collator, corpus: Corpus, scope: Scope, ngrams: NGrams, unseen: Sequence[Row]
) -> list[Case]:
    """The unseen rows as typed and as heard, each counting once in all.

    Made-up text is not among them. It is so much easier to tell than real out-of-scope text that it misleads.
    """
    plan, rng = corpus.plan, random.Random(corpus.plan.config.seed)
    outside = [
        replace(corpus.rows[0], typed=Sentence(forms), intent=NO_INTENT) for forms in plan.dev_out_of_scope
    ]
    rows = [*rng.sample(unseen, min(len(unseen), 1000)), *outside]
    said = [(row, [row, *_as_heard(row, corpus, rng)]) for row in rows]
    sources = {id(one): (row, 1 / len(versions)) for row, versions in said for one in versions}
    groups, decoder = collate.groups(one for _, versions in said for one in versions), network.crf.decoder()
    vectors, scores, tag_scores = predict(network, collate, groups)
    known = count_words(corpus.rows).keys() & plan.words.keys()
    with_tags = {row.intent for row in corpus.rows if row.typed.spans}
    checked = plan.values.types.keys() | plan.values.lists.keys()
    free = {n for n, tag in enumerate(plan.tags) if plan.labels.slots[tag.usual].name not in checked}
    cases = []
    for group, vector, own, tags in zip(groups, vectors.numpy(), scores.numpy(), tag_scores, strict=True):
        row, forms, (source, weight) = group.row, group.row.typed.forms, sources[id(group.row)]
        probabilities, evidence = weigh(scope, known, forms, vector, own, ngrams.scores(forms))
        is_right, slots_right = int(probabilities[: plan.labels.in_scope].argmax()) == row.intent, None
        meant = _values(source.typed)
        # A type or a list would notice its value being misheard, or mend it.
        is_noticed = not {one for one in meant if one[0] not in free} <= set(_values(row.typed))
        if is_right and row.intent in with_tags and row.typed.spans is not None and not is_noticed:
            spans, probability = decoder.decode(tags, row.intent)
            found = _values(Sentence(forms, [span for span, _ in spans]))
            evidence = with_slots(evidence, probability, sum(tag in free for tag, _ in found))
            slots_right = found == meant
        cases.append(Case(evidence, 0 <= row.intent < plan.labels.in_scope, is_right, slots_right, weight))
    return cases


def _values(sentence: Sentence) -> list[tuple[int, Forms]]:
    return [(tag, sentence.forms[start:stop]) for tag, start, stop in sentence.spans or ()]


def _as_heard(row: Row, corpus: Corpus, rng: random.Random) -> list[Row]:
    """Up to three transcripts. Simulated ones have about the word error rate of real speech."""
    if heard := row.texts[1:]:
        return [row.saying(row.heard_as(forms)) for forms in rng.sample(heard, min(3, len(heard)))]
    return [one for _ in range(2) for one in mishear(corpus, 0.2)(row, rng)]
