"""What the profile says about the intent before a word is heard."""

import torch
from torch import Tensor, nn

from meant.data.profiles import ProfileSchema


class ProfilePrior(nn.Module):
    """A linear score for each intent, added to the text's. `training.prior` fits it, before the network.

    Features are centred, so a field that is not known scores as the average speaker's would.
    """

    weight: Tensor
    centre: Tensor

    def __init__(self, schema: ProfileSchema, intent_count: int) -> None:
        super().__init__()
        self._fields = [(part, bool(f.options)) for f, part in zip(schema.fields, schema.slices, strict=True)]
        self._widths = [(part.stop - part.start) * (1 + has_options) for part, has_options in self._fields]
        width = sum(self._widths)
        self.register_buffer("weight", torch.zeros(width, intent_count))
        self.register_buffer("centre", torch.zeros(width))

    def _raw_features(self, profile: Tensor) -> tuple[Tensor, Tensor]:
        """The features, and which of them belong to known fields."""
        features, known = [], []
        for part, has_options in self._fields:
            values = profile[:, part]
            if has_options:  # People act on their favourite option, more than on its weight.
                favourite = (values >= values.amax(1, keepdim=True)) & (values > 0)
                values = torch.cat([values, favourite.float()], 1)
            features.append(values)
            known.append((values.abs().amax(1, keepdim=True) > 0).float().expand_as(values))
        return torch.cat(features, 1), torch.cat(known, 1)

    def membership(self) -> Tensor:
        """One row for each field, with a 1 at each of its features."""
        return torch.eye(len(self._widths)).repeat_interleave(torch.tensor(self._widths), 1)

    def centre_on(self, profiles: Tensor) -> None:
        features, known = self._raw_features(profiles)
        self.centre = features.sum(0) / known.sum(0).clamp_min(1)

    def features(self, profile: Tensor) -> Tensor:
        features, known = self._raw_features(profile)
        return features - known * self.centre

    def forward(self, profile: Tensor) -> Tensor:
        return self.features(profile) @ self.weight
