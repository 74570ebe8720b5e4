"""C²A-SLU, equations 4 to 7."""

import torch
from torch import Tensor, nn

from meant.training.network.attention import SelfAttention


class CrossAttention(nn.Module):
    """A sentence vector, plus what it finds by attending to itself and its partner.

    The equations treat the two alike, so calling this with the arguments swapped gives the partner's row.
    """

    def __init__(self, size: int) -> None:
        super().__init__()
        self.attention = SelfAttention(size, size, size)
        nn.init.zeros_(self.attention.value.weight)  # So training starts from the encoder's own vector.

    def forward(self, vector: Tensor, partner: Tensor) -> Tensor:
        attended: Tensor = self.attention(torch.stack([vector, partner], 1))  # (4), (5)
        return vector + attended[:, 0]  # (6), (7)
