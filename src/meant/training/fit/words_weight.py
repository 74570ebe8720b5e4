"""How much the words count beside the profile: temperature scaling, of the words' scores alone.

Label smoothing and misheard text leave the network too unsure, and the profile would then overrule it.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from meant.training.batches import Collator, predict
from meant.training.network.model import Network
from meant.training.rows import Row


@torch.no_grad()
def weigh_words(network: Network, collate: Collator, unseen: Sequence[Row]) -> float:
    """Never under 1, so that plain words go on outranking the profile. Few rows leave it near that."""
    if not (prior := network.prior) or not prior.weight.any() or not (rows := unseen[:1000]):
        return 1.0
    scores = predict(network, collate, [collate.group(r, r.heard_as(r.texts[-1])) for r in rows]).scores
    leaning = prior(torch.from_numpy(np.stack([row.profile for row in rows])).to(prior.weight)).cpu()
    words, intents = scores - leaning, torch.tensor([row.intent for row in rows])

    def loss(weight: float) -> float:
        return float(cross_entropy(weight * words + leaning, intents, reduction="sum")) + (weight - 1) ** 2

    return min((tenths / 10 for tenths in range(10, 31)), key=loss)
