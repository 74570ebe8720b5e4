"""From a plan to a model folder: pre-train, fine-tune, calibrate, fit, export."""

from collections.abc import Iterable
from pathlib import Path

import torch

from meant.network.model import Network
from meant.training.augment.corpus import Corpus
from meant.training.checkpoints import Checkpoint
from meant.training.distil import Student
from meant.training.distributed import ProcessGroup
from meant.training.export import save
from meant.training.finetuning import FineTuning
from meant.training.fit import Fitted, calibrate, fit, start_intents
from meant.training.plan import Plan
from meant.training.pretraining import pre_train
from meant.training.setup import Setup, set_up
from meant.training.trainer import Environment, Trainer


def train_model(plan: Plan, inputs: Iterable[object], output: Path, progress: bool) -> None:
    """A checkpoint is taken up only if its `inputs` were the same."""
    with torch.random.fork_rng():  # The caller's random state is left as it was.
        processes = ProcessGroup(plan.config.device)
        checkpoint = Checkpoint(Checkpoint.beside(output), inputs, writes=processes.is_main)
        env = Environment(processes, checkpoint, progress and processes.is_main)
        setup = set_up(plan)
        pre_train(setup, env)
        network, fitted = fine_tune(setup, env)
        if processes.is_main:
            save(setup, network, fitted, output)
        checkpoint.remove()
        processes.wait()


def fine_tune(setup: Setup, env: Environment) -> tuple[Network, Fitted]:
    """The network to save, which for `tiny` is the student, and what is fitted around it.

    The first stage knows nothing of the held-out rows. They calibrate it, and then join the second.
    """
    plan, network, collate = setup.plan, setup.network, setup.collate
    epochs, vocabulary = plan.config.epochs or 0, collate.featuriser.tokenizer.get_vocab()
    held_out = [row for row in plan.rows if row.typed.forms in plan.held_out]
    corpus = Corpus.of(plan, [row for row in plan.rows if row.typed.forms not in plan.held_out], vocabulary)

    start_intents(network, collate, corpus)
    trainer = Trainer("Training", network, network.pretrained(), plan.config, env)
    trainer.train(FineTuning(network, collate, corpus), plan.before_calibration(epochs))
    student = Student(network, collate, corpus, env) if plan.config.student else None
    if student:
        student.train(corpus, plan.before_calibration(student.epochs))
    final = student.network if student else network

    weights = env.checkpoint.once(
        "Calibration", lambda: calibrate(final, collate, corpus, held_out or plan.dev)
    )

    if held_out:
        corpus = corpus.including(held_out)
        trainer.train(FineTuning(network, collate, corpus), epochs)
        if student:
            student.train(corpus, student.epochs)
    return final, fit(final, collate, corpus, weights)
