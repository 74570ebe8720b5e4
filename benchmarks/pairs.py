"""C²A-SLU's figure 4: where typed sentences and their transcripts lie, at each stage of training."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from torch.nn.functional import normalize

import meant
from meant.training.batches import predict
from meant.training.rows import build_rows
from meant.training.setup import Setup

_DRAWN = 8


def measure_pairs(setup: Setup, examples: Sequence[meant.Example]) -> dict[str, Any]:
    """Cosine distances, on the sentences that the recogniser got wrong, and a few pairs in two components."""
    rows = build_rows(examples, setup.plan.labels, setup.plan.schema)
    rows = [row for row in rows if row.recordings and row.recordings[0].hypotheses[0] != row.typed.forms]
    sides = [row.typed for row in rows], [row.heard_as(row.recordings[0].hypotheses[0]) for row in rows]
    groups = [setup.collate.group(row, one) for side in sides for row, one in zip(rows, side, strict=True)]
    vectors = normalize(predict(setup.network, setup.collate, groups).vectors).numpy().astype(np.float64)
    typed, heard = np.split(vectors, 2)
    distances = 1 - typed @ heard.T
    centred = vectors - vectors.mean(axis=0)
    points = (centred @ np.linalg.svd(centred, full_matrices=False).Vh[:2].T).reshape(2, -1, 2)
    drawn = np.random.default_rng(0).permutation(len(rows))[:_DRAWN]
    return {
        "count": len(rows),
        "within": round(float(distances.diagonal().mean()), 4),
        "between": round(float(distances[~np.eye(len(rows), dtype=bool)].mean()), 4),
        "points": points[:, drawn].swapaxes(0, 1).round(3).tolist(),
    }


def draw_pairs(stages: dict[str, dict[str, Any]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(3.6 * len(stages), 3.6), layout="constrained")
    for axes, (stage, found) in zip(figure.subplots(1, len(stages)), stages.items(), strict=True):
        for number, (typed, heard) in enumerate(found["points"]):
            axes.plot(*zip(typed, heard, strict=True), color=f"C{number}", linewidth=1)
            axes.plot(*typed, "o", color=f"C{number}")
            axes.plot(*heard, "s", color=f"C{number}", fillstyle="none", markersize=9)
        axes.set(title=stage, xlabel="First component", ylabel="Second component")
    figure.savefig(path, dpi=90, metadata={"Software": None})
