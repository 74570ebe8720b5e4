"""Whisper's encoder and decoder on ONNX Runtime, built from a checkpoint's weights as it loads.

The published ONNX exports take 30 seconds of sound and nothing shorter, and score each token of a prompt.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto

from meant.audio.builder import Builder, Quantised
from meant.audio.checkpoint import Checkpoint
from meant.audio.features import HOP, log_mel
from meant.model.graphs import Floats

# Whisper knows only windows of 30 seconds, filled up with silence, and does worse if that is cut off.
# But the silence's positions are much alike. So one stands for several, and attention weighs it as them all.
SILENCE_STRIDE = 16
# The silence is not thinned just after the sound, nor at the window's end, where positions differ most.
_WHOLE_AFTER, _WHOLE_TAIL = 25, 32
_CONVOLUTION_REACH = 3
_HIDDEN = -1e9


@dataclass(frozen=True)
class Encoded:
    cache: list[Floats]
    """The keys and the values that each layer of the decoder attends to."""
    bias: Floats
    """The log of how many positions each stands for."""


class Encoder:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self._sizes = sizes = checkpoint.architecture
        graph = Builder(checkpoint.weights, sizes.encoder_attention_heads)
        x, bias = graph.input("features"), graph.input("bias")
        frames, positions = (graph.input(name, TensorProto.INT64) for name in ("frames", "positions"))
        for stride in (1, 2):
            kernel = (graph.weight(f"encoder.conv{stride}.{part}") for part in ("weight", "bias"))
            x = graph.node("Gelu", graph.node("Conv", x, *kernel, pads=[1, 1], strides=[stride]))
        x = graph.node("Gather", graph.node("Transpose", x, perm=[0, 2, 1]), frames, axis=1)
        x = _add_positions(graph, "encoder", x, positions)
        for i in range(sizes.encoder_layers):
            (x,) = _self_attention(graph, f"encoder.layers.{i}", x, bias)
            x = _feed_forward(graph, f"encoder.layers.{i}", x)
        x = graph.norm("encoder.layer_norm", x)
        by_head = graph.shape(0, 0, sizes.decoder_attention_heads, -1)
        for i in range(sizes.decoder_layers):
            for part in "kv":
                projected = graph.linear(f"decoder.layers.{i}.encoder_attn.{part}_proj", x)
                split = graph.node("Reshape", projected, by_head)
                graph.output(graph.node("Transpose", split, perm=[0, 2, 1, 3]))
        self._session = graph.session()

    def __call__(self, samples: Floats) -> Encoded:
        window = self._sizes.max_source_positions
        whole = min(window, len(samples) // (2 * HOP) + _WHOLE_AFTER)
        tail = max(whole, window - _WHOLE_TAIL)
        positions = np.r_[:whole, np.arange(tail - 1, whole - 1, -SILENCE_STRIDE)[::-1], tail:window]
        bias = np.log(np.diff(positions, prepend=-1), dtype=np.float32)
        # The convolutions give the same for all silence, but for the window's last position.
        length = min(window, whole + _CONVOLUTION_REACH)
        frames = np.append(positions[:-1].clip(max=length - 2), length - 1)
        features = log_mel(samples, self._sizes.num_mel_bins, 2 * length)[None]
        inputs = {"features": features, "frames": frames, "positions": positions}
        return Encoded(self._session.run(None, {**inputs, "bias": _for_each(bias, len(bias))}), bias)


class Decoder:
    def __init__(self, checkpoint: Checkpoint) -> None:
        sizes = checkpoint.architecture
        self._embeddings = Quantised(checkpoint.weights["decoder.embed_tokens.weight"]())
        graph = Builder(checkpoint.weights, sizes.decoder_attention_heads)
        x, mask, bias = map(graph.input, ("embedded", "mask", "bias"))
        positions, scored = (graph.input(name, TensorProto.INT64) for name in ("positions", "scored"))
        x = _add_positions(graph, "decoder", x, positions)
        for i in range(sizes.decoder_layers):
            layer = f"decoder.layers.{i}"
            past, heard = ([graph.input(f"{kind}{2 * i + j}") for j in (0, 1)] for kind in ("past", "heard"))
            x, *present = _self_attention(graph, layer, x, mask, *past)
            graph.output(*present)
            normed = graph.norm(f"{layer}.encoder_attn_layer_norm", x)
            x = graph.node(
                "Add", x, *graph.attention(f"{layer}.encoder_attn", normed, heard[0], heard[1], bias)
            )
            x = _feed_forward(graph, layer, x)
        x = graph.norm("decoder.layer_norm", graph.node("Gather", x, scored, axis=1))
        graph.output(graph.product(self._embeddings, x))
        self._session = graph.session()

    def __call__(
        self,
        encoded: Encoded,
        past: list[Floats],
        tokens: Sequence[int],
        sees: NDArray[np.bool_],
        scored: int,
    ) -> tuple[Floats, list[Floats]]:
        """The logits after the last `scored` tokens, and the new cache.

        `sees` says which of the cached and the new tokens each new one follows, itself included.
        """
        inputs = {
            "embedded": self._embeddings[list(tokens)][None],
            "positions": sees.sum(axis=1, dtype=np.int64) - 1,
            "mask": np.where(sees, 0, _HIDDEN).astype(np.float32)[None, None],
            "bias": _for_each(encoded.bias, len(tokens)),
            "scored": np.arange(len(tokens) - scored, len(tokens)),
            **{f"past{i}": part for i, part in enumerate(past)},
            **{f"heard{i}": part for i, part in enumerate(encoded.cache)},
        }
        *present, logits = self._session.run(None, inputs)
        return logits[0], present


class Beams:
    """Continuations of one prefix. They share one cache as a tree, so no beam needs a copy of it."""

    logits: Floats
    """Beams by the tokens that may come next."""

    def __init__(self, decoder: Decoder, encoded: Encoded, prefix: Sequence[int]) -> None:
        self._decoder, self._encoded = decoder, encoded
        sees, empty = np.tri(len(prefix), dtype=np.bool_), [part[:, :, :0] for part in encoded.cache]
        self.logits, self._past = decoder(encoded, empty, prefix, sees, 1)
        self._sees = sees[-1:]

    def extend(self, parents: Sequence[int], tokens: Sequence[int]) -> None:
        """Each new beam is one of the old ones with a token added."""
        self._sees = np.hstack([self._sees[list(parents)], np.eye(len(tokens), dtype=np.bool_)])
        self.logits, self._past = self._decoder(self._encoded, self._past, tokens, self._sees, len(tokens))


def _add_positions(graph: Builder, key: str, x: str, positions: str) -> str:
    return graph.node(
        "Add", x, graph.node("Gather", graph.weight(f"{key}.embed_positions.weight"), positions)
    )


def _self_attention(graph: Builder, layer: str, x: str, bias: str, *past: str) -> list[str]:
    key, normed = f"{layer}.self_attn", graph.norm(f"{layer}.self_attn_layer_norm", x)
    keys, values = (graph.linear(f"{key}.{part}_proj", normed) for part in "kv")
    attended, *present = graph.attention(key, normed, keys, values, bias, *past)
    return [graph.node("Add", x, attended), *present]


def _feed_forward(graph: Builder, layer: str, x: str) -> str:
    hidden = graph.node("Gelu", graph.linear(f"{layer}.fc1", graph.norm(f"{layer}.final_layer_norm", x)))
    return graph.node("Add", x, graph.linear(f"{layer}.fc2", hidden))


def _for_each(bias: Floats, queries: int) -> Floats:
    return np.tile(bias, (1, 1, queries, 1))
