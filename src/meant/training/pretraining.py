"""C²A-SLU's pre-training, equations 3 and 14, on pairs of typed text and transcript."""

import logging
import random
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize

from meant.training.batches import Group, shuffled
from meant.training.network.bert import is_plain_bert
from meant.training.network.encoders import summary_state
from meant.training.setup import Setup
from meant.training.trainer import Environment, Objective, Trainer

logger = logging.getLogger(__name__)

# A new head's first gradients are noise, so for this fraction of the steps they do not reach the encoder.
_HEAD_ALONE = 0.25


def contrastive_loss(vectors: Tensor, temperature: float) -> Tensor:
    """Equation 3. Rows 0 and 1 are a pair, rows 2 and 3 the next, and so on."""
    unit = normalize(vectors)
    positions = torch.arange(len(unit), device=unit.device)
    similarities = (unit @ unit.T / temperature).masked_fill(positions[:, None] == positions, -torch.inf)
    return cross_entropy(similarities, positions ^ 1)


def mask_tokens(ids: Tensor, maskable: Tensor, rate: float, mask_id: int, size: int) -> tuple[Tensor, Tensor]:
    """BERT's rule: of the chosen tokens 80% are masked, 10% swapped at random and 10% kept."""
    chosen = maskable & (torch.rand(ids.shape, device=ids.device) < rate)
    kind = torch.rand(ids.shape, device=ids.device)
    changed = torch.where(kind < 0.8, mask_id, torch.randint_like(ids, size))
    return torch.where(chosen & (kind < 0.9), changed, ids), chosen


def pre_train(setup: Setup, env: Environment) -> None:
    config, backbone = setup.plan.config, setup.backbone
    if not config.pretrains:
        return
    if (pairs := sum(len(row.recordings) for row in setup.plan.rows)) < 2:
        logger.warning("pre-training needs examples with `heard`, so it is left out")
        return
    per_epoch = -(-pairs // config.pretrain_batch_size)
    epochs = -(-config.pretrain_steps // per_epoch) or config.pretrain_epochs
    module = nn.ModuleList(filter(None, [backbone.encoder, backbone.mlm])).to(config.device)
    pretrained = set((backbone.encoder if backbone.mlm_is_new else module).parameters())
    trainer = Trainer("Pre-training", module, pretrained, config.replace(epochs=epochs), env)
    trainer.train(PreTraining(setup, -(-config.pretrain_steps // epochs) or per_epoch), epochs)


class PreTraining(Objective):
    def __init__(self, setup: Setup, steps: int) -> None:
        """`steps` are an epoch's."""
        self._backbone, self._collate, self._steps = setup.backbone, setup.collate, steps
        self._config, plan = setup.plan.config, setup.plan
        self._rows = [row for row in plan.rows if row.typed.forms not in plan.held_out]

    def batches(self, rng: random.Random) -> list[Sequence[Group]]:
        pairs = [pair for row in self._rows for pair in self._collate.pairs(row, rng)]
        return shuffled(pairs, self._config.pretrain_batch_size, rng)[: self._steps]

    def loss(self, groups: Sequence[Group], progress: float) -> Tensor:
        """Equation 14. One pass over the masked text serves both terms."""
        backbone, config, (ids, mask) = self._backbone, self._config, self._collate.ids(groups)
        if backbone.mlm is None:
            states, mlm_loss = backbone.encoder(ids, mask), torch.zeros(())
        else:
            states, mlm_loss = self._masked_pass(ids, mask, backbone.mlm_is_new and progress < _HEAD_ALONE)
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
        places, states = chosen.nonzero(as_tuple=True), []

        def keep_chosen(found: Tensor) -> Tensor:
            # Scoring the vocabulary costs more than the encoder, so the head gets the chosen tokens only.
            states.append(found.float())
            return (states[0].detach() if head_alone else states[0])[places][None]

        def between(module: object, inputs: object, output: Any) -> None:
            output.last_hidden_state = keep_chosen(output.last_hidden_state)

        mlm: Any = backbone.mlm
        precision = torch.autocast(ids.device.type, torch.bfloat16, enabled=bool(self._config.bfloat16))
        if is_plain_bert(mlm):
            kept = keep_chosen(backbone.encoder(masked, mask))
            with precision:
                scores = (mlm.cls if hasattr(mlm, "cls") else mlm.lm_head)(kept)[0]
        else:  # Other architectures' heads can be reached only through the whole model.
            with mlm.base_model.register_forward_hook(between), precision:
                scores = mlm(input_ids=masked, attention_mask=mask.long()).logits[0]
        return states[0], cross_entropy(scores.float(), ids[places], reduction="sum") / max(len(scores), 1)
