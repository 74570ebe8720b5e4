"""From each word's cue scores to the commands that a text holds, without the words that were not meant."""

from bisect import bisect, bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from meant.model.graphs import Floats
from meant.model.maths import softmax
from meant.reasons import Doubt
from meant.text.tags import Cue
from meant.text.words import Word

MAX_COMMANDS = 10

_KEPT = (Cue.KEEP, Cue.START, Cue.EXCLUDED)
# With this lead over every other score, a word is plain beyond doubt.
_PLAIN_BY = 5.0
NEGATED = Doubt("negated", "the text may be negated")
SEVERAL = Doubt("several_commands", "the text may hold another command")
CORRECTED = Doubt("correction", "the text may take words back, or rule a value out")
# From these probabilities each is worth asking about. Plain commands seldom look even slightly negated.
_ASK_FROM = {"negated": 0.05, "several_commands": 0.3, "correction": 0.3}


class Suspicion(NamedTuple):
    """Another reading of a clause, which may change its meaning."""

    doubt: Doubt
    risk: float
    """Its probability."""
    at: int | None = None
    """The position in the clause's words at which another command would start, or take over."""


class Clause(NamedTuple):
    """One command's words."""

    words: Sequence[Word]
    start: int
    end: int
    excluded: frozenset[int] = frozenset()
    """The positions in `words` of values that were ruled out."""
    negated: bool = False
    suspicions: Sequence[Suspicion] = ()
    said: Sequence[tuple[Word, int]] = ()
    """Each word with its cue, those that were dropped too. It is empty for a plain command."""

    @classmethod
    def whole(cls, words: Sequence[Word]) -> "Clause":
        return cls(words, words[0].start, words[-1].end)

    @property
    def risk(self) -> float:
        return max([one.risk for one in self.suspicions], default=0.0)

    @property
    def doubt(self) -> Doubt | None:
        """The first that is likely enough to ask about."""
        return next((one.doubt for one in self.suspicions if one.risk >= _ASK_FROM[one.doubt.code]), None)

    def suspecting(self, *more: Suspicion) -> "Clause":
        return self._replace(suspicions=(*self.suspicions, *more))


def meant_or_not(cue_scores: Floats) -> Floats:
    """The scores without those of restrictions, which are meant as plain words are."""
    scores = cue_scores[:, : Cue.RESTRICTION].copy()
    for restricting in cue_scores.T[Cue.RESTRICTION :]:
        np.logaddexp(scores[:, Cue.KEEP], restricting, out=scores[:, Cue.KEEP])
    return scores


def is_plain(cue_scores: Floats) -> bool:
    return bool((cue_scores[:, 1:] - cue_scores[:, :1]).max() < -_PLAIN_BY)


def split_clauses(words: Sequence[Word], cue_scores: Floats, tags: Sequence[int]) -> list[Clause]:
    """`tags` are the words' likeliest slot tags."""
    probabilities = softmax(cue_scores)
    cues = _likeliest(probabilities)
    if Cue.REPAIR in cues:
        _close_repairs(cues, probabilities)
        _widen_repairs(cues, tags)
    kept = [i for i, cue in enumerate(cues) if cue in _KEPT]
    if not kept:
        # "Never mind" may be an intent by itself. Anything longer was a command, and has been taken back.
        withdrawn = len(words) > 4 and (Cue.REPAIR in cues or Cue.NEGATION in cues)
        return [Clause.whole(words).suspecting(Suspicion(CORRECTED, float(withdrawn)))]
    # A command starts after the last join between two kept words. What follows a join is the next one's.
    starts = [0]
    for before, after in pairwise(kept):
        joins = [i + 1 for i in range(before + 1, after) if cues[i] == Cue.JOIN]
        starts += joins[-1:] or [after] * (cues[after] == Cue.START)
    edges = [*starts[:MAX_COMMANDS], len(words)]
    clauses = [_clause(words[a:b], cues[a:b], probabilities[a:b]) for a, b in pairwise(edges)]
    if len(starts) > MAX_COMMANDS:
        doubt = Doubt("several_commands", f"the text is past the limit of {MAX_COMMANDS} commands")
        clauses[-1] = clauses[-1]._replace(suspicions=[Suspicion(doubt, 1.0)])
    return clauses


