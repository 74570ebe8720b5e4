"""One command of one hypothesis: its words, and what the network made of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from meant.model.graphs import Encoded
from meant.parse.commands.clauses import Clause
from meant.text.words import Forms, Word


class Command(NamedTuple):
    text: str
    """The whole hypothesis."""
    clause: Clause
    encoded: Encoded
    edited: bool = False
    """Whether the text has words that are not the clause's."""

    @property
    def forms(self) -> Forms:
        return forms_of(self.clause.words)


class Versions(NamedTuple):
    """One command, as each hypothesis has it."""

    commands: Sequence[Command]
    weights: NDArray[np.float64]
    """How far each is trusted. What they lack of one went to silence."""


def forms_of(words: Sequence[Word]) -> Forms:
    return tuple([word.form for word in words])
