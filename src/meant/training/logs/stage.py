"""The stage that trains a first model and labels the logs, once for all processes and for a resumed run."""

import logging
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from accelerate.utils import broadcast_object_list

from meant.calibration import traffic_level
from meant.formats.logs import LoggedRequest
from meant.parse.parser import Parser
from meant.text.tags import WordSpan
from meant.training.logs.encoder import FrozenEncoder
from meant.training.logs.labelling import label
from meant.training.plan import Logged, Plan
from meant.training.rows import Row, Sentence
from meant.training.setup import on_this_machine
from meant.training.trainer import Environment

logger = logging.getLogger(__name__)

Stored = tuple[Any, ...]
"""A row in the plain types that a checkpoint may hold."""


def label_logs(
    plan: Plan, requests: Sequence[LoggedRequest], env: Environment, train: Callable[[Plan, Path], None]
) -> tuple[Plan, float]:
    """The plan with the pseudo-labelled requests, and their level. `train` writes a plan's model."""

    def run() -> list[Any]:
        # If this encoder cannot be had, that shows before the long part.
        encode = FrozenEncoder(on_this_machine(plan.config), env.progress)
        with TemporaryDirectory() as folder:
            train(
                replace(plan, config=plan.config.replace(student=False, ensemble=False)),
                first := Path(folder, "model"),
            )
            logged, level = Logged(), 0.0
            if env.processes.is_main:
                logged = label(plan, parser := Parser(first), encode, requests)
                # The final model will have learnt these requests, and be too sure of them to tell.
                level = traffic_level(parser, requests)
        found = [level, *(list(map(_stored, rows)) for rows in logged)]
        return broadcast_object_list(found) if env.processes.size > 1 else found

    level, *stored = env.checkpoint.once("Labelling", run)
    logged = Logged(*(list(map(_restored, rows)) for rows in stored))
    if not (sure := len(logged.early) + len(logged.late)):
        logger.warning("no logged request is new, plain and surely of an intent; `meant review` shows them")
    if env.progress:
        print(
            f"Of {len(requests):,} different logged requests, {sure:,} are learnt under an intent and "
            f"{len(logged.out_of_scope):,} as out of scope. Training again...",
            file=sys.stderr,
            flush=True,
        )
    return plan.with_logs(logged), level


def _stored(row: Row) -> Stored:
    spans = row.typed.spans
    return row.typed.forms, spans and list(map(tuple, spans)), row.intent, row.profile.tolist()


def _restored(stored: Stored) -> Row:
    forms, spans, intent, profile = stored
    typed = Sentence(forms, spans and [WordSpan(*span) for span in spans])
    return Row(typed, (), intent, np.array(profile, dtype=np.float32))
