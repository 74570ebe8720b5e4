"""Which requests are most worth labelling, and which fit no intent but are like one another."""

import heapq
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from meant.model.graphs import Floats
from meant.parse.result import Result
from meant.traffic.candidates import Candidate

_NEIGHBOURS, _CHUNK_SIZE = 30, 512
# Cosines: from the first a label says something of its neighbour, and from the second they form a group.
_RELATED_FROM, _GROUP_FROM = 0.4, 0.65
_MIN_GROUP, _MAX_GROUPS = 3, 20
_MIN_DOUBT, _MIN_DOUBT_UNACCEPTED = 0.01, 0.25


def doubt(result: Result) -> float:
    """One less the margin between the two likeliest answers, of which "out of scope" may be one."""
    confidences = [item.confidence for item in result.ranking]
    first, second, *_ = sorted([*confidences, 1 - sum(confidences)], reverse=True)
    return max(1 - (first - second), _MIN_DOUBT if result.decision == "accept" else _MIN_DOUBT_UNACCEPTED)


def _neighbours(candidates: Sequence[Candidate]) -> tuple[NDArray[np.intp], Floats]:
    """Each candidate's nearest, itself among them and nearest first, with their cosines."""
    vectors = np.stack([candidate.vector for candidate in candidates])
    count, numbers, cosines = min(_NEIGHBOURS, len(vectors)), [], []
    for start in range(0, len(vectors), _CHUNK_SIZE):
        all_cosines = vectors[start : start + _CHUNK_SIZE] @ vectors.T
        nearest = np.argpartition(-all_cosines, count - 1, axis=1)[:, :count]
        order = np.argsort(-np.take_along_axis(all_cosines, nearest, 1), axis=1, kind="stable")
        numbers.append(np.take_along_axis(nearest, order, 1))
        cosines.append(np.take_along_axis(all_cosines, numbers[-1], 1))
    return np.concatenate(numbers), np.concatenate(cosines)


def by_worth(candidates: Sequence[Candidate]) -> list[int]:
    """The candidates' numbers, the one most worth labelling first.

    This is greedy facility location. A request is worth the doubtful traffic that it resembles, itself
    included, and that nothing picked before resembles as much.
    """
    if not candidates:
        return []
    neighbours, cosines = _neighbours(candidates)
    likeness = ((cosines - _RELATED_FROM) / (1 - _RELATED_FROM)).clip(0, 1)
    doubts = np.array([doubt(candidate.result) for candidate in candidates])
    weights = doubts * np.sqrt([candidate.request.count for candidate in candidates])
    covered = np.zeros(len(candidates))

    def worth(i: int) -> float:
        near = neighbours[i]
        return float(doubts[i] * (weights[near] @ (likeness[i] - covered[near]).clip(min=0)))

    # A worth only falls, so only the best needs to be worked out anew.
    heap, order = sorted((-worth(i), i) for i in range(len(candidates))), []
    while heap:
        _, i = heapq.heappop(heap)
        if heap and (entry := (-worth(i), i)) > heap[0]:
            heapq.heappush(heap, entry)
        else:
            order.append(i)
            covered[neighbours[i]] = np.maximum(covered[neighbours[i]], likeness[i])
    return order


def find_groups(candidates: Sequence[Candidate]) -> list[list[int]]:
    """Groups of rejected requests, each around its first, and the one with most traffic first."""
    rejected = [i for i, candidate in enumerate(candidates) if candidate.result.decision == "reject"]
    if not rejected:
        return []
    neighbours, cosines = _neighbours([candidates[i] for i in rejected])
    counts = np.array([candidates[i].request.count for i in rejected])
    free, groups = np.ones(len(rejected), dtype=bool), list[list[int]]()
    while len(groups) < _MAX_GROUPS:
        members = (cosines >= _GROUP_FROM) & free[neighbours] & free[:, None]
        traffic = (members * cosines * counts[neighbours]).sum(axis=1) * (members.sum(axis=1) >= _MIN_GROUP)
        if not traffic.any():
            break
        group = neighbours[centre := traffic.argmax()][members[centre]]
        free[group] = False
        groups.append([rejected[i] for i in group])
    return groups
