"""Training and scoring one row with one seed. Each run is saved, so a table resumes where it stopped."""

import json
import os
import platform
import random
import sys
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import torch

import meant
from benchmarks.lists import draw_lists, measure_lists
from benchmarks.measured import save
from benchmarks.pairs import measure_pairs
from benchmarks.scoring import measure
from benchmarks.spoken import SCORERS
from benchmarks.tables import Row, Table, fingerprint
from meant.formats.native.lists import read_lists
from meant.training import pipeline
from meant.training.plan import make_plan
from meant.training.setup import Setup
from meant.training.trainer import Environment

# The settings on which the encoder's weights after pre-training depend.
_PRETRAINING = {
    *("encoder", "seed", "pretrain_epochs", "pretrain_steps", "pretrain_batch_size", "contrastive_weight"),
    *("contrastive_temperature", "mask_share", "encoder_rate", "head_rate", "beta2", "warmup", "decay"),
    *("encoder_dropout", "freeze_embeddings", "bfloat16"),
}

_read = cache(meant.read_examples)


def result_path(results: Path, table: Table, row: Row, settings: dict[str, Any], seed: int) -> Path:
    """The name changes with the config, so that an edited row is run again."""
    key = fingerprint(
        table.model_key(settings, seed),
        table.test,
        row.view,
        *filter(None, [row.max_error, table.listed_slots]),
    )
    return results / table.name / f"{row.name}-{seed}-{key}.json"


def few_shot(examples: Sequence[meant.Example], shots: int | None, seed: int) -> Sequence[meant.Example]:
    if shots is None:
        return examples
    kept, counts = [], Counter[str | None]()
    for example in random.Random(seed).sample(examples, len(examples)):
        counts[example.intent] += 1
        if counts[example.intent] <= shots:
            kept.append(replace(example, heard=()))
    return kept


@dataclass(frozen=True)
class Runner:
    data: Path
    results: Path
    work: Path
    """Holds trained models and pre-trained encoders, for the rows that share them."""
    device: str = "cpu"

    def run(self, table: Table, row: Row, settings: dict[str, Any], seed: int) -> None:
        path = result_path(self.results, table, row, settings, seed)
        if path.exists():
            return
        print(f"{table.name}: {row.name}, seed {seed}", file=sys.stderr)
        model = self.work / table.model_key(settings, seed)
        record = model.with_suffix(".json")
        if not record.exists():
            config = meant.Config(**settings, seed=seed, device=self.device)
            with_pairs = row.pairs and seed == table.seeds_of(row)[0]
            save(record, self._train(table, config, model, with_pairs))
        parser, content = meant.load(model), json.loads(record.read_bytes())
        if table.scorer:
            save(path, {**content, "test": SCORERS[table.scorer](parser, self.data / table.test)})
            return
        dev, test = (_read(self.data / name) for name in (table.dev, table.test))
        if row.max_error:
            held_out = _read(self.data / (table.budget_on or table.dev))
            parser = meant.calibrate(
                parser, held_out, self.work / "budgeted", max_error=row.max_error, overall=row.overall
            )
        scores, tally = measure(parser, test, row.view)
        if table.listed_slots:
            lists = draw_lists(test, _read(self.data / table.train), table.listed_slots)
            scores["lists"] = measure_lists(parser, test, lists)
        on_dev = scores if table.dev == table.test else measure(parser, dev, row.view)[0]
        save(path, {**content, "dev": on_dev, "test": scores, "tally": tally})

    def forget(self, table: Table, settings: dict[str, Any], seed: int) -> None:
        """Have the next run with these settings pre-train and train anew."""
        (self.work / f"{table.model_key(settings, seed)}.json").unlink(missing_ok=True)
        for saved in self.work.glob("*.pt"):
            saved.unlink()

    def _train(self, table: Table, config: meant.Config, model: Path, with_pairs: bool) -> dict[str, Any]:
        start, stages = time.process_time(), {}
        train = few_shot(_read(self.data / table.train), table.shots, config.seed)
        train = meant.Dataset(train, read_lists(self.data / table.lists) if table.lists else None)
        dev = _read(self.data / table.dev) if table.train_with_dev else []
        setup = pipeline.set_up(make_plan(train, dev, config))

        def reached(stage: str) -> None:
            if with_pairs:
                stages[stage] = measure_pairs(setup, _read(self.data / table.test))

        reached("Before training")
        if setup.plan.config.pretrains:
            self._pre_train(table, setup)
            reached("After pre-training")
        network, fitted = pipeline.fine_tune(setup, env := Environment(progress=True))
        reached("After fine-tuning")
        pipeline.save(setup, network, fitted, model)
        return {
            "config": setup.plan.config.model_dump(),
            "cpu_seconds": round(time.process_time() - start),
            "machine": f"{platform.machine()}, {os.cpu_count()} cores, torch {torch.__version__}",
            **({"dev_scores": [round(score, 4) for score in env.dev_scores]} if env.dev_scores else {}),
            **({"pairs": stages} if stages else {}),
        }

    def _pre_train(self, table: Table, setup: Setup) -> None:
        saved = (
            self.work / f"{fingerprint(table.train, setup.plan.config.model_dump(include=_PRETRAINING))}.pt"
        )
        if saved.exists():
            setup.network.encoder.load_state_dict(torch.load(saved, weights_only=True))
            return
        pipeline.pre_train(setup, Environment(progress=True))
        saved.parent.mkdir(parents=True, exist_ok=True)
        torch.save(setup.network.encoder.state_dict(), saved.with_suffix(".part"))
        saved.with_suffix(".part").replace(saved)
