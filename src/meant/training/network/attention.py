"""Scaled dot-product attention, as both papers use it."""

from torch import Tensor, nn


def masked_softmax(scores: Tensor, mask: Tensor | None) -> Tensor:
    """A softmax over the last axis that gives no weight where `mask` is false.

    Throughout the network a mask of `None` means that nothing is padded, as in the exported graph.
    """
    if mask is not None:
        scores = scores.masked_fill(~mask, -1e30)
    return scores.softmax(-1)


class SelfAttention(nn.Module):
    """One head, without biases or positions: softmax(X Wq (X Wk)ᵀ / √d) X Wv."""

    def __init__(self, size: int, key_size: int, value_size: int) -> None:
        super().__init__()
        self.query = nn.Linear(size, key_size, bias=False)
        self.key = nn.Linear(size, key_size, bias=False)
        self.value = nn.Linear(size, value_size, bias=False)

    def forward(self, states: Tensor, mask: Tensor | None = None) -> Tensor:
        scores = self.query(states) @ self.key(states).transpose(1, 2) * self.key.out_features**-0.5
        values: Tensor = self.value(states)
        return masked_softmax(scores, None if mask is None else mask[:, None]) @ values
