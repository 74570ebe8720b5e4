"""The one training loop, for pre-training, fine-tuning and distillation: AdamW with warm-up and decay."""

import logging
import random
from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor, nn

from meant.config import Config
from meant.errors import MeantError
from meant.training.batches import Group
from meant.training.checkpoints import Checkpoint
from meant.training.distributed import ProcessGroup
from meant.training.progress import Meter

logger = logging.getLogger(__name__)


class Objective(ABC):
    @abstractmethod
    def batches(self, rng: random.Random) -> Sequence[Sequence[Group]]:
        """An epoch's."""

    @abstractmethod
    def loss(self, groups: Sequence[Group], progress: float) -> Tensor:
        """`progress` runs from 0 to 1 over all epochs."""

    def refresh(self) -> None:  # noqa: B027
        """Bring up to date whatever is derived from the weights."""

    def dev_score(self) -> float | None:
        """Higher is better. With `None`, the last epoch is kept."""
        return None


@dataclass(frozen=True)
class Environment:
    """Where a run takes place. It has no bearing on the model."""

    processes: ProcessGroup = field(default_factory=ProcessGroup)
    checkpoint: Checkpoint = field(default_factory=Checkpoint)
    progress: bool = False
    dev_scores: list[float] = field(default_factory=list)
    """The run adds each epoch's, where dev data chooses the epoch."""


class Trainer:
    def __init__(
        self, name: str, module: nn.Module, slow: Collection[Tensor], config: Config, env: Environment
    ) -> None:
        """The `slow` parameters learn at the encoder's rate. A checkpoint under `name` is taken up."""
        self._name, self._module, self._config, self._env = name, module, config, env
        self._learnt = [p for p in module.parameters() if p.requires_grad]
        # A frozen part can be had again, unless it was derived from a network that has since moved on.
        self._saved = [p for p in module.parameters() if p.requires_grad or p not in slow]
        groups = [{"params": [p for p in self._learnt if (p in slow) == s]} for s in (True, False)]
        self._adam = torch.optim.AdamW(groups, betas=(0.9, config.beta2), weight_decay=0.01, fused=True)
        self._done, self._steps, self._warm_at = 0, 0, 0.0
        self._best: tuple[float, int, list[Tensor]] = (-torch.inf, 0, [])
        if state := env.checkpoint.state(name):
            self._done, self._steps, self._warm_at, self._best = state["position"]
            _assign(self._saved, state["weights"])
            self._adam.load_state_dict(state["adam"])
            logger.warning(f"{name.lower()} resumes after epoch {self._done} of {config.epochs}")

    def train(self, objective: Objective, until: int) -> None:
        """Go on to the end of epoch `until`. Early stopping and the best epoch count within this call."""
        config, env, total = self._config, self._env, self._config.epochs or until
        env.processes.broadcast(self._learnt)
        objective.refresh()
        with Meter(self._name, self._done / total, env.progress and self._done < until) as meter:
            while (epoch := self._done) < until:
                # Each epoch has a seed of its own, so a resumed run is the same run.
                rng = random.Random(f"{config.seed} {self._name} {epoch}")
                torch.manual_seed(rng.getrandbits(62))
                batches = objective.batches(rng)
                self._module.train()
                for number, groups in enumerate(batches):
                    self.step(
                        objective, groups, (epoch + number / len(batches)) / total, len(batches) * total
                    )
                    meter.update((epoch + (number + 1) / len(batches)) / total)
                objective.refresh()
                self._end_epoch(objective.dev_score(), until)
        objective.refresh()
        self._module.eval()

    def step(self, objective: Objective, groups: Sequence[Group], progress: float, steps: int) -> None:
        """`steps` is about how many the whole schedule has."""
        config, processes = self._config, self._env.processes
        self._steps += 1
        warmth = self._steps / max(1.0, config.warmup * steps if config.warmup < 1 else config.warmup)
        self._warm_at = progress if warmth <= 1 else self._warm_at
        factor = min(warmth, (1 - progress) / (1 - self._warm_at) if config.decay else 1.0)
        for group, rate in zip(self._adam.param_groups, (config.encoder_rate, config.head_rate), strict=True):
            group["lr"] = factor * rate
        part, weight = processes.shard(groups)
        (weight * objective.loss(part, progress)).backward()
        processes.add_gradients(self._learnt)
        if not nn.utils.clip_grad_norm_(self._learnt, 1.0, foreach=True).isfinite():
            raise MeantError("training diverged; lower encoder_rate or head_rate")
        self._adam.step()
        self._adam.zero_grad()

    def _end_epoch(self, score: float | None, until: int) -> None:
        self._done += 1
        if score is not None:
            score = float(self._env.processes.total(torch.tensor(score, dtype=torch.float64)))
            self._env.dev_scores.append(score)
            if score >= self._best[0]:  # On a tie the later epoch wins: a small dev set ties often.
                self._best = score, self._done, [p.detach().clone() for p in self._learnt]
            if self._done == until or self._done - self._best[1] >= (self._config.patience or until):
                _assign(self._learnt, self._best[2])
                self._done, self._best = until, (-torch.inf, 0, [])
        position = self._done, self._steps, self._warm_at, self._best
        weights = [p.detach() for p in self._saved]
        self._env.checkpoint.keep(
            self._name, position=position, weights=weights, adam=self._adam.state_dict()
        )


@torch.no_grad()
def _assign(tensors: Sequence[Tensor], values: Sequence[Tensor]) -> None:
    for tensor, value in zip(tensors, values, strict=True):
        tensor.copy_(value)
