"""Encoders, from token ids to a vector for each token."""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence
from transformers import PreTrainedModel

from meant.training.network.attention import SelfAttention
from meant.training.network.bert import PackedPass, is_plain_bert, traced_states


def _recur(lstm: nn.LSTM, embedded: Tensor, mask: Tensor | None) -> Tensor:
    if mask is None:
        states: Tensor = lstm(embedded)[0]
        return states
    packed = pack_padded_sequence(embedded, mask.sum(1).cpu(), batch_first=True, enforce_sorted=False)
    return pad_packed_sequence(lstm(packed)[0], batch_first=True, total_length=embedded.shape[1])[0]


class RecurrentEncoder(nn.Module):
    """JPIS, equation 1: a BiLSTM and self-attention, side by side."""

    size = 256
    cls_position = 0

    def __init__(self, vocabulary_size: int, dropout: float) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocabulary_size, 64)
        self.lstm = nn.LSTM(64, 64, batch_first=True, bidirectional=True)
        self.attention = SelfAttention(64, key_size=256, value_size=128)
        self.dropout = nn.Dropout(dropout)

    def forward(self, ids: Tensor, mask: Tensor | None) -> Tensor:
        embedded = self.dropout(self.embedding(ids))
        return torch.cat([_recur(self.lstm, embedded, mask), self.attention(embedded, mask)], -1)


class StudentEncoder(nn.Module):
    """A BiLSTM on fixed vectors of the teacher's tokens, so that words which training never saw have one."""

    size = 256
    cls_position = 0

    def __init__(self, token_vectors: Tensor, dropout: float) -> None:
        super().__init__()
        self.embedding = nn.Embedding.from_pretrained(token_vectors)
        self.lstm = nn.LSTM(token_vectors.shape[1], self.size // 2, batch_first=True, bidirectional=True)
        self.shortcut = nn.Linear(token_vectors.shape[1], self.size)
        self.dropout = nn.Dropout(dropout)

    def forward(self, ids: Tensor, mask: Tensor | None) -> Tensor:
        embedded = self.dropout(self.embedding(ids))
        states: Tensor = _recur(self.lstm, embedded, mask) + self.shortcut(embedded)
        return states


class Int8Embedding(nn.Module):
    """A table of word embeddings in int8, with a scale for each column."""

    codes: Tensor
    scales: Tensor

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        low, high = weight.aminmax(dim=0)
        scales = torch.maximum(-low, high).clamp_min(1e-9) / 127
        parts = [(part / scales).round().to(torch.int8) for part in weight.split(4096)]
        self.register_buffer("codes", torch.cat(parts))
        self.register_buffer("scales", scales)

    def forward(self, ids: Tensor) -> Tensor:
        return nn.functional.embedding(ids, self.codes).float() * self.scales


class PretrainedEncoder(nn.Module):
    """Any Hugging Face encoder. `cls_position` is 0, or -1 where the summary token comes last, as in XLNet.

    `bfloat16` applies to padded batches, which only training makes: the exported graph is float32.
    """

    def __init__(self, model: PreTrainedModel, cls_position: int = 0, bfloat16: bool = False) -> None:
        super().__init__()
        self.model = model
        self.size: int = model.config.hidden_size
        self.cls_position = cls_position
        self._bfloat16 = bfloat16
        self._packed = PackedPass(bfloat16) if is_plain_bert(model) else None

    def compact(self) -> None:
        """For the export, which copies the weights many times. Most of them are word embeddings."""
        if self._packed and isinstance(words := self.model.get_input_embeddings(), nn.Embedding):
            self.model.set_input_embeddings(Int8Embedding(words.weight.detach()))

    def forward(self, ids: Tensor, mask: Tensor | None) -> Tensor:
        if self._packed and mask is not None:
            return self._packed(self.model, ids, mask)
        if self._packed and torch.onnx.is_in_onnx_export():
            return traced_states(self.model, ids)
        with torch.autocast(ids.device.type, torch.bfloat16, enabled=self._bfloat16 and mask is not None):
            states: Tensor = self.model(input_ids=ids, attention_mask=None if mask is None else mask.long())[
                0
            ]
        return states.float()


Encoder = RecurrentEncoder | StudentEncoder | PretrainedEncoder


def summary_state(encoder: Encoder, states: Tensor, mask: Tensor | None) -> Tensor:
    """C²A-SLU, equations 1 and 2: the last layer's state of [CLS]."""
    if mask is None or encoder.cls_position == 0:
        return states[:, encoder.cls_position]
    return states[torch.arange(len(states)), mask.sum(1) - 1]


def mean_state(states: Tensor, mask: Tensor | None) -> Tensor:
    if mask is None:
        return states.mean(1)
    return (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
