"""Carrying slots from the typed text to a transcript of it."""

from collections.abc import Sequence
from itertools import groupby

from rapidfuzz.distance import Levenshtein

from meant.text.tags import WordSpan

Pair = tuple[int | None, int | None]

# Between one edit and two: unlike words still pair up rather than be deleted and inserted.
_WORST_SUBSTITUTION = 1.5


def align(said: Sequence[str], heard: Sequence[str]) -> list[Pair]:
    """Pair the positions of two sentences by edit distance. `None` stands opposite a lost or added word."""
    if said == heard:
        return [(i, i) for i in range(len(said))]

    def substitution(i: int, j: int) -> float:
        return _WORST_SUBSTITUTION * Levenshtein.normalized_distance(said[i - 1], heard[j - 1])

    cost = [[float(i + j) for j in range(len(heard) + 1)] for i in range(len(said) + 1)]
    for i in range(1, len(said) + 1):
        for j in range(1, len(heard) + 1):
            cost[i][j] = min(cost[i - 1][j - 1] + substitution(i, j), cost[i - 1][j] + 1, cost[i][j - 1] + 1)

    pairs: list[Pair] = []
    i, j = len(said), len(heard)
    while i or j:
        if i and j and cost[i][j] == cost[i - 1][j - 1] + substitution(i, j):
            i, j = i - 1, j - 1
            pairs.append((i, j))
        elif i and cost[i][j] == cost[i - 1][j] + 1:
            i -= 1
            pairs.append((i, None))
        else:
            j -= 1
            pairs.append((None, j))
    return pairs[::-1]


def carry_slots(
    spans: Sequence[WordSpan], said: Sequence[str], heard: Sequence[str]
) -> list[WordSpan] | None:
    """The slots of `said` as spans of `heard`, or `None` where an error straddles a slot's edge.

    A slot runs from its first to its last aligned word, and is dropped if all its words were.
    """
    if not spans:
        return []
    pairs = align(said, heard)

    def is_error(pair: Pair) -> bool:
        i, j = pair
        return i is None or j is None or said[i] != heard[j]

    if any(wrong and _straddles(list(error), spans) for wrong, error in groupby(pairs, is_error)):
        return None
    carried = []
    for slot, start, stop in spans:
        found = [j for i, j in pairs if i is not None and j is not None and start <= i < stop]
        if found:
            carried.append(WordSpan(slot, found[0], found[-1] + 1))
    return carried


def _straddles(error: Sequence[Pair], spans: Sequence[WordSpan]) -> bool:
    """Whether words were merged or split at a slot's edge, so that the edge has no sure place."""
    said = [i for i, _ in error if i is not None]
    heard_count = sum(j is not None for _, j in error)
    if not said or heard_count in (0, len(said)):
        return False
    # A word that was split may have spilled over the edge beside it; merged words only over one between them.
    reach = 1 if heard_count > len(said) else 0
    return any(
        said[0] - reach < edge <= said[-1] + reach for span in spans for edge in (span.start, span.stop)
    )
