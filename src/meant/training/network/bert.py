"""A faster pass through a Hugging Face BERT or RoBERTa, with its own weights and the same result.

In training, padding goes through no linear layer. In the export, each layer's attention is one fused node.
"""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, linear

from meant.training.network.attention import masked_softmax

Apply = Callable[[Sequence[nn.Linear], Tensor], Tensor]

# Among sentences of fewer tokens, padding costs less than another call does.
_SHORT = 12


def is_plain_bert(model: Any) -> bool:
    config = model.config
    positions = getattr(config, "position_embedding_type", "absolute")
    return config.model_type in ("bert", "roberta") and not config.is_decoder and positions == "absolute"


def first_position(model: Any) -> int:
    """RoBERTa numbers its positions from after the padding index."""
    return int(getattr(getattr(model, "embeddings", None), "padding_idx", -1)) + 1


def _attend(joined: Tensor, heads: int, mask: Tensor | None, dropped: float) -> Tensor:
    """`joined` is sentences by tokens by query, key and value."""
    query, key, value = joined.float().unflatten(-1, (3, heads, -1)).permute(2, 0, 3, 1, 4)
    # On sentences this short, torch's fused kernel is the slower by far.
    scores = query * query.shape[-1] ** -0.5 @ key.transpose(2, 3)
    weights = masked_softmax(scores, None if mask is None else mask[:, None, None])
    mixed: Tensor = dropout(weights, dropped) @ value
    return mixed.transpose(1, 2).flatten(2)


class _FusedAttention(torch.autograd.Function):
    """Traced as ONNX Runtime's own operator, so that no optimiser has to find the pattern."""

    @staticmethod
    def forward(context: Any, states: Tensor, weight: Tensor, bias: Tensor, heads: int) -> Tensor:
        return _attend(states @ weight + bias, heads, None, 0.0)

    @staticmethod
    def symbolic(graph: Any, states: Any, weight: Any, bias: Any, heads: int) -> Any:
        node = graph.op("com.microsoft::Attention", states, weight, bias, num_heads_i=heads)
        return node.setType(states.type())


def _query_key_value(layer: Any) -> list[nn.Linear]:
    return [layer.attention.self.query, layer.attention.self.key, layer.attention.self.value]


def _rest_of_layer(layer: Any, attended: Tensor, states: Tensor, apply: Apply) -> Tensor:
    first, second = layer.attention.output, layer.output
    states = first.LayerNorm(first.dropout(apply([first.dense], attended)) + states)
    inner = layer.intermediate.intermediate_act_fn(apply([layer.intermediate.dense], states))
    output: Tensor = second.LayerNorm(second.dropout(apply([second.dense], inner)) + states)
    return output


def _apply(parts: Sequence[nn.Linear], states: Tensor) -> Tensor:
    """Linear layers on one input, with their outputs side by side."""
    return _joined([part(states) for part in parts], -1)


def _joined(tensors: list[Tensor], axis: int = 0) -> Tensor:
    return torch.cat(tensors, axis) if len(tensors) > 1 else tensors[0]


def traced_states(model: Any, ids: Tensor) -> Tensor:
    """One sentence, for the export."""
    embeddings = model.embeddings
    places = (
        embeddings.position_embeddings.weight[first_position(model) :]
        + embeddings.token_type_embeddings.weight[0]
    )
    states: Tensor = embeddings.LayerNorm(embeddings.word_embeddings(ids) + places[: ids.shape[1]])
    for layer in model.encoder.layer:
        weight, bias = (
            torch.cat([getattr(p, n) for p in _query_key_value(layer)]) for n in ("weight", "bias")
        )
        attended = _FusedAttention.apply(states, weight.T, bias, model.config.num_attention_heads)  # type: ignore[no-untyped-call]
        states = _rest_of_layer(layer, attended, states, _apply)
    return states


