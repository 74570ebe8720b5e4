"""Saying not to do it: "don't cancel my appointment"."""

import random
from collections import Counter

from meant.text.tags import Cue
from meant.training.augment.corpus import Augmentation, Corpus
from meant.training.augment.templates import fill, rewrites
from meant.training.rows import Row


def negate(corpus: Corpus) -> Augmentation:
    """What the examples teach stays plain: with "don't stop" among them, "stop" is not negated so."""
    cues = corpus.cues
    negative_rows = [row for row in corpus.rows if cues.negated_in(row.typed.forms)]
    taught = {after for row in negative_rows for after in cues.negated_in(row.typed.forms) if after}
    beginnings = {after[:length] for after in taught for length in (1, 2, 3)}
    complaints = Counter(row.intent for row in negative_rows)
    # Beside "don't let me oversleep", the network needs many a "don't wake me" to tell the two apart.
    contested = [r for r in corpus.rows if complaints[r.intent] and not cues.negated_in(r.typed.forms)]

    def augment(row: Row, rng: random.Random) -> list[Row]:
        if is_contested := bool(contested) and rng.random() < 0.4:
            row = rng.choice(contested)
        if cues.negated_in(row.typed.forms):
            return []
        if rng.random() < 0.1 and (fitting := rewrites(cues.affirmations, row.typed)):
            template, parts = rng.choice(rng.choice(fitting))
            return [row.saying(fill(template, Cue.FILLER, parts))]
        # "I have no heating" may be what an intent is about, so its statements are not denied.
        fitting = rewrites(
            [*cues.negations, *(() if complaints[row.intent] > 1 else cues.denials)], row.typed
        )
        # A rule that knows how this sentence begins makes better grammar than one for any sentence.
        special = [rule for rule in fitting if sum(map(len, rule[0][1])) < len(row.typed)]
        if not fitting:
            return []
        rules = rng.choices(
            special if special and rng.random() < 0.6 else fitting, k=5 if is_contested else 1
        )
        template, parts = min(map(rng.choice, rules), key=lambda option: len(option[0]))
        sentence = fill(template, Cue.NEGATION, parts)
        for after in cues.negated_in(sentence.forms):
            if after in beginnings or after[:1] in taught or after[:2] in taught:
                return []
        return [row.saying(sentence, with_intent=False)]

    return augment
