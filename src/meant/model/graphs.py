"""The exported network, as two ONNX graphs."""

import os
import shutil
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from meant.model.featuriser import Tokens

# ONNX Runtime reads this as it is imported. Without it, it sends telemetry.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

Floats = NDArray[np.float32]


class Encoded(NamedTuple):
    vector: Floats
    """The sentence vector."""
    tag_scores: Floats
    """Words by tags, before the intent's bias."""
    cue_scores: Floats | None = None
    """Words by cues, where the model has learnt them."""


class Graph:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        self._inputs = [item.name for item in self._session.get_inputs()]
        self._outputs = [item.name for item in self._session.get_outputs()]

    def __call__(self, **inputs: NDArray[np.generic]) -> list[Floats]:
        """The export drops inputs that a network does not use, so only the rest are fed."""
        outputs: list[Floats] = self._session.run(
            self._outputs, {name: inputs[name] for name in self._inputs}
        )
        return outputs


class Graphs:
    """Each call takes one sentence: int8 scales are set by the whole input, so a batch would mix answers."""

    def __init__(self, encoder: Graph, classifier: Graph) -> None:
        self._encoder, self._classifier = encoder, classifier

    @classmethod
    def load(cls, encoder: Path, classifier: Path) -> Self:
        return cls(Graph(encoder), Graph(classifier))

    def save(self, encoder: Path, classifier: Path) -> None:
        shutil.copyfile(self._encoder.path, encoder)
        shutil.copyfile(self._classifier.path, classifier)

    def encode(self, tokens: Tokens, profile: Floats) -> Encoded:
        ids, starts = np.array([tokens.ids], dtype=np.int64), np.array([tokens.starts], dtype=np.int64)
        return Encoded(*[part[0] for part in self._encoder(ids=ids, starts=starts, profile=profile[None])])

    def classify(self, vector: Floats, partner: Floats, profile: Floats) -> Floats:
        """Intent scores. Only a network with cross attention reads the partner's sentence vector."""
        (scores,) = self._classifier(vector=vector[None], partner=partner[None], profile=profile[None])
        return np.asarray(scores[0])