class _KeptCast(torch.autograd.Function):
    """Casts weights, and their gradients back, into memory that is kept from step to step.

    Fresh memory of this size costs more in page faults than the matrix products that use it.
    """

    @staticmethod
    def forward(context: Any, low: Tensor, gradient: Tensor, *weights: Tensor) -> Tensor:
        for part, weight in zip(low.chunk(len(weights)), weights, strict=True):
            part.copy_(weight)
        context.gradient, context.weights = gradient, weights
        return low.detach()

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        in_use = context.weights[0].grad is not None
        full = gradients[0].float() if in_use else context.gradient.copy_(gradients[0])
        return None, None, *(part.detach() for part in full.chunk(len(context.weights)))


def _of_like_length(mask: Tensor) -> list[tuple[Tensor, int]]:
    """Parts of a batch, each with its width. Attention costs the square of that, padding included."""
    lengths, order = mask.sum(1).sort(descending=True, stable=True)
    sizes, starts = lengths.tolist(), [0]
    for at, size in enumerate(sizes):
        if max(size, _SHORT) < 0.7 * sizes[starts[-1]]:
            starts.append(at)
    return list(zip(order.tensor_split(starts[1:]), (sizes[at] for at in starts), strict=True))


class PackedPass:
    """For padded batches. The states of padding are zeros."""

    def __init__(self, bfloat16: bool) -> None:
        self._apply: Apply = self._apply_in_bfloat16 if bfloat16 else _apply
        self._kept: dict[nn.Linear, tuple[Tensor, Tensor]] = {}

    def _apply_in_bfloat16(self, parts: Sequence[nn.Linear], states: Tensor) -> Tensor:
        if parts[0] not in self._kept:
            whole = torch.cat([part.weight.detach() for part in parts])
            self._kept[parts[0]] = whole.bfloat16(), whole
        weight, gradient = self._kept[parts[0]]
        if parts[0].weight.requires_grad:  # Frozen weights are cast once.
            weight = _KeptCast.apply(weight, gradient, *(part.weight for part in parts))  # type: ignore[no-untyped-call]
        return linear(states.bfloat16(), weight, _joined([part.bias for part in parts]).bfloat16())

    def __call__(self, model: Any, ids: Tensor, mask: Tensor) -> Tensor:
        parts, grid = _of_like_length(mask), torch.arange(ids.numel(), device=ids.device).view_as(ids)
        masks = [mask[rows, :width] for rows, width in parts]
        # The parts lie end to end. `cells` says where each cell is in the batch, `kept` which are tokens.
        cells = torch.cat([grid[rows, :width].flatten() for rows, width in parts])
        kept = torch.cat([part.flatten() for part in masks]).nonzero()[:, 0]
        # oneDNN prepares its kernels anew for each shape, so only a few token counts are allowed to occur.
        count, spare = len(kept), -len(kept) % 32
        kept, places = (torch.cat([kept, kept.new_full((spare,), at)]) for at in (0, len(cells)))

        def spread(tokens: Tensor, to: Tensor, size: int) -> Tensor:
            return tokens.new_zeros(size, tokens.shape[1]).index_copy_(0, to, tokens)

        positions = cells[kept] % ids.shape[1] + first_position(model)
        states = model.embeddings(input_ids=ids.flatten()[cells[kept]][None], position_ids=positions[None])[0]
        for layer in model.encoder.layer:
            joined = spread(self._apply(_query_key_value(layer), states), places, len(cells) + 1)
            blocks = joined.split([*(part.numel() for part in masks), 1])
            heads, dropped = model.config.num_attention_heads, layer.attention.self.dropout.p * layer.training
            attended = [
                _attend(block.view(*part.shape, -1), heads, part, dropped).flatten(0, 1)
                for block, part in zip(blocks, masks, strict=False)
            ]
            states = _rest_of_layer(layer, _joined(attended).index_select(0, kept), states, self._apply)
        return spread(states[:count], cells[kept[:count]], ids.numel()).view(*ids.shape, -1)
