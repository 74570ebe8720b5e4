"""Where each intent's sentences lie among the sentence vectors, and an intent layer made from that.

With few examples a trained layer follows their accidents. Their mean is steadier.
"""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import one_hot

from meant.network.model import Network
from meant.training.batches import Batcher, Group
from meant.training.rows import Row

_MOST_ROWS = 4000
_SHRINKAGE = 1.5
# With this many examples an intent, the trained layer and the means count alike.
_EVEN_AT = 100
_START_SPREAD = 1.0


@torch.no_grad()
def sentence_vectors(network: Network, batcher: Batcher, groups: Sequence[Group]) -> Tensor:
    """The vector of each group, which holds one sentence."""
    network.eval()
    vectors = network.intent.weight.new_empty(len(groups), network.intent.in_features)
    for positions, batch in batcher.in_order(groups):
        vectors[list(positions)] = network.encode(batch.inputs)[0]
    return vectors


@dataclass(frozen=True)
class ClassMeans:
    vectors: Tensor
    centres: Tensor
    variances: Tensor
    axes: Tensor
    """The spread of sentences about their intent's centre, by principal axes."""
    row_count: int

    @classmethod
    def measure(
        cls, network: Network, batcher: Batcher, rows: Sequence[Row], most: int = _MOST_ROWS
    ) -> "ClassMeans":
        count, taken = network.intent.out_features, Counter[int]()
        sample = []
        for row in random.Random(0).sample(rows, len(rows)):
            taken[row.intent] += 1
            if taken[row.intent] <= max(10, most // count):
                sample.append(row)
        groups = [batcher.group(row, [row.typed]) for row in sample]
        vectors = sentence_vectors(network, batcher, groups).cpu().double()
        members = one_hot(torch.tensor([row.intent for row in sample]), count).double()
        centres = members.T @ vectors / members.sum(0)[:, None]
        gaps = vectors - members @ centres
        variances, axes = torch.linalg.eigh(gaps.T @ gaps / len(gaps))
        return cls(vectors, centres, variances.clamp_min(0), axes, len(rows))

    def whitening(self, shrinkage: float) -> Tensor:
        """`shrinkage` times the mean variance is added to every axis, as few rows can't show them all."""
        return self.axes * (self.variances + shrinkage * self.variances.mean() + 1e-4).rsqrt()

    def start(self, layer: nn.Linear) -> None:
        """So the first gradients do not tear up what the encoder already knows."""
        self._blend(layer, _START_SPREAD, 1.0)

    def finish(self, layer: nn.Linear) -> None:
        """Move a trained layer towards linear discriminant analysis, the further the fewer the examples."""
        spread = _spread(self.vectors @ layer.weight.detach().cpu().double().T)
        self._blend(layer, spread, _EVEN_AT / (_EVEN_AT + self.row_count / len(self.centres)))

    @torch.no_grad()
    def _blend(self, layer: nn.Linear, spread: float, share: float) -> None:
        whitening, middle = self.whitening(_SHRINKAGE), self.centres.mean(0)
        centres = (self.centres - middle) @ whitening
        weight = centres @ whitening.T
        bias = -weight @ middle - (centres**2).sum(1) / 2
        scale = spread / max(_spread(self.vectors @ weight.T), 1e-6)
        layer.weight.lerp_((scale * weight).to(layer.weight), share)
        layer.bias.lerp_((scale * bias).to(layer.bias), share)


def _spread(scores: Tensor) -> float:
    """How far a sentence's scores lie apart, leaving out what is the same for all sentences."""
    return float((scores - scores.mean(0)).std(1, correction=0).mean())
