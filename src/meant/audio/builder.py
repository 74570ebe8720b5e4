"""An ONNX graph, put together from the layers of a transformer."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from meant.model.graphs import Floats
from meant.parse.batching import usable_cores

# isort: split
import onnxruntime  # Only after `graphs`, which turns its telemetry off.

_CONTRIB = "com.microsoft"
# Weights and activations are 8-bit, with a scale for each block of a row. Whisper's activations have
# outliers, so one scale for a whole tensor changes the transcripts.
_BLOCK = 128
_INT8_ACTIVATIONS = 4
_ROWS_AT_ONCE = 512


class Quantised:
    """A matrix as rows by blocks by values around 128, with each block's scale."""

    def __init__(self, matrix: Floats) -> None:
        height, self.width = matrix.shape
        count = -(-self.width // _BLOCK)
        self.values = np.empty((height, count, _BLOCK), np.uint8)
        self.scales = np.empty((height, count), np.float32)
        for start in range(0, height, _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            blocks = np.pad(matrix[rows], [(0, 0), (0, -self.width % _BLOCK)]).reshape(-1, count, _BLOCK)
            self.scales[rows] = np.abs(blocks).max(axis=2).clip(min=1e-12) / 127
            self.values[rows] = np.rint(blocks / self.scales[rows, :, None]) + 128

    def __getitem__(self, rows: list[int]) -> Floats:
        blocks = (self.values[rows].astype(np.float32) - 128) * self.scales[rows, :, None]
        return np.asarray(blocks.reshape(len(rows), -1)[:, : self.width], np.float32)


class Builder:
    """Values go by their names in the graph. A `key` is a layer's name among the weights."""

    def __init__(self, weights: Mapping[str, Callable[[], Floats]], heads: int) -> None:
        self._weights, self._heads = weights, heads
        self._graph = helper.make_graph([], "whisper", [], [])
        self._external: dict[str, NDArray[Any]] = {}

    def input(self, name: str, kind: int = TensorProto.FLOAT) -> str:
        self._graph.input.append(helper.make_tensor_value_info(name, kind, None))
        return name

    def output(self, *names: str) -> None:
        self._graph.output.extend(helper.make_tensor_value_info(n, TensorProto.FLOAT, None) for n in names)

    def shape(self, *sizes: int) -> str:
        name = f"constant{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(np.array(sizes, np.int64), name))
        return name

    def weight(self, key: str) -> str:
        return self._constant(self._weights[key]())

    def node(self, kind: str, *inputs: str, **attributes: Any) -> str:
        return self._node(1, kind, *inputs, **attributes)[0]

    def norm(self, key: str, x: str) -> str:
        return self.node("LayerNormalization", x, self.weight(f"{key}.weight"), self.weight(f"{key}.bias"))

    def linear(self, key: str, x: str) -> str:
        bias = self.weight(f"{key}.bias") if f"{key}.bias" in self._weights else ""
        return self.product(Quantised(self._weights[f"{key}.weight"]()), x, bias)

    def product(self, matrix: Quantised, x: str, bias: str = "") -> str:
        inputs = x, self._constant(matrix.values), self._constant(matrix.scales), "", "", bias
        form = {"N": len(matrix.values), "K": matrix.width, "bits": 8, "block_size": _BLOCK}
        return self.node("MatMulNBits", *inputs, domain=_CONTRIB, accuracy_level=_INT8_ACTIVATIONS, **form)

    def attention(self, key: str, x: str, keys: str, values: str, bias: str, *past: str) -> list[str]:
        """The output. Where `past` keys and values are given, they follow it with the new ones added."""
        inputs = self.linear(f"{key}.q_proj", x), keys, values, "", "", bias, *past
        mixed, *present = self._node(
            1 + len(past), "MultiHeadAttention", *inputs, num_heads=self._heads, domain=_CONTRIB
        )
        return [self.linear(f"{key}.out_proj", mixed), *present]

    def session(self) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = usable_cores(), 4
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.enable_mem_pattern = False  # No two calls have the same shapes.
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in self._external.values()]
        options.add_external_initializers(list(self._external), values)
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid(_CONTRIB, 1)]
        model = helper.make_model(self._graph, opset_imports=opsets, ir_version=9).SerializeToString()
        return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])

    def _node(self, outputs: int, kind: str, *inputs: str, **attributes: Any) -> list[str]:
        names = [f"{kind}{len(self._graph.node)}.{i}" for i in range(outputs)]
        self._graph.node.append(helper.make_node(kind, inputs, names, **attributes))
        return names

    def _constant(self, array: NDArray[Any]) -> str:
        """It is handed over beside the graph, which would be copied several times with it."""
        self._external[name := f"constant{len(self._graph.initializer)}"] = array
        tensor = self._graph.initializer.add(name=name, dims=array.shape, data_location=TensorProto.EXTERNAL)
        tensor.data_type = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor.external_data.add(key="location", value=name)
        return name
