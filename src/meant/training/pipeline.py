"""From a plan to a model folder: pre-train, fine-tune, calibrate, fit, export. With logs, all that twice."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch

from meant.calibration.fit import at_level
from meant.formats.logs import LoggedRequest
from meant.model.selector import Selector
from meant.training.augment.corpus import Corpus
from meant.training.checkpoints import Checkpoint
from meant.training.distil import Student
from meant.training.distributed import ProcessGroup
from meant.training.ensemble import Ensemble
from meant.training.export import save
from meant.training.fit import Fitted, fit, fit_on_unseen, start_intents
from meant.training.logs.objective import FineTuningWithLogs
from meant.training.logs.stage import label_logs
from meant.training.network.model import Network
from meant.training.plan import Plan
from meant.training.pretraining import pre_train
from meant.training.setup import Setup, set_up
from meant.training.trainer import Environment, Trainer


def train_model(
    plan: Plan, inputs: Sequence[object], output: Path, progress: bool, requests: Sequence[LoggedRequest] = ()
) -> None:
    """A checkpoint is taken up only if its `inputs` were the same."""
    with torch.random.fork_rng():  # The caller's random state is left as it was.
        processes = ProcessGroup(plan.config.device)
        path = Checkpoint.beside(output)
        checkpoint = Checkpoint(path, inputs, writes=processes.is_main)
        env = Environment(processes, checkpoint, progress and processes.is_main)
        level = None
        if requests:
            first = Checkpoint(path.with_suffix(".first.checkpoint"), inputs, writes=processes.is_main)
            plan, level = label_logs(plan, requests, env, partial(_train, env=replace(env, checkpoint=first)))
            first.remove()
        _train(plan, output, env, level)
        checkpoint.remove()
        processes.wait()


def _train(plan: Plan, output: Path, env: Environment, level: float | None = None) -> None:
    setup = set_up(plan)
    pre_train(setup, env)
    network, fitted = fine_tune(setup, env)
    if level is not None and plan.config.calibrate:
        fitted = fitted._replace(selector=at_level(fitted.selector, level))
    if env.processes.is_main:
        save(setup, network, fitted, output)


def fine_tune(setup: Setup, env: Environment) -> tuple[Network, Fitted]:
    """The network to save, which may be a student or an ensemble, and what is fitted around it.

    The first stage knows nothing of the held-out rows. They calibrate it, and then join the second.
    """
    plan, network, collate = setup.plan, setup.network, setup.collate
    epochs, vocabulary = plan.config.epochs or 0, collate.featuriser.tokenizer.get_vocab()
    held_out = [row for row in plan.rows if row.typed.forms in plan.held_out]
    corpus = Corpus.of(plan, [row for row in plan.rows if row.typed.forms not in plan.held_out], vocabulary)
    logged, out_of_scope = plan.logged.early, plan.logged.out_of_scope

    start_intents(network, collate, corpus)
    ensemble = Ensemble(setup, corpus, env) if plan.config.ensemble else None
    trainer = Trainer("Training", network, network.at_encoder_rate(), plan.config, env)
    objective = FineTuningWithLogs(network, collate, corpus, logged, out_of_scope)
    trainer.train(objective, plan.before_calibration(epochs))
    student = Student(network, collate, corpus, env) if plan.config.student else None
    if student:
        student.train(corpus.including(logged), plan.before_calibration(student.epochs))
    if ensemble:
        ensemble.train(corpus, logged, plan.before_calibration(ensemble.epochs))

    def final() -> Network:
        return student.network if student else ensemble.joined(corpus) if ensemble else network

    def calibrate() -> dict[str, object]:
        return fit_on_unseen(final(), collate, corpus.including(logged), held_out or plan.dev).model_dump()

    selector = Selector.model_validate(env.checkpoint.once("Calibration", calibrate))

    if held_out:
        corpus, logged = corpus.including(held_out), [*logged, *plan.logged.late]
        trainer.train(FineTuningWithLogs(network, collate, corpus, logged, out_of_scope), epochs)
        if student:
            student.train(corpus.including(logged), student.epochs)
        if ensemble:
            ensemble.train(corpus, logged, ensemble.epochs)
    return (saved := final()), fit(saved, collate, corpus.including(logged), selector)
