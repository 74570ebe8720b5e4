"""Training and scoring one row with one seed. Each run is saved, so a table resumes where it stopped."""

import random
import sys
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, reduce
from operator import getitem
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock

import meant
from benchmarks.lists import draw_lists, measure_lists
from benchmarks.measured import UNKNOWN, commit, machine, read, write
from benchmarks.pairs import measure_pairs
from benchmarks.scoring import measure
from benchmarks.spoken import SCORERS
from benchmarks.tables import Row, Table, fingerprint
from meant.formats.native.lists import read_lists
from meant.text.output import replacing
from meant.training import pipeline
from meant.training.checkpoints import Checkpoint
from meant.training.plan import Plan, make_plan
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
        table.model_key(settings, seed, row.share),
        table.test,
        row.view,
        *filter(None, [row.max_error, table.listed_slots, row.logs]),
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


def figure(run: dict[str, Any], name: str) -> float | None:
    """`None` for a share of nothing, such as the errors among no accepted requests."""
    return reduce(getitem, name.split("."), run if name.startswith("dev.") else run["test"])


def splits(table: Table, data: Path, seed: int, share: float = 1.0) -> list[Sequence[meant.Example]]:
    """Training, dev and test rows. A smaller share's rows are among a larger one's."""
    train, dev = (
        _read(data / table.train),
        _read(data / table.dev) if table.train_with_dev or not table.scorer else [],
    )
    test = [] if table.scorer else _read(data / table.test)
    if table.folds:
        pool = random.Random(0).sample([*train, *dev, *test], len(train) + len(dev) + len(test))
        train = [example for at, example in enumerate(pool) if at % table.folds != seed]
        dev, test = [], pool[seed :: table.folds]
    if share < 1:
        train = random.Random(seed).sample(train, len(train))[: round(share * len(train))]
    return [few_shot(train, table.shots, seed), dev, test]


@dataclass(frozen=True)
class Runner:
    """Several may run at once. One that needs a model or an encoder that another is making waits for it."""

    data: Path
    results: Path
    work: Path
    """Holds trained models and pre-trained encoders, for the rows that share them."""
    device: str = "cpu"
    again: bool = False
    """Whether what was made at another commit is made anew."""

    def run(self, table: Table, row: Row, settings: dict[str, Any], seed: int) -> None:
        path = result_path(self.results, table, row, settings, seed)
        if self._stands(old := read(path)):
            return
        print(f"{table.name}: {row.name}, seed {seed}", file=sys.stderr)
        model = self.work / table.model_key(settings, seed, row.share)
        self.work.mkdir(parents=True, exist_ok=True)
        with FileLock(model.with_suffix(".lock")):
            if not self._stands(run := read(model.with_suffix(".json"))):
                config = meant.Config(**settings, seed=seed, device=self.device)
                write(model.with_suffix(".json"), run := self._train(table, row, config, model))
        if (trained := run.get("commit", UNKNOWN)) != commit():
            run["commit"] = f"{commit()} (trained at {trained})"
        run |= self._score(table, row, meant.load(model), seed, self.work / f"budgeted-{path.stem}")
        if old:  # They are the evidence of a regression.
            figures = {name: figure(old, name) for name in table.columns.values()}
            run["earlier"] = [*old.get("earlier", ()), {"commit": old.get("commit", UNKNOWN), **figures}]
            changes = (f"{name} {was} to {figure(run, name)}" for name, was in figures.items())
            print(f"{table.name}: {row.name}, seed {seed}: {', '.join(changes)}", file=sys.stderr)
        write(path, run)

    def _stands(self, record: dict[str, Any]) -> bool:
        return bool(record) and (not self.again or record.get("commit") == commit())

    def _score(self, table: Table, row: Row, parser: meant.Parser, seed: int, spare: Path) -> dict[str, Any]:
        if table.scorer:
            return {"test": SCORERS[table.scorer](parser, self.data / table.test)}
        _, dev, test = splits(table, self.data, seed)
        if row.logs:
            parser = meant.calibrate(parser, None, spare, logs=self.data / table.test, force=True)
        if row.max_error:
            held_out = _read(self.data / (table.budget_on or table.dev))
            parser = meant.calibrate(
                parser, held_out, spare, max_error=row.max_error, overall=row.overall, force=True
            )
        scores, tally = measure(parser, test, row.view)
        if table.listed_slots:
            lists = draw_lists(test, _read(self.data / table.train), table.listed_slots)
            scores["lists"] = measure_lists(parser, test, lists)
        on_dev = scores if table.dev == table.test else measure(parser, dev, row.view)[0] if dev else {}
        return {"dev": on_dev, "test": scores, "tally": tally}

    def _train(self, table: Table, row: Row, config: meant.Config, model: Path) -> dict[str, Any]:
        start, stages = time.process_time(), {}
        train, dev, test = splits(table, self.data, config.seed, row.share)
        train = meant.Dataset(train, read_lists(self.data / table.lists) if table.lists else None)
        plan = make_plan(train, dev if table.train_with_dev else [], config)
        pretrained = self._pre_train(table, row, plan) if plan.config.pretrains else None
        setup = pipeline.set_up(plan)

        def reached(stage: str) -> None:
            if row.pairs and config.seed == table.seeds_of(row)[0]:
                stages[stage] = measure_pairs(setup, test)

        reached("Before training")
        if pretrained:
            setup.network.encoder.load_state_dict(torch.load(pretrained, "cpu", weights_only=True))
            reached("After pre-training")
        network, fitted = pipeline.fine_tune(setup, env := Environment(progress=True))
        reached("After fine-tuning")
        pipeline.save(setup, network, fitted, model)
        gpu = f"{torch.cuda.get_device_name()}, " if setup.plan.config.device == "cuda" else ""
        return {
            "commit": commit(),
            "config": setup.plan.config.model_dump(),
            "cpu_seconds": round(time.process_time() - start),
            "machine": f"{gpu}{machine()}, torch {torch.__version__}",
            **({"dev_scores": [round(score, 4) for score in env.dev_scores]} if env.dev_scores else {}),
            **({"pairs": stages} if stages else {}),
        }

    def _pre_train(self, table: Table, row: Row, plan: Plan) -> Path:
        """The file of the encoder's weights. An interrupted pre-training goes on from its checkpoint."""
        if table.one_pretraining:
            plan = replace(plan, config=plan.config.replace(seed=0))
        settings = plan.config.model_dump(include=_PRETRAINING)
        key = fingerprint(table.train, table.folds, table.shots, row.share, settings, commit())
        saved = self.work / f"{key}.pt"
        with FileLock(saved.with_suffix(".lock")):
            if not saved.exists():
                setup, checkpoint = pipeline.set_up(plan), Checkpoint(Checkpoint.beside(saved), [key])
                pipeline.pre_train(setup, Environment(checkpoint=checkpoint, progress=True))
                with replacing(saved) as file:
                    torch.save(setup.network.encoder.state_dict(), file)
                checkpoint.remove()
        return saved