def _likeliest(probabilities: NDArray[np.float64]) -> list[int]:
    """A word is first kept or dropped, since the reasons for dropping it may share the vote."""
    is_kept = np.isin(np.arange(probabilities.shape[1]), _KEPT)
    keeps = probabilities[:, is_kept].sum(1) > 0.5
    cues: list[int] = np.where(is_kept == keeps[:, None], probabilities, -1).argmax(1).tolist()
    return cues


def _close_repairs(cues: list[int], probabilities: NDArray[np.float64]) -> None:
    """A few doubtful words inside a repair are part of a cue that training never had."""
    dropped = [i for i, cue in enumerate(cues) if cue in (Cue.FILLER, Cue.REPAIR)]
    for before, after in pairwise(dropped):
        if 1 < after - before <= 4 and Cue.REPAIR in (cues[before], cues[after]):
            inside = range(before + 1, after)
            if all(cues[i] == Cue.KEEP for i in inside) and probabilities[inside, Cue.KEEP].mean() < 0.85:
                cues[before : after + 1] = [Cue.REPAIR] * (after + 1 - before)


def _widen_repairs(cues: list[int], tags: Sequence[int]) -> None:
    """Where a value follows a repair, the whole of the value that it replaces is taken back."""
    for is_repair, group in groupby(range(len(cues)), [cue == Cue.REPAIR for cue in cues].__getitem__):
        start, stop = (positions := list(group))[0], positions[-1] + 1
        if is_repair and stop < len(cues) and tags[stop]:
            begin = tags[stop] - (tags[stop] + 1) % 2
            while start and begin not in tags[start:stop] and tags[start - 1] in (begin, begin + 1):
                start -= 1
                cues[start] = Cue.REPAIR


def _clause(words: Sequence[Word], cues: Sequence[int], probabilities: NDArray[np.float64]) -> Clause:
    kept = [i for i, cue in enumerate(cues) if cue in _KEPT]
    # A correction with nothing after it takes the command back.
    negated = Cue.NEGATION in cues or Cue.REPAIR in cues[kept[-1] :]
    said = [i for i, cue in enumerate(cues) if cue not in (Cue.FILLER, Cue.JOIN)]
    return Clause(
        [words[i] for i in kept],
        words[said[0]].start,
        words[said[-1]].end,
        frozenset(position for position, i in enumerate(kept) if cues[i] == Cue.EXCLUDED),
        negated,
        list(_suspicions(cues, probabilities, kept, negated)),
        list(zip(words, cues, strict=True)),
    )


def _suspicions(
    cues: Sequence[int], probabilities: NDArray[np.float64], kept: Sequence[int], negated: bool
) -> Iterator[Suspicion]:
    """The weightiest kind first."""
    if not negated:
        yield Suspicion(NEGATED, float(probabilities[[cue != Cue.JOIN for cue in cues], Cue.NEGATION].max()))
    joins = probabilities[:, [Cue.JOIN, Cue.START]].sum(1).tolist()
    yield from (Suspicion(SEVERAL, joins[i], bisect_left(kept, i)) for i in range(kept[0] + 1, kept[-1]))
    # A cue alone rules out, or takes back, something that was not found.
    yield Suspicion(CORRECTED, float(Cue.EXCLUSION in cues and Cue.EXCLUDED not in cues))
    is_alone = cues.count(Cue.REPAIR) == 1
    for i, (cue, each) in enumerate(zip(cues, probabilities.tolist(), strict=True)):
        if cue == Cue.REPAIR:
            yield Suspicion(CORRECTED, 1.0 if is_alone else sum(each[c] for c in _KEPT), bisect(kept, i))
        elif cue in (Cue.KEEP, Cue.START):
            yield Suspicion(CORRECTED, excludes := each[Cue.EXCLUSION] + each[Cue.EXCLUDED])
            yield Suspicion(CORRECTED, excludes + each[Cue.REPAIR], bisect(kept, i))
