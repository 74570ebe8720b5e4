"""The untrained network for a plan, on this machine's device."""

import logging
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from meant.config import ENGLISH_ENCODER, Config
from meant.errors import MeantError
from meant.lang.cues import Entries, every
from meant.text.words import Forms
from meant.training.adapter import apply_adapter
from meant.training.batches import Collator, predict
from meant.training.encoders import Backbone, load_backbone
from meant.training.fit.prior import fit_prior
from meant.training.network.loading import cpu_has_bfloat16
from meant.training.network.model import Network
from meant.training.plan import Plan
from meant.training.rows import Row, Sentence

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Setup:
    plan: Plan
    backbone: Backbone
    network: Network
    collate: Collator


def set_up(plan: Plan) -> Setup:
    """The profile's prior is fitted here, as it must come before the network has memorised the rows."""
    config, rows = on_this_machine(plan.config), plan.rows
    torch.manual_seed(config.seed)
    backbone = load_backbone(config, plan.words.keys() | (plan.cues.words() if plan.cues else ()))
    collate = Collator(backbone.featuriser, backbone.pad_id, config.device)
    network = Network(
        config, backbone.encoder, plan.schema, len(plan.labels.intents), len(plan.tags), bool(plan.cues)
    )
    if config.adapter and network.cues and config.encoder == ENGLISH_ENCODER:
        apply_adapter(network)
    if network.profile_attention:
        network.profile_attention.standardise_on(torch.from_numpy(np.stack([row.profile for row in rows])))
    network.to(config.device)

    def embed(rows: Sequence[Row]) -> Tensor:
        return predict(network, collate, [collate.group(row) for row in rows]).vectors

    if network.prior:
        rows = fit_prior(network.prior, rows, embed, config.seed)
        if not network.prior.weight.any():
            logger.warning(
                "in these examples the profile says nothing about the intent, so the model ignores it"
            )
    plan = replace(plan, config=config, rows=rows)
    return Setup(_with_background(plan, embed) if config.calibrate else plan, backbone, network, collate)


def _with_background(plan: Plan, embed: Callable[[Sequence[Row]], Tensor]) -> Plan:
    """What is close to one of the user's examples may well be in scope, and is left out."""
    if not plan.cues:
        return plan
    rng, own = random.Random(plan.config.seed), [r for r in plan.rows if r.intent < plan.labels.in_scope]
    examples = normalize(embed(rng.sample(own, min(len(own), 1000))))

    def unlike(entries: Entries, limit: float) -> list[Forms]:
        found = [forms[:20] for forms in every(entries)]
        found = rng.sample(found, min(len(found), 400))
        if not found:
            return []
        nearest = (normalize(embed([own[0].saying(Sentence(forms)) for forms in found])) @ examples.T).amax(1)
        return [forms for forms, near in zip(found, nearest, strict=True) if near < limit]

    return replace(plan, background=unlike(plan.cues.background, 0.5), things=unlike(plan.cues.things, 0.4))


def on_this_machine(config: Config) -> Config:
    if config.device == "cuda" and not torch.cuda.is_available():
        raise MeantError("device is 'cuda', but torch finds no GPU")
    on_gpu = config.device != "cpu" and torch.cuda.is_available()
    native = torch.cuda.is_bf16_supported(including_emulation=False) if on_gpu else cpu_has_bfloat16()
    bfloat16 = native if config.bfloat16 is None else config.bfloat16
    return config.replace(device="cuda" if on_gpu else "cpu", bfloat16=bfloat16)
