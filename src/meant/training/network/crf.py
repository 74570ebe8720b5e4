"""JPIS, equation 17: a linear-chain CRF over BIO tags, conditioned on the intent."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from meant.model.crf import SlotDecoder
from meant.text.tags import legal_moves


class IntentCRF(nn.Module):
    """The projection of `word ⊕ intent embedding` is linear, so it is kept as two terms.

    The graph can then give tag scores without knowing the intent, and `model.crf` adds its bias.
    """

    may_start: Tensor
    may_follow: Tensor

    def __init__(self, word_size: int, intent_count: int, slot_count: int, intent_size: int = 128) -> None:
        super().__init__()
        tag_count = 2 * slot_count + 1
        self.from_word = nn.Linear(word_size, tag_count)
        self.intent_embedding = nn.Embedding(intent_count, intent_size)
        self.from_intent = nn.Linear(intent_size, tag_count, bias=False)
        nn.init.zeros_(self.from_intent.weight)
        self.first = nn.Parameter(torch.zeros(tag_count))
        self.moves = nn.Parameter(torch.zeros(tag_count, tag_count))
        self.last = nn.Parameter(torch.zeros(tag_count))
        for name, legal in zip(("may_start", "may_follow"), legal_moves(slot_count), strict=True):
            self.register_buffer(name, torch.from_numpy(legal), persistent=False)

    def forward(self, words: Tensor) -> Tensor:
        scores: Tensor = self.from_word(words)
        return scores

    def intent_bias(self) -> Tensor:
        """Intents by tags."""
        bias: Tensor = self.from_intent(self.intent_embedding.weight)
        return bias

    def decoder_weights(self) -> dict[str, NDArray[np.float32]]:
        """The arguments of `SlotDecoder`."""
        weights = {
            "intent_bias": self.intent_bias(),
            "first": self.first,
            "moves": self.moves,
            "last": self.last,
        }
        return {name: part.detach().cpu().numpy() for name, part in weights.items()}

    def decoder(self) -> SlotDecoder:
        return SlotDecoder(**self.decoder_weights())

    def loss(self, tag_scores: Tensor, intents: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        """The negative log-likelihood of each sentence's tags."""
        scores = tag_scores + self.intent_bias()[intents, None]
        last_tags = tags.gather(1, mask.sum(1, keepdim=True) - 1)[:, 0]
        path = (
            self.first[tags[:, 0]]
            + (scores.gather(2, tags[..., None])[..., 0] * mask).sum(1)
            + (self.moves[tags[:, :-1], tags[:, 1:]] * mask[:, 1:]).sum(1)
            + self.last[last_tags]
        )
        return self._log_partition(scores, mask) - path

    def _log_partition(self, scores: Tensor, mask: Tensor) -> Tensor:
        # A product of odds needs no tags-by-tags table for each sentence, as a log-sum-exp would.
        # Doubles keep small odds from vanishing.
        odds = self.moves.double().exp() * self.may_follow
        steps = scores.double().unbind(1)
        alpha = (steps[0] + self.first).masked_fill(~self.may_start, -1e4)
        for step, present in zip(steps[1:], mask.unbind(1)[1:], strict=True):
            peak = alpha.detach().amax(1, keepdim=True)
            onward = ((alpha - peak).exp() @ odds).clamp_min(1e-200).log() + peak + step
            alpha = torch.where(present[:, None], onward, alpha)
        return (alpha + self.last).logsumexp(1).float()
