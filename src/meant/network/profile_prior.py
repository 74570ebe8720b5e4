"""What the profile says about the intent before a word is heard."""

import torch
from torch import Tensor, nn

from meant.data.profiles import ProfileSchema


class ProfilePrior(nn.Module):
    """A linear score for each intent, added to the text's. `training.prior` fits it, before the network."""

    def __init__(self, schema: ProfileSchema, intent_count: int) -> None:
        super().__init__()
        self.weighted = [part for field, part in zip(schema.fields, schema.slices, strict=True) if field.options]
        width = schema.width + sum(part.stop - part.start for part in self.weighted)
        self.weight = nn.Parameter(torch.zeros(width, intent_count), requires_grad=False)

    def features(self, profile: Tensor) -> Tensor:
        """The profile, and a mark on each field's favourite option: people act on that, not on its weight."""
        options = [profile[:, part] for part in self.weighted]
        favourites = [(weights >= weights.amax(1, keepdim=True)) & (weights > 0) for weights in options]
        return torch.cat([profile, *(marks.to(profile.dtype) for marks in favourites)], 1)

    def forward(self, profile: Tensor) -> Tensor:
        return self.features(profile) @ self.weight
