"""JPIS, equations 2 to 7."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn


class ProfileAttention(nn.Module):
    """Each word attends to the profile's fields, and carries what it finds."""

    def __init__(self, word_size: int, fields: Sequence[slice], size: int = 128) -> None:
        super().__init__()
        self.fields = list(fields)
        self.size = size
        self.projections = nn.ModuleList(nn.Linear(field.stop - field.start, size) for field in fields)
        self.bilinear = nn.Linear(word_size, size, bias=False)

    def forward(self, words: Tensor, profile: Tensor) -> Tensor:
        pairs = zip(self.projections, self.fields, strict=True)
        columns = torch.stack([project(profile[:, field]) for project, field in pairs], 1)  # (2) to (4)
        weights = (self.bilinear(words) @ columns.transpose(1, 2)).softmax(-1)  # (5)
        return torch.cat([words, weights @ columns], -1)  # (6), (7)
