"""The loss of the words' cues."""

from torch import Tensor
from torch.nn.functional import cross_entropy


def cue_losses(scores: Tensor, cues: Tensor, mask: Tensor) -> Tensor:
    """For each sentence, summed over its words as the CRF's is."""
    return (cross_entropy(scores.transpose(1, 2), cues, reduction="none") * mask).sum(1)
