"""AdamW with warm-up and linear decay, for pre-training and fine-tuning alike."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn

from meant.config import Config
from meant.errors import MeantError
from meant.training.team import Team


class Optimiser:
    def __init__(
        self,
        pretrained: Iterable[nn.Parameter],
        fresh: Iterable[nn.Parameter],
        config: Config,
        steps: int,
        team: Team,
    ) -> None:
        self._team = team
        slow, fast = ([p for p in parameters if p.requires_grad] for parameters in (pretrained, fresh))
        self._parameters = slow + fast
        groups = [{"params": slow, "lr": config.encoder_rate}, {"params": fast, "lr": config.head_rate}]
        self._adam = torch.optim.AdamW(groups, betas=(0.9, config.beta2), weight_decay=0.01, fused=True)
        warmup = max(1.0, config.warmup * steps if config.warmup < 1 else config.warmup)

        def factor(step: int) -> float:
            rest = (steps - step) / max(1.0, steps - warmup) if config.decay else 1.0
            return min((step + 1) / warmup, rest if step >= warmup else 1.0)

        self._schedule = torch.optim.lr_scheduler.LambdaLR(self._adam, factor)

    def step(self, loss: Tensor) -> None:
        loss.backward()
        self._team.add_gradients(self._parameters)
        if not nn.utils.clip_grad_norm_(self._parameters, 1.0, foreach=True).isfinite():
            raise MeantError("training diverged; lower encoder_rate or head_rate")
        self._adam.step()
        self._adam.zero_grad()
        self._schedule.step()

    def state(self) -> dict[str, Any]:
        return {"adam": self._adam.state_dict(), "schedule": self._schedule.state_dict()}

    def restore(self, state: dict[str, Any]) -> None:
        self._adam.load_state_dict(state["adam"])
        self._schedule.load_state_dict(state["schedule"])
