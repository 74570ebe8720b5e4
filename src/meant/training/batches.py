"""Featurising rows, and packing them into padded batches of like length."""

import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from meant.data.hypotheses import partner_mix
from meant.errors import MeantError
from meant.model.featuriser import Featuriser, Tokens
from meant.text.tags import to_tags
from meant.training.network.model import Inputs, Network
from meant.training.rows import Recording, Row, Sentence

T = TypeVar("T")

_ALONE = np.ones(1)


class Group(NamedTuple):
    """Sentences of one row that are each other's partners in cross attention. Most groups hold one."""

    row: Row
    sentences: Sequence[Sentence]
    tokens: Sequence[Tokens]
    weights: NDArray[np.float64]


@dataclass(frozen=True)
class Batch:
    rows: Sequence[Row]
    """The row of each sentence."""
    inputs: Inputs
    partner_mix: Tensor
    intents: Tensor
    tags: Tensor
    tagged: Tensor
    """Which sentences have known slots."""
    cues: Tensor
    labelled: Tensor
    """Which sentences teach their intent."""


@dataclass(frozen=True)
class Collator:
    featuriser: Featuriser
    pad_id: int
    device: str

    def group(self, row: Row, *sentences: Sentence, weights: NDArray[np.float64] = _ALONE) -> Group:
        """By default, of the typed text."""
        sentences = sentences or (row.typed,)
        return Group(row, sentences, [self.featuriser(s.forms) for s in sentences], weights)

    def groups(self, rows: Iterable[Row]) -> list[Group]:
        """Of the typed texts. A made-up one may be past the token limit, and is then left out."""
        found = []
        for row in rows:
            with suppress(MeantError):
                found.append(self.group(row))
        return found

    def pairs(self, row: Row, rng: random.Random) -> list[Group]:
        """Each recording's transcript beside the typed text."""
        return [self.group(row, row.typed, draw(row, r, rng), weights=np.ones(2)) for r in row.recordings]

    def ids(self, groups: Sequence[Group]) -> tuple[Tensor, Tensor]:
        """With their mask."""
        ids, mask = _padded([item.ids for group in groups for item in group.tokens], self.pad_id)
        return ids.to(self.device), mask.to(self.device)

    def __call__(self, groups: Sequence[Group]) -> Batch:
        rows = [group.row for group in groups for _ in group.sentences]
        sentences = [sentence for group in groups for sentence in group.sentences]
        tokens = [item for group in groups for item in group.tokens]
        ids, token_mask = self.ids(groups)
        starts, word_mask = _padded([item.starts for item in tokens])
        profile = torch.from_numpy(np.stack([row.profile for row in rows]))
        mix = torch.block_diag(*(torch.from_numpy(partner_mix(group.weights)) for group in groups))
        intents = torch.tensor([row.intent for row in rows])
        tags, _ = _padded([to_tags(sentence.spans or (), len(sentence.forms)) for sentence in sentences])
        tagged = torch.tensor([sentence.spans is not None for sentence in sentences])
        cues, _ = _padded([sentence.word_cues for sentence in sentences])
        labelled = torch.tensor([row.teaches_intent for row in rows])
        inputs = Inputs(*(item.to(self.device) for item in (ids, starts, profile, token_mask, word_mask)))
        return Batch(
            rows, inputs, *(item.to(self.device) for item in (mix, intents, tags, tagged, cues, labelled))
        )


class Predictions(NamedTuple):
    vectors: Tensor
    scores: Tensor
    tag_scores: list[NDArray[np.float32]]


@torch.no_grad()
def predict(network: Network, collate: Collator, groups: Sequence[Group]) -> Predictions:
    """For groups of one sentence, each its own partner. The results are on the CPU."""
    network.eval()
    vectors, scores = (torch.empty(len(groups), size) for size in network.intent.weight.shape[::-1])
    tags: dict[int, NDArray[np.float32]] = {}
    for positions in chunks(sorted(range(len(groups)), key=lambda i: _length(groups[i])), 64):
        inputs = collate([groups[i] for i in positions]).inputs
        found, tag_scores, _ = network.encode(inputs)
        vectors[list(positions)] = found.cpu()
        scores[list(positions)] = network.classify(found, found, inputs.profile).cpu()
        tags.update(zip(positions, tag_scores.cpu().numpy(), strict=True))
    return Predictions(vectors, scores, [tags[i][: len(g.tokens[0].starts)] for i, g in enumerate(groups)])


def draw(row: Row, recording: Recording, rng: random.Random) -> Sentence:
    return row.heard_as(rng.choices(recording.hypotheses, recording.weights.tolist())[0])


def shuffled(groups: list[Group], size: int, rng: random.Random) -> list[Sequence[Group]]:
    """Sorting within windows saves most of the padding, and still mixes the batches."""
    rng.shuffle(groups)
    # With little data a window would hold it all, and each batch would be the same every epoch.
    window = size * min(50, max(1, len(groups) // (4 * size)))
    batches = [batch for part in chunks(groups, window) for batch in chunks(sorted(part, key=_length), size)]
    rng.shuffle(batches)
    return batches


def chunks(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[i : i + size] for i in range(0, len(items), size))


def _length(group: Group) -> int:
    return max(len(tokens.ids) for tokens in group.tokens)


def _padded(rows: Sequence[Sequence[int]], value: int = 0) -> tuple[Tensor, Tensor]:
    lengths = np.array([len(row) for row in rows])
    mask = np.arange(lengths.max()) < lengths[:, None]
    values = np.full(mask.shape, value, dtype=np.int64)
    values[mask] = list(chain.from_iterable(rows))
    return torch.from_numpy(values), torch.from_numpy(mask)
