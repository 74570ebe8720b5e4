"""Drawing an epoch's sentences from the rows, and packing them into padded batches of like length."""

import copy
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from meant.config import BILSTM, Config
from meant.data.hypotheses import partner_mix
from meant.data.tags import to_tags
from meant.data.words import Forms
from meant.errors import MeantError
from meant.network.model import Inputs
from meant.runtime.features import Tokens
from meant.sound.mishearing import Mishearer
from meant.training.encoders import UNKNOWN, Backbone
from meant.training.recombining import Recombiner
from meant.training.rows import Recording, Row, Sentence
from meant.training.team import Team

T = TypeVar("T")

_PARTNERS = 3
# Sorting within windows saves most of the padding and still mixes the batches.
_BATCHES_SORTED_TOGETHER = 50
_ALONE = np.ones(1)


class Group(NamedTuple):
    """Sentences of one row that are each other's partners in cross attention. Most groups hold one."""

    row: Row
    sentences: Sequence[Sentence]
    tokens: Sequence[Tokens]
    shares: NDArray[np.float64]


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


def chunks(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[i : i + size] for i in range(0, len(items), size))


def _length(group: Group) -> int:
    return max(len(tokens.ids) for tokens in group.tokens)


def _padded(rows: Sequence[Sequence[int]], value: int = 0) -> tuple[Tensor, Tensor]:
    lengths = torch.tensor([len(row) for row in rows])
    width = int(lengths.max())
    values = torch.tensor([[*row, *[value] * (width - len(row))] for row in rows])
    return values, torch.arange(width) < lengths[:, None]


class Batcher:
    def __init__(
        self,
        config: Config,
        backbone: Backbone,
        words: Counter[str],
        mishearer: Mishearer,
        recombiner: Recombiner,
    ) -> None:
        self._config = config
        self._backbone = backbone
        self._words = words
        assert config.batch_size
        self._size = config.batch_size
        self._device = torch.device(config.device)
        self.team = Team(config.device)
        self.rng = random.Random(config.seed)
        self.mishearer = mishearer
        self._recombine = recombiner
        self._spellings = list(words)

    def resized(self, size: int) -> "Batcher":
        other = copy.copy(self)
        other._size = size
        return other

    def group(self, row: Row, sentences: Sequence[Sentence], shares: NDArray[np.float64] = _ALONE) -> Group:
        return Group(row, sentences, [self._backbone.featuriser(s.forms) for s in sentences], shares)

    def epoch(self, rows: Sequence[Row]) -> list[Sequence[Group]]:
        """Each row's typed text and recordings, once, in shuffled batches."""
        return self.shuffled([group for row in rows for group in self._draw(row)], self._size)

    def batch_count(self, rows: Sequence[Row]) -> int:
        groups = sum(len(row.recordings) + (not self._in_pairs(row)) for row in rows)
        return -(-groups // self._size)

    def _in_pairs(self, row: Row) -> bool:
        return bool(self._config.cross_attention and self._config.partner == "manual" and row.recordings)

    def pairs(self, rows: Sequence[Row]) -> list[Group]:
        """Each recording's transcript beside its typed text."""
        return [
            self.group(row, [row.typed, row.heard_as(self._pick(recording))], np.ones(2))
            for row in rows
            for recording in row.recordings
        ]

    def shuffled(self, groups: list[Group], size: int) -> list[Sequence[Group]]:
        self.rng.shuffle(groups)
        # With little data a window would hold it all, and each batch would be the same every epoch.
        window = size * min(_BATCHES_SORTED_TOGETHER, max(1, len(groups) // (4 * size)))
        batches = [
            batch for part in chunks(groups, window) for batch in chunks(sorted(part, key=_length), size)
        ]
        self.rng.shuffle(batches)
        return batches

    def in_order(self, groups: Sequence[Group]) -> Iterator[tuple[Sequence[int], Batch]]:
        """Batches for scoring, each with the positions of its groups."""
        for positions in chunks(sorted(range(len(groups)), key=lambda i: _length(groups[i])), 64):
            yield positions, self.collate([groups[i] for i in positions])

    def collate(self, groups: Sequence[Group]) -> Batch:
        rows = [group.row for group in groups for _ in group.sentences]
        sentences = [sentence for group in groups for sentence in group.sentences]
        tokens = [item for group in groups for item in group.tokens]
        ids, token_mask = _padded([item.ids for item in tokens], self._backbone.pad_id)
        starts, word_mask = _padded([item.starts for item in tokens])
        profile = torch.from_numpy(np.stack([row.profile for row in rows]))
        mix = torch.block_diag(*(torch.from_numpy(partner_mix(group.shares)) for group in groups))
        intents = torch.tensor([row.intent for row in rows])
        tags, _ = _padded([to_tags(sentence.runs or (), len(sentence.forms)) for sentence in sentences])
        tagged = torch.tensor([sentence.runs is not None for sentence in sentences])
        inputs = Inputs(*(item.to(self._device) for item in (ids, starts, profile, token_mask, word_mask)))
        return Batch(rows, inputs, *(item.to(self._device) for item in (mix, intents, tags, tagged)))

    def _draw(self, row: Row) -> Iterator[Group]:
        config = self._config
        if self._in_pairs(row):
            yield from self.pairs([row])
            return
        yield self._typed(row)
        for recording in row.recordings:
            if config.cross_attention:
                best = [row.heard_as(forms) for forms in recording.hypotheses[:_PARTNERS]]
                yield self.group(row, best, recording.shares[:_PARTNERS])
            else:
                yield self.group(row, [row.heard_as(self._pick(recording))])

    def _pick(self, recording: Recording) -> tuple[str, ...]:
        return self.rng.choices(recording.hypotheses, recording.shares.tolist())[0]

    def misheard(self, sentence: Sentence, rate: float, rng: random.Random) -> Sentence:
        forms, runs = self.mishearer.with_slots(sentence.forms, sentence.runs or (), rate, rng)
        return Sentence(forms, None if sentence.runs is None else runs)

    def gibberish(self, rng: random.Random) -> Forms:
        """A few of the encoder's words, or strings of the data's letters, in no order."""
        letters = "".join(rng.choices(self._spellings, k=20))
        if rng.random() < 0.5:
            return tuple("".join(rng.choices(letters, k=rng.randint(1, 6))) for _ in range(rng.randint(1, 3)))
        return self.mishearer.any_words(rng.randint(1, 6), rng)

    def _typed(self, row: Row) -> Group:
        sentence = self._recombine(row, self._config.swap_values or 0, self.rng)
        sentence = self.misheard(sentence, self._config.mishear or 0, self.rng)
        if self._config.encoder == BILSTM:
            # Rare words stand in for unseen ones, or the unknown word's embedding would never be trained.
            forms = [
                UNKNOWN if self.rng.random() < 0.25 / (0.25 + self._words[f]) else f for f in sentence.forms
            ]
            sentence = replace(sentence, forms=tuple(forms))
        return self.alone(row, sentence)

    def alone(self, row: Row, sentence: Sentence) -> Group:
        """A made-up sentence gives way to the typed one, if it is past the token limit."""
        try:
            return self.group(row, [sentence])
        except MeantError:
            return self.group(row, [row.typed])
