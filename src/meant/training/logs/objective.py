"""Fine-tuning on the examples and on pseudo-labelled requests."""

import math
import random
from collections.abc import Sequence

from meant.training.augment.corpus import Corpus
from meant.training.batches import Collator, Group, shuffled
from meant.training.finetuning import FineTuning
from meant.training.network.model import Network
from meant.training.rows import Row

_PASSES = 3
_SPOKEN_RATE = 0.15


class FineTuningWithLogs(FineTuning):
    """The examples come as often as without logs, and augmentations draw their words from those."""

    def __init__(
        self,
        network: Network,
        collate: Collator,
        corpus: Corpus,
        logged: Sequence[Row],
        out_of_scope: Sequence[Row],
    ) -> None:
        super().__init__(network, collate, corpus)
        self._logged, self._out_of_scope = logged, out_of_scope

    def batches(self, rng: random.Random) -> list[Sequence[Group]]:
        own = super().batches(rng)
        if not (self._logged or self._out_of_scope):
            return own
        share = min(1.0, _PASSES / (self.config.epochs or 1))
        rows = rng.sample(self._logged, math.ceil(share * len(self._logged)))
        # A log that is nearly all noise must not drown the intents.
        most = min(len(self._out_of_scope), len(self._logged) + len(self.corpus.rows))
        outside = rng.sample(self._out_of_scope, math.ceil(share * most))
        groups = [group for batch in own for group in batch]
        groups += (group for row in rows + outside for group in self._groups(row, rng))
        if self.network.cues:  # Or the wording of the logs would be a sign that a command is plain.
            chosen = rows[: round(_SPOKEN_RATE * len(rows))]
            groups += self.collate.groups(new for row in chosen for new in self._as_spoken(row, rng))
        return shuffled(groups, min(2 * max(map(len, own)), math.ceil(len(groups) / len(own))), rng)
