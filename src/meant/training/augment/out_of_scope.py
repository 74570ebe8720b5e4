"""Requests for something else, near in form: "cancel my appointment" becomes "cancel my gym membership"."""

import random
from collections import Counter
from dataclasses import replace

from meant.training.augment.corpus import Augmentation, Corpus
from meant.training.rows import NO_INTENT, Row, Sentence


def out_of_scope(corpus: Corpus) -> Augmentation:
    """It replaces what an intent is about: a word outside the slots that is common in it alone, or nearly."""
    plan, sizes = corpus.plan, Counter(row.intent for row in corpus.rows)
    uses = Counter((form, row.intent) for row in corpus.rows for form in set(row.typed.forms))
    common = {key for key, count in uses.items() if count >= max(3, sizes[key[1]] / 4)}
    spread = Counter(form for form, _ in common)
    sentences, intent = plan.background, plan.labels.intent_numbers.get(None, NO_INTENT)

    def augment(row: Row, rng: random.Random) -> list[Row]:
        said = row.typed
        topics = [
            i
            for i, form in enumerate(said.forms)
            if (form, row.intent) in common and spread[form] <= 2 and not said[i : i + 1].spans
            if i and (len(form) > 3 or not form.isascii())
        ]
        if topics and plan.things and rng.random() < 0.7:
            start = next((span.start for span in said.spans or () if span.stop == topics[-1]), topics[-1])
            rest = said.forms[topics[-1] + 1 :] if rng.random() < 0.3 else ()
            forms = said.forms[:start] + rng.choice(plan.things) + rest
        elif sentences:
            forms = rng.choice(sentences)
        else:
            return []
        return [replace(row, typed=Sentence(forms), intent=intent, soft_targets=None)]

    return augment
