"""The loss of the words' cues."""

import torch
from torch import Tensor

from meant.text.tags import Cue
from meant.training.rows import CHAT, VALUE


def cue_losses(scores: Tensor, cues: Tensor, mask: Tensor) -> Tensor:
    """For each sentence, summed over its words as the CRF's is. Where a label leaves a choice, both count."""
    logs = scores.float().log_softmax(2)
    own = logs.gather(2, cues.clamp_min(Cue.KEEP)[..., None])[..., 0]
    for label, other in (VALUE, Cue.RESTRICTION), (CHAT, Cue.FILLER):
        own = torch.where(cues == label, own.logaddexp(logs[..., other]), own)
    return -(own * mask).sum(1)
