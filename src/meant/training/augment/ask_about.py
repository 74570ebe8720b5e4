"""Asking about a command is not giving it: "what happens if I cancel my appointment"."""

import random
from dataclasses import replace

from meant.text.tags import Cue
from meant.training.augment.corpus import Augmentation, Corpus
from meant.training.augment.templates import fill, rewrites
from meant.training.rows import NO_INTENT, Row, Sentence


def ask_about(corpus: Corpus) -> Augmentation:
    """A question that begins as one of the examples does may be in scope, and is not made."""
    taught = {row.typed.forms[:2] for row in corpus.rows if row.intent < corpus.plan.labels.in_scope}
    intent = corpus.plan.labels.intent_numbers.get(None, NO_INTENT)

    def augment(row: Row, rng: random.Random) -> list[Row]:
        if not (fitting := rewrites(corpus.cues.questions, row.typed)):
            return []
        template, parts = rng.choice(rng.choice(fitting))
        forms = fill(template, Cue.KEEP, parts).forms
        if forms[:2] in taught:
            return []
        return [replace(row, typed=Sentence(forms), intent=intent, soft_targets=None)]

    return augment
