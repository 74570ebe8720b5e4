"""C²A-SLU's pre-training, equations 3 and 14, on pairs of typed text and transcript."""

import logging
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize

from meant.config import Config
from meant.network.encoders import summary_state
from meant.training.batches import Batch, Batcher, Group
from meant.training.encoders import Backbone
from meant.training.optimiser import Optimiser
from meant.training.progress import Meter
from meant.training.rows import Row

logger = logging.getLogger(__name__)

# A new head's first gradients are noise, so for this share of the steps they do not reach the encoder.
_HEAD_ALONE = 0.25


def contrastive_loss(vectors: Tensor, temperature: float) -> Tensor:
    """Equation 3. Rows 0 and 1 are a pair, rows 2 and 3 the next, and so on."""
    unit = normalize(vectors)
    positions = torch.arange(len(unit), device=unit.device)
    similarities = (unit @ unit.T / temperature).masked_fill(positions[:, None] == positions, -torch.inf)
    return cross_entropy(similarities, positions ^ 1)


def mask_tokens(
    ids: Tensor, maskable: Tensor, share: float, mask_id: int, size: int
) -> tuple[Tensor, Tensor]:
    """BERT's rule: of the chosen tokens 80% are masked, 10% swapped at random and 10% kept."""
    chosen = maskable & (torch.rand(ids.shape, device=ids.device) < share)
    kind = torch.rand(ids.shape, device=ids.device)
    changed = torch.where(kind < 0.8, mask_id, torch.randint_like(ids, size))
    return torch.where(chosen & (kind < 0.9), changed, ids), chosen


class PreTrainer:
    def __init__(self, backbone: Backbone, batcher: Batcher, rows: Sequence[Row], config: Config) -> None:
        self._backbone, self._batcher, self._rows, self._config = backbone, batcher, rows, config

    def run(self, progress: bool) -> None:
        backbone, config = self._backbone, self._config
        pairs = sum(len(row.recordings) for row in self._rows)
        if pairs < 2:
            logger.warning("pre-training needs examples with `heard`, so it is left out")
            return
        steps = config.pretrain_steps or config.pretrain_epochs * -(-pairs // config.pretrain_batch_size)
        encoder = list(backbone.encoder.train().parameters())
        shared = set(map(id, encoder))
        mlm = backbone.mlm.to(config.device).train() if backbone.mlm else None
        head = [p for p in mlm.parameters() if id(p) not in shared] if mlm else []
        slow, fast = (encoder, head) if backbone.mlm_is_new else (encoder + head, [])
        optimiser = Optimiser(slow, fast, config, steps, self._batcher.team)
        with Meter("Pre-training", steps, progress) as meter:
            for step, groups in enumerate(islice(self._batches(), steps)):
                head_alone = backbone.mlm_is_new and step < _HEAD_ALONE * steps
                part, weight = self._batcher.team.share(groups)
                optimiser.step(weight * self.loss(self._batcher.collate(part), head_alone))
                meter.advance()

    def _batches(self) -> Iterator[Sequence[Group]]:
        while True:
            yield from self._batcher.shuffled(
                self._batcher.pairs(self._rows), self._config.pretrain_batch_size
            )

    def loss(self, batch: Batch, head_alone: bool = False) -> Tensor:
        """Equation 14. One pass over the masked text serves both terms."""
        backbone, config = self._backbone, self._config
        ids, mask = batch.inputs.ids, batch.inputs.token_mask
        assert mask is not None
        if backbone.mlm is None:
            states, mlm_loss = backbone.encoder(ids, mask), torch.zeros(())
        else:
            states, mlm_loss = self._masked_pass(ids, mask, head_alone)
        contrast = contrastive_loss(
            summary_state(backbone.encoder, states, mask), config.contrastive_temperature
        )
        return config.contrastive_weight * contrast + (1 - config.contrastive_weight) * mlm_loss

    def _masked_pass(self, ids: Tensor, mask: Tensor, head_alone: bool) -> tuple[Tensor, Tensor]:
        backbone = self._backbone
        assert backbone.mlm is not None
        assert backbone.mask_id is not None
        maskable = mask & ~torch.isin(ids, ids.new_tensor(backbone.special_ids))
        size = backbone.featuriser.tokenizer.get_vocab_size()
        masked, chosen = mask_tokens(ids, maskable, self._config.mask_share, backbone.mask_id, size)
        states = []

        def keep_chosen(module: object, inputs: object, output: Any) -> None:
            # Scoring the vocabulary costs more than the encoder, so the head gets the chosen tokens only.
            states.append(output.last_hidden_state.float())
            output.last_hidden_state = (states[0].detach() if head_alone else states[0])[chosen][None]

        with (
            backbone.mlm.base_model.register_forward_hook(keep_chosen),
            torch.autocast(ids.device.type, torch.bfloat16, enabled=bool(self._config.bfloat16)),
        ):
            scores = backbone.mlm(input_ids=masked, attention_mask=mask.long()).logits[0]
        return states[0], cross_entropy(
            scores.float(), ids[chosen], reduction="sum"
        ) / chosen.sum().clamp_min(1)
