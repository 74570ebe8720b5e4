"""What the English encoder has learnt in advance of spoken language and slots, as a low-rank difference.

`python -m adapter` makes it, from the Schema-Guided Dialogue corpus (Rastogi et al. 2020, CC BY-SA 4.0) and
MultiDoGO (Peskov et al. 2019, CDLA-Permissive-1.0).
"""

from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors.torch import load_file, save
from torch import Tensor

from meant.training.network.model import Network

ADAPTER = Path(__file__).with_name("adapter.safetensors")
_RANK = 96


@torch.no_grad()
def apply_adapter(network: Network) -> None:
    parts = load_file(ADAPTER)
    for name, weight in network.named_parameters():
        if name.startswith("cues."):
            weight.copy_(parts[name])
        elif name in parts:
            weight.add_(parts[name])
        elif f"{name}.left" in parts:
            weight.add_(parts[f"{name}.left"] * parts[f"{name}.scale"] @ parts[f"{name}.right"].float())


@torch.no_grad()
def save_adapter(public: Mapping[str, Tensor], network: Network, path: Path) -> None:
    """`public` is the network's state before it was trained."""
    parts: dict[str, Tensor] = {}
    for name, weight in network.named_parameters():
        if name.startswith("cues."):
            parts[name] = weight
        elif name.startswith("encoder.") and (change := weight - public[name]).any():
            if change.ndim == 1 or min(change.shape) < _RANK:
                parts[name] = change
                continue
            left, scale, right = (part[..., :_RANK] for part in torch.svd(change))
            steps = [side.abs().amax(0) / 127 for side in (left, right)]
            parts[f"{name}.left"] = (left / steps[0]).round().to(torch.int8)
            parts[f"{name}.right"] = (right / steps[1]).round().to(torch.int8).T
            parts[f"{name}.scale"] = scale * steps[0] * steps[1]
    path.write_bytes(save({name: part.cpu().contiguous() for name, part in parts.items()}))
