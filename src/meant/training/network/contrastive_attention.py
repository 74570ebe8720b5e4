"""C²A-SLU, equations 8 to 12."""

import torch
from torch import Tensor, nn

from meant.training.network.attention import SelfAttention, masked_softmax


class AggregateAttention(nn.Module):
    """Equation 8: the clean sentences that are most like this one."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.query = nn.Linear(size, size, bias=False)
        self.key = nn.Linear(size, size, bias=False)
        self.value = nn.Linear(size, size, bias=False)

    def forward(self, vector: Tensor, pool: Tensor, visible: Tensor | None) -> Tensor:
        # Wk goes to the query's side and Wv after the sum, so the large pool is never projected.
        scores = self.query(vector) @ self.key.weight @ pool.T * self.key.out_features**-0.5
        aggregated: Tensor = self.value(masked_softmax(scores, visible) @ pool)
        return aggregated


class ContrastiveAttention(nn.Module):
    """Adds to a sentence vector what sets it apart from its nearest clean sentences."""

    pool: Tensor

    def __init__(self, size: int, repeats: int, pool_size: int) -> None:
        super().__init__()
        self.aggregates = nn.ModuleList(AggregateAttention(size) for _ in range(repeats))
        self.differentiate = SelfAttention(size, size, size)
        self.merge = nn.Linear(2 * size, size, bias=False)
        nn.init.eye_(self.merge.weight)  # So training starts from the encoder's own vector.
        self.register_buffer("pool", torch.zeros(pool_size, size))

    def forward(self, vector: Tensor, visible: Tensor | None = None) -> Tensor:
        """`visible` hides from each training row the pool's copy of its own sentence."""
        nearest = [aggregate(vector, self.pool, visible) for aggregate in self.aggregates]  # (9)
        common = self.differentiate(torch.stack([vector, *nearest], 1)).mean(1)  # (10)
        return torch.relu(self.merge(torch.cat([vector, vector - common], -1)))  # (11), (12)
