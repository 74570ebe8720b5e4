"""A command in the fewest words: "I'd like to cancel my visit on Monday" becomes "cancel Monday"."""

import random
from collections import Counter

from meant.training.augment.corpus import Augmentation, Corpus
from meant.training.rows import Row


def shorten(corpus: Corpus) -> Augmentation:
    """It keeps one value, and one word before it that is common in this intent and rare in others."""
    uses = Counter((form, row.intent) for row in corpus.rows for form in set(row.typed.forms))
    totals = Counter(form for row in corpus.rows for form in set(row.typed.forms))

    def augment(row: Row, rng: random.Random) -> list[Row]:
        if not (said := row.typed).spans:
            return []
        _, start, stop = rng.choice(said.spans)
        counts = {i: uses[said.forms[i], row.intent] for i in range(start) if not said[i : i + 1].spans}
        own = {i: count for i, count in counts.items() if count >= max(2, 0.8 * totals[said.forms[i]])}
        if not own:
            return []
        (at,) = rng.choices(list(own), list(own.values()))
        return [row.saying(said[at : at + 1] + said[start:stop])]

    return augment
