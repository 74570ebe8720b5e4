"""The `tiny` preset: a small student learns from a trained `default`, on clean and misheard text."""

import math

import torch
from torch import Tensor, nn
from torch.nn.functional import cosine_similarity, kl_div, normalize

from meant.config import Config
from meant.data.profiles import ProfileSchema
from meant.network.encoders import StudentEncoder, mean_state
from meant.network.model import Inputs, Network
from meant.runtime.features import Featuriser

_EMBEDDING_SIZE = 96
_TEMPERATURE = 2.0
_VECTOR_WEIGHT = 2.0


def student_config(config: Config, sentences: int) -> Config:
    """A student starts from less than its teacher did, and needs more passes."""
    epochs = config.student_epochs or int(max(3, min(150, round(80 * (600 / sentences) ** 0.6))))
    return config.replace(epochs=epochs, batch_size=64, head_rate=8e-3, dropout=0.2)


@torch.no_grad()
def _token_vectors(teacher: Network, featuriser: Featuriser) -> Tensor:
    """What the teacher makes of each token alone, along the main axes."""
    frame, (place,) = featuriser(["a"])
    size = featuriser.tokenizer.get_vocab_size()
    ids = torch.tensor(frame, device=teacher.intent.weight.device).repeat(size, 1)
    ids[:, place] = torch.arange(size)
    masks = torch.ones_like(ids, dtype=torch.bool)
    parts = zip(ids.split(512), masks.split(512), strict=True)
    vectors = torch.cat([mean_state(teacher.encoder(part, mask), mask).cpu() for part, mask in parts])
    vectors -= vectors.mean(0)
    axes: Tensor = torch.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -_EMBEDDING_SIZE:]
    return normalize(vectors @ axes) * math.sqrt(axes.shape[1])


def build_student(teacher: Network, featuriser: Featuriser, schema: ProfileSchema, config: Config) -> Network:
    encoder = StudentEncoder(_token_vectors(teacher.eval(), featuriser), config.dropout)
    student = Network(config, encoder, schema, teacher.intent.out_features, len(teacher.crf.first) // 2)
    student.prior = teacher.prior
    return student.to(config.device)


class Distiller(nn.Module):
    def __init__(self, teacher: Network, student: Network) -> None:
        super().__init__()
        self._teach = teacher.eval().encode, teacher.intent.forward
        self.widen = nn.Linear(student.intent.in_features, teacher.intent.in_features)
        self.to(student.intent.weight.device)

    def forward(self, inputs: Inputs, vectors: Tensor, scores: Tensor) -> Tensor:
        """How far the student's vectors and intent scores, before the profile, are from the teacher's."""
        encode, classify = self._teach
        with torch.no_grad():
            taught = encode(inputs)[0]
            targets = (classify(taught) / _TEMPERATURE).softmax(1)
        soft = kl_div((scores / _TEMPERATURE).log_softmax(1), targets, reduction="batchmean")
        return _TEMPERATURE**2 * soft + _VECTOR_WEIGHT * (
            1 - cosine_similarity(self.widen(vectors), taught).mean()
        )
