"""The `tiny` preset: a student learns from a trained `default`, on clean, misheard and invented text."""

import random

import torch
from torch import Tensor, nn
from torch.nn.functional import cosine_similarity, kl_div

from meant.model.featuriser import Featuriser
from meant.training.augment.corpus import Corpus
from meant.training.augment.invent import invent
from meant.training.batches import Batch, Collator
from meant.training.finetuning import FineTuning
from meant.training.fit import start_intents
from meant.training.network.encoders import StudentEncoder, mean_state
from meant.training.network.model import Inputs, Network
from meant.training.trainer import Environment, Trainer

_EMBEDDING_SIZE = 96
_TEMPERATURE = 2.0


@torch.no_grad()
def token_vectors(teacher: Network, featuriser: Featuriser) -> Tensor:
    """What the teacher makes of each token alone, along the axes where tokens and intents differ most."""
    teacher.eval()
    frame, (position,) = featuriser(["a"])
    size = featuriser.tokenizer.get_vocab_size()
    ids = torch.tensor(frame, device=teacher.intent.weight.device).repeat(size, 1)
    ids[:, position] = torch.arange(size)
    masks = torch.ones_like(ids, dtype=torch.bool)
    parts = zip(ids.split(512), masks.split(512), strict=True)
    vectors = torch.cat([mean_state(teacher.encoder(part, mask), mask).cpu() for part, mask in parts])
    vectors -= vectors.mean(0)
    intents = (teacher.intent.weight - teacher.intent.weight.mean(0)).cpu()[:, : vectors.shape[1]]
    spread = sum(side.T @ side / (side**2).sum().clamp_min(1e-9) for side in (vectors, intents))
    kept: Tensor = vectors @ torch.linalg.eigh(spread).eigenvectors[:, -_EMBEDDING_SIZE:]
    return kept / kept.std()


class Student:
    def __init__(self, teacher: Network, collate: Collator, corpus: Corpus, env: Environment) -> None:
        plan, self.teacher, self.collate = corpus.plan, teacher, collate
        self.epochs = plan.config.student_epochs or 0
        config = plan.config.replace(epochs=self.epochs, head_rate=8e-3, dropout=0.2)
        torch.manual_seed(config.seed)
        self.encoder = StudentEncoder(token_vectors(teacher, collate.featuriser), dropout=0.1)
        self.network = Network(
            config, self.encoder, plan.schema, len(plan.labels.intents), len(plan.tags), bool(plan.cues)
        )
        self.network.prior = teacher.prior
        self.widen = nn.Linear(self.network.intent.in_features, teacher.intent.in_features)
        module = nn.ModuleList([self.network, self.widen]).to(config.device)
        start_intents(self.network, collate, corpus)
        self._trainer = Trainer("Distilling", module, set(), config, env)

    def train(self, corpus: Corpus, until: int) -> None:
        self._trainer.train(Distillation(self, corpus), until)


class Distillation(FineTuning):
    def __init__(self, student: Student, corpus: Corpus) -> None:
        super().__init__(student.network, student.collate, corpus)
        self._teacher, self._widen, self.batch_size = student.teacher.eval(), student.widen, 64
        vectors, pieces = student.encoder.embedding.weight.cpu(), self.collate.featuriser.pieces
        self._invent = invent(corpus, lambda word: vectors[list(pieces(word))].sum(0))

    def teacher_loss(self, batch: Batch, vectors: Tensor) -> Tensor:
        """On a batch, of which `vectors` are the student's, and on as many invented sentences."""
        # An epoch's own draws must stay alike in all processes, whatever their part of a batch.
        rng = random.Random(int(torch.randint(2**62, ())))
        groups = self.collate.groups(new for row in batch.rows for new in self._invent(row, rng))
        invented = self.collate(groups).inputs if groups else batch.inputs
        return self._gap(batch.inputs, vectors) + self._gap(invented, self.network.encode(invented)[0])

    def _gap(self, inputs: Inputs, vectors: Tensor) -> Tensor:
        """How far the student's vectors and intent scores, before the profile, are from the teacher's."""
        with torch.no_grad():
            taught = self._teacher.encode(inputs)[0]
            targets = (self._teacher.intent(taught) / _TEMPERATURE).softmax(1)
        scores = (self.network.intent(vectors) / _TEMPERATURE).log_softmax(1)
        apart = 1 - cosine_similarity(self._widen(vectors), taught).mean()
        return _TEMPERATURE**2 * kl_div(scores, targets, reduction="batchmean") + 10 * apart
