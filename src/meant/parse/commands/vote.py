"""Hypotheses first vote on how many commands there are, and which are negated. The winners go on."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from meant.parse.commands.command import Command, Versions
from meant.reasons import Reason

CLOSE = 0.5
"""A hypothesis is close to another if it has this much of that one's weight."""

_DIFFER = Reason(
    "misheard", warning="the hypotheses differ in what is negated, or in how many commands there are"
)


def line_up(
    found: Sequence[Sequence[Command]], weights: NDArray[np.float64]
) -> tuple[list[Versions], tuple[Reason, ...]]:
    """From each hypothesis's commands to each command's versions."""
    if len(found) == 1:
        return [Versions([command], weights) for command in found[0]], ()
    shapes = [tuple(command.clause.negated for command in commands) for commands in found]
    votes = Counter[tuple[bool, ...]]()
    for shape, weight in zip(shapes, weights, strict=True):
        votes[shape] += weight
    (shape, most), *others = votes.most_common()
    is_close = bool(others and sum(vote for _, vote in others) >= CLOSE * most)
    kept = [i for i, one in enumerate(shapes) if one == shape]
    weights = weights[kept] * (weights.sum() / max(most, 1e-300))
    columns = zip(*(found[i] for i in kept), strict=True)
    return [Versions(column, weights) for column in columns], (_DIFFER,) * is_close
