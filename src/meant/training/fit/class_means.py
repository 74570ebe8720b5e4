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

from meant.training.batches import Collator, predict
from meant.training.network.model import Network
from meant.training.rows import Row

# With this many examples an intent, the trained layer and the means count alike.
_EVEN_AT = 100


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
        cls, network: Network, collate: Collator, rows: Sequence[Row], limit: int = 4000
    ) -> "ClassMeans":
        count, taken = network.intent.out_features, Counter[int]()
        sample = []
        for row in random.Random(0).sample(rows, len(rows)):
            taken[row.intent] += 1
            if taken[row.intent] <= max(10, limit // count):
                sample.append(row)
        vectors = predict(network, collate, [collate.group(row) for row in sample]).vectors.double()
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
        self._blend(layer, 1.0, 1.0)

    def finish(self, layer: nn.Linear) -> None:
        """Move a trained layer towards linear discriminant analysis, the further the fewer the examples."""
        spread = _spread(self.vectors @ layer.weight.detach().cpu().double().T)
        self._blend(layer, spread, _EVEN_AT / (_EVEN_AT + self.row_count / len(self.centres)))

    @torch.no_grad()
    def _blend(self, layer: nn.Linear, spread: float, amount: float) -> None:
        whitening, middle = self.whitening(1.5), self.centres.mean(0)
        centres = (self.centres - middle) @ whitening
        weight = centres @ whitening.T
        bias = -weight @ middle - (centres**2).sum(1) / 2
        scale = spread / max(_spread(self.vectors @ weight.T), 1e-6)
        layer.weight.lerp_((scale * weight).to(layer.weight), amount)
        layer.bias.lerp_((scale * bias).to(layer.bias), amount)


def _spread(scores: Tensor) -> float:
    """How far a sentence's scores lie apart, leaving out what is the same for all sentences."""
    return float((scores - scores.mean(0)).std(1, correction=0).mean())
