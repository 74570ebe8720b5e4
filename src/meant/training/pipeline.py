"""From examples to a model folder."""

import logging
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch

from meant.config import BILSTM, Config
from meant.data.examples import Example
from meant.data.profiles import ProfileSchema, learn_schema
from meant.data.words import word_forms
from meant.network.model import Network
from meant.runtime import folder
from meant.training.batches import Batcher
from meant.training.encoders import Backbone, choose_encoder, load_backbone
from meant.training.export import export
from meant.training.finetuning import FineTuner, default_epochs
from meant.training.rows import Labels, Row, build_rows, learn_labels

logger = logging.getLogger(__name__)

_CHECKED_SENTENCES = 48


@dataclass(frozen=True)
class Job:
    """A training run that has passed every check on its data, with its config filled in."""

    config: Config
    labels: Labels
    schema: ProfileSchema
    backbone: Backbone
    network: Network
    batcher: Batcher
    rows: Sequence[Row]
    dev: Sequence[Row]


def train_model(
    examples: Sequence[Example], dev: Sequence[Example], config: Config, output: Path, progress: bool
) -> None:
    with torch.random.fork_rng():  # The caller's random state is left as it was.
        job = prepare(examples, dev, config)
        fine_tune(job, progress)
        save(job, output)


def prepare(examples: Sequence[Example], dev: Sequence[Example], config: Config) -> Job:
    torch.manual_seed(config.seed)
    words: Counter[str] = Counter()
    usable = []
    for example in examples:
        if forms := word_forms(example.text):
            usable.append(example)
            words.update(forms)
        else:
            logger.warning(f"{example.place}: {example.text!r} has no words and is left out")
    labels = learn_labels(usable)
    schema = learn_schema(usable, config.leave_out) if config.profile != "none" else ProfileSchema([])
    encoder = config.encoder or choose_encoder(words)
    words.update(form for example in usable for heard in example.heard for form in word_forms(heard[0].text))

    backbone = load_backbone(encoder, words, config)
    rows = build_rows([*usable, *dev], labels, schema, backbone.featuriser)
    rows, dev_rows = rows[: len(usable)], rows[len(usable) :]
    sentences = sum(1 + len(row.recordings) for row in rows)
    config = config.replace(encoder=encoder, epochs=config.epochs or default_epochs(sentences, encoder != BILSTM))

    device = torch.device("cpu")
    network = Network(config, backbone.encoder, schema, len(labels.intents), len(labels.slots)).to(device)
    return Job(config, labels, schema, backbone, network, Batcher(config, backbone, words, device), rows, dev_rows)


def fine_tune(job: Job, progress: bool) -> None:
    assert job.config.epochs
    FineTuner(job.network, job.batcher, job.rows, job.config).run(job.config.epochs, job.dev, progress)


def save(job: Job, output: Path) -> None:
    featuriser = job.backbone.featuriser
    checked = random.Random(job.config.seed).sample(job.rows, min(_CHECKED_SENTENCES, len(job.rows)))
    with folder.replacing(output) as target:
        export(job.network, [(featuriser(row.typed.forms), row.profile) for row in checked], target)
        featuriser.tokenizer.save(str(target / folder.TOKENIZER), pretty=False)
        folder.Manifest(
            intents=tuple(intent for intent in job.labels.intents if intent is not None),
            out_of_scope=None in job.labels.intents,
            slots=job.labels.slots,
            profile=job.schema.fields,
            max_tokens=featuriser.max_tokens,
            config=job.config.model_dump(),
        ).write(target)
