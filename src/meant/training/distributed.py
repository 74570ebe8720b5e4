"""Training in several processes, as `accelerate launch` starts them.

Each draws the same batches and takes its part of each, so the steps are those that one process would take.
"""

import os
from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any, TypeVar

import torch
from torch import Tensor, nn

T = TypeVar("T")

# The others wait while the main process labels the logs. NCCL's own limit is ten minutes. If a process dies,
# the launcher ends the rest.
_WAIT = timedelta(days=7)


class ProcessGroup:
    def __init__(self, device: str = "cpu") -> None:
        self._state: Any = None
        self.size, self._rank = 1, 0
        if int(os.environ.get("WORLD_SIZE", 1)) > 1:
            from accelerate import PartialState

            # This also gives the process its own GPU.
            self._state = PartialState(cpu=device == "cpu" or not torch.cuda.is_available(), timeout=_WAIT)
            self.size, self._rank = self._state.num_processes, self._state.process_index

    @property
    def is_main(self) -> bool:
        """Whether this is the process that shows progress and writes files."""
        return self._rank == 0

    def shard(self, batch: Sequence[T]) -> tuple[Sequence[T], float]:
        """This process's part of a batch, and the weight of its loss."""
        part = batch[self._rank :: self.size]
        return part or batch[:1], len(part) / len(batch)

    def total(self, values: Tensor) -> Tensor:
        if not self._state:
            return values
        from accelerate.utils import reduce

        summed: Tensor = reduce(values.to(self._state.device), "sum")
        return summed.to(values.device)

    def add_gradients(self, parameters: Sequence[nn.Parameter]) -> None:
        if self._state:
            gradients = [p.grad for p in parameters if p.grad is not None]
            whole = self.total(torch.cat([gradient.flatten() for gradient in gradients]))
            for gradient, part in zip(gradients, whole.split([g.numel() for g in gradients]), strict=True):
                gradient.copy_(part.view_as(gradient))

    @torch.no_grad()
    def broadcast(self, tensors: Iterable[Tensor]) -> None:
        """Take the main process's values. GPUs round differently, so what each has fitted may differ."""
        for tensor in tensors if self._state else ():
            tensor.copy_(self.total(tensor * self.is_main))

    def wait(self) -> None:
        if self._state:
            self._state.wait_for_everyone()
