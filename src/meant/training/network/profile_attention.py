"""JPIS, equations 2 to 7."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn


class ProfileAttention(nn.Module):
    """Each word attends to the profile's fields, and carries what it finds.

    The features are standardised, and the scores start at zero and are scaled down. Otherwise the softmax
    saturates on a chance field within a few epochs, and the other fields get no gradient.
    """

    centre: Tensor
    scale: Tensor

    def __init__(self, word_size: int, fields: Sequence[slice], size: int = 128) -> None:
        super().__init__()
        self.fields = list(fields)
        self.size = size
        self.projections = nn.ModuleList(nn.Linear(field.stop - field.start, size) for field in fields)
        self.bilinear = nn.Linear(word_size, size, bias=False)
        nn.init.zeros_(self.bilinear.weight)
        self.register_buffer("centre", torch.zeros(fields[-1].stop))
        self.register_buffer("scale", torch.ones(fields[-1].stop))

    def _known(self, profile: Tensor) -> Tensor:
        parts = (profile[:, field] for field in self.fields)
        return torch.cat(
            [(part.abs().amax(1, keepdim=True) > 0).float().expand_as(part) for part in parts], 1
        )

    def standardise_on(self, profiles: Tensor) -> None:
        """A field that is not known stays zeros, and so stands for the average speaker."""
        known = self._known(profiles)
        counts = known.sum(0).clamp_min(1)
        self.centre = profiles.sum(0) / counts
        self.scale = 1 / (((profiles - known * self.centre) ** 2).sum(0) / counts).sqrt().clamp_min(0.2)

    def forward(self, words: Tensor, profile: Tensor) -> Tensor:
        profile = (profile - self._known(profile) * self.centre) * self.scale
        pairs = zip(self.projections, self.fields, strict=True)
        columns = torch.stack([project(profile[:, field]) for project, field in pairs], 1)  # (2) to (4)
        weights = (self.bilinear(words) @ columns.transpose(1, 2) / self.size).softmax(-1)  # (5)
        return torch.cat([words, weights @ columns], -1)  # (6), (7)
