"""The `tiny` preset: a student learns from a trained `default`, on clean, misheard and invented text."""

import random

import torch
from torch import Tensor, nn
from torch.nn.functional import cosine_similarity, kl_div

from meant.config import Config
from meant.data.profiles import ProfileSchema
from meant.network.encoders import StudentEncoder, mean_state
from meant.network.model import Inputs, Network
from meant.runtime.features import Featuriser
from meant.training.batches import Batch, Batcher
from meant.training.inventing import Inventor
from meant.training.rows import Sentence

_EMBEDDING_SIZE = 96
_TEMPERATURE = 2.0
_VECTOR_WEIGHT = 10.0
_EMBEDDING_DROPOUT = 0.1


def student_config(config: Config, sentences: int) -> Config:
    """A student starts from less than its teacher did, and needs more passes."""
    epochs = config.student_epochs or int(max(3, min(150, round(80 * (600 / sentences) ** 0.6))))
    return config.replace(epochs=epochs, batch_size=64, head_rate=8e-3, dropout=0.2)


@torch.no_grad()
def token_vectors(teacher: Network, featuriser: Featuriser) -> Tensor:
    """What the teacher makes of each token alone, along the axes where tokens and intents differ most."""
    teacher.eval()
    frame, (place,) = featuriser(["a"])
    size = featuriser.tokenizer.get_vocab_size()
    ids = torch.tensor(frame, device=teacher.intent.weight.device).repeat(size, 1)
    ids[:, place] = torch.arange(size)
    masks = torch.ones_like(ids, dtype=torch.bool)
    parts = zip(ids.split(512), masks.split(512), strict=True)
    vectors = torch.cat([mean_state(teacher.encoder(part, mask), mask).cpu() for part, mask in parts])
    vectors -= vectors.mean(0)
    intents = (teacher.intent.weight - teacher.intent.weight.mean(0)).cpu()[:, : vectors.shape[1]]
    spread = sum(side.T @ side / (side**2).sum().clamp_min(1e-9) for side in (vectors, intents))
    kept: Tensor = vectors @ torch.linalg.eigh(spread).eigenvectors[:, -_EMBEDDING_SIZE:]
    return kept / kept.std()


def build_student(teacher: Network, vectors: Tensor, schema: ProfileSchema, config: Config) -> Network:
    encoder = StudentEncoder(vectors, _EMBEDDING_DROPOUT)
    student = Network(config, encoder, schema, teacher.intent.out_features, len(teacher.crf.first) // 2)
    student.prior = teacher.prior
    return student.to(config.device)


class Distiller(nn.Module):
    def __init__(self, teacher: Network, student: Network, batcher: Batcher, inventor: Inventor) -> None:
        super().__init__()
        self._networks = teacher.eval(), student  # In a tuple, their weights are not this module's.
        self._batcher, self._invent = batcher, inventor
        self.widen = nn.Linear(student.intent.in_features, teacher.intent.in_features)
        self.to(student.intent.weight.device)

    def forward(self, batch: Batch, vectors: Tensor) -> Tensor:
        """The loss on a batch, of which `vectors` are the student's, and on as many invented sentences."""
        # The batcher's own draws must stay alike in all processes, whatever their share of a batch.
        rng = random.Random(int(torch.randint(2**62, ())))
        invented = self._batcher.collate(
            [self._batcher.alone(r, Sentence(self._invent(r.typed.forms, rng), None)) for r in batch.rows]
        ).inputs
        return self._gap(batch.inputs, vectors) + self._gap(invented, self._networks[1].encode(invented)[0])

    def _gap(self, inputs: Inputs, vectors: Tensor) -> Tensor:
        """How far the student's vectors and intent scores, before the profile, are from the teacher's."""
        teacher, student = self._networks
        with torch.no_grad():
            taught = teacher.encode(inputs)[0]
            targets = (teacher.intent(taught) / _TEMPERATURE).softmax(1)
        soft = kl_div((student.intent(vectors) / _TEMPERATURE).log_softmax(1), targets, reduction="batchmean")
        return _TEMPERATURE**2 * soft + _VECTOR_WEIGHT * (
            1 - cosine_similarity(self.widen(vectors), taught).mean()
        )
