"""How likely the slots' values are. Every way to tag the words that gives the same values counts."""

from collections.abc import Sequence

import numpy as np

from meant.model.crf import SlotDecoder
from meant.parse.slots.drafts import Draft, Drafts
from meant.text.tags import WordSpan, covered_words, to_tags

_SURE_FROM = 0.98


def weigh_values(
    decoder: SlotDecoder, drafts: Drafts, tagged: Sequence[WordSpan], whole: float, intent: int
) -> float:
    """The probability that all values are right and none is missed. Each draft is given its own too.

    `tagged` are the slots of the best path, and `whole` is its probability.
    """
    if min([whole, *(draft.probability for draft in drafts.slots)]) >= _SURE_FROM:
        return whole
    scores, best = drafts.tag_scores, to_tags(tagged, len(drafts.words))
    allowed = np.zeros(scores.shape, dtype=bool)
    allowed[range(len(best)), best] = True
    spans = {draft: covered_words(drafts.words, draft.start, draft.end) for draft in drafts.slots}
    for draft, span in spans.items():
        if not span:
            continue
        tags = _tags(draft)
        if draft.is_plain:
            allowed[span.start : span.stop], draft.probability = True, max(draft.probability, _SURE_FROM)
            continue
        taken = {i for other, words in spans.items() if other is not draft for i in words}
        read = [covered_words(drafts.words, *one) for one in drafts.read if one[0] <= draft.start < one[1]]
        near = sorted({*range(max(0, span.start - 1), min(len(best), span.stop + 1))}.union(*read) - taken)
        if not near or not (draft.match or draft.has_own_edges):
            allowed[span.start : span.stop, tags] = True
            continue
        # A type or a list finds the same value from any one of its words.
        allowed[np.ix_(near, [0, *tags])] = True
        if draft.value and draft.value.measure:  # The `wife` of `me and my wife` is no name.
            allowed[span.start : span.stop] = True
        core = max(span, key=lambda i: (best[i] > 0, scores[i, tags].max() - scores[i, 0]))
        allowed[core] = False
        allowed[core, [*tags, best[core] or tags[0]]] = True
        if draft.probability < _SURE_FROM:
            own = np.ones_like(allowed)
            own[core] = allowed[core]
            draft.probability = decoder.probability(scores, intent, own)
    return decoder.probability(scores, intent, allowed)


def _tags(draft: Draft) -> list[int]:
    return [2 * tag + part for tag in (draft.tag, draft.twin) if tag is not None for part in (1, 2)]
