"""The untrained network for a plan, on this machine's device."""

import logging
from dataclasses import dataclass, replace

import torch

from meant.config import Config
from meant.errors import MeantError
from meant.network.loading import cpu_has_bfloat16
from meant.network.model import Network
from meant.training.batches import Collator, predict
from meant.training.encoders import Backbone, load_backbone
from meant.training.fit.prior import fit_prior
from meant.training.plan import Plan

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Setup:
    plan: Plan
    backbone: Backbone
    network: Network
    collate: Collator


def set_up(plan: Plan) -> Setup:
    """The profile's prior is fitted here, as it must come before the network has memorised the rows."""
    config, rows = _on_this_machine(plan.config), plan.rows
    torch.manual_seed(config.seed)
    backbone = load_backbone(config, plan.words)
    collate = Collator(backbone.featuriser, backbone.pad_id, config.device)
    network = Network(config, backbone.encoder, plan.schema, len(plan.labels.intents), len(plan.tags))
    network.to(config.device)
    if network.prior:
        rows = fit_prior(
            network.prior,
            rows,
            lambda r: predict(network, collate, [*map(collate.group, r)]).vectors,
            config.seed,
        )
        if not network.prior.weight.any():
            logger.warning(
                "in these examples the profile says nothing about the intent, so the model ignores it"
            )
    return Setup(replace(plan, config=config, rows=rows), backbone, network, collate)


def _on_this_machine(config: Config) -> Config:
    if config.device == "cuda" and not torch.cuda.is_available():
        raise MeantError("device is 'cuda', but torch finds no GPU")
    on_gpu = config.device != "cpu" and torch.cuda.is_available()
    native = torch.cuda.is_bf16_supported(including_emulation=False) if on_gpu else cpu_has_bfloat16()
    bfloat16 = native if config.bfloat16 is None else config.bfloat16
    return config.replace(device="cuda" if on_gpu else "cpu", bfloat16=bfloat16)
