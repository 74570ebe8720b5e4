"""JPIS, equations 9 to 16, and the plain attention that its ablation puts in their place."""

from torch import Tensor, nn

from meant.training.network.attention import masked_softmax


class LabelAttention(nn.Module):
    """Equations 9 to 12: one view of the sentence for each label."""

    def __init__(self, size: int, label_count: int, attention_size: int = 128) -> None:
        super().__init__()
        self.q = nn.Linear(size, attention_size, bias=False)
        self.z = nn.Linear(attention_size, label_count, bias=False)

    def forward(self, words: Tensor, mask: Tensor | None) -> Tensor:
        scores = self.z(self.q(words).tanh()).transpose(1, 2)
        return masked_softmax(scores, None if mask is None else mask[:, None]) @ words


class SlotToIntent(nn.Module):
    def __init__(self, size: int, intent_count: int, slot_count: int, co_size: int = 256) -> None:
        super().__init__()
        self.intent_views = LabelAttention(size, intent_count)
        self.slot_views = LabelAttention(size, slot_count)
        self.w_c = nn.Linear(size, size, bias=False)
        self.w_i = nn.Linear(size, co_size, bias=False)
        self.w_s = nn.Linear(size, co_size, bias=False)
        self.w_a = nn.Linear(co_size, 1, bias=False)

    def forward(self, words: Tensor, mask: Tensor | None) -> Tensor:
        intents: Tensor = self.intent_views(words, mask)
        slots = self.slot_views(words, mask)
        affinity = (self.w_c(intents) @ slots.transpose(1, 2)).tanh()  # (13), transposed
        hidden = (self.w_i(intents) + affinity @ self.w_s(slots)).tanh()  # (14)
        weights: Tensor = self.w_a(hidden).softmax(1)  # (15)
        return (weights * intents).sum(1)  # (16)


class AttentionPooling(nn.Module):
    """g = softmax(w U) Uᵀ, from the paper's section 3.4."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.w_g = nn.Linear(size, 1, bias=False)

    def forward(self, words: Tensor, mask: Tensor | None) -> Tensor:
        return (masked_softmax(self.w_g(words)[..., 0], mask)[..., None] * words).sum(1)
