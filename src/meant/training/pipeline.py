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
from meant.errors import MeantError
from meant.network.model import Network
from meant.runtime import folder
from meant.training.batches import Batcher
from meant.training.encoders import Backbone, choose_encoder, load_backbone
from meant.training.export import export
from meant.training.families import by_family, find_families
from meant.training.finetuning import FineTuner, default_epochs, sentence_vectors
from meant.training.pretraining import PreTrainer
from meant.training.prior import fit_prior
from meant.training.rows import Forms, Labels, Row, Sentence, build_rows, learn_labels

logger = logging.getLogger(__name__)

_CHECKED_SENTENCES = 48


@dataclass(frozen=True)
class Job:
    """A training run that has passed every check on its data, with its config filled in."""

    config: Config
    labels: Labels
    families: Sequence[folder.SlotFamily]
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
        pre_train(job, progress)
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

    if config.device == "cuda" and not torch.cuda.is_available():
        raise MeantError("device is 'cuda', but torch finds no GPU")
    if config.bfloat16 is None:
        config = config.replace(bfloat16=config.device == "cpu" and _cpu_has_bfloat16())

    backbone = load_backbone(encoder, words, config)
    rows = build_rows([*usable, *dev], labels, schema, backbone.featuriser)
    rows, dev_rows = rows[: len(usable)], rows[len(usable) :]
    sentences = sum(1 + len(row.recordings) for row in rows)
    config = config.replace(
        encoder=encoder, epochs=config.epochs or default_epochs(sentences, encoder != BILSTM)
    )

    families = find_families(rows, len(labels.slots), config.share_slots)
    rows, dev_rows = by_family(rows, families), by_family(dev_rows, families)

    network = Network(config, backbone.encoder, schema, len(labels.intents), len(families))
    batcher = Batcher(config, backbone, words, torch.device(config.device))
    network.to(config.device)
    if network.prior:

        def embed(texts: Sequence[Forms]) -> torch.Tensor:
            groups = [batcher.group(rows[0], [Sentence(forms, None)]) for forms in texts]
            return sentence_vectors(network, batcher, groups).cpu()

        rows = fit_prior(network.prior, rows, embed, config.seed)
        if not network.prior.weight.any():
            logger.warning(
                "in these examples the profile says nothing about the intent, so the model ignores it"
            )
    return Job(config, labels, families, schema, backbone, network, batcher, rows, dev_rows)


def _cpu_has_bfloat16() -> bool:
    """Elsewhere torch emulates the type, which is slower than float32."""
    capabilities = torch.cpu.get_capabilities()
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))


def _seed(job: Job) -> None:
    """Each stage starts from the seed, so that fine-tuning is the same after a saved pre-training."""
    torch.manual_seed(job.config.seed)
    job.batcher.rng.seed(job.config.seed)


def pre_train(job: Job, progress: bool) -> None:
    if job.config.pretrains:
        _seed(job)
        PreTrainer(job.backbone, job.batcher, job.rows, job.config).run(progress)


def fine_tune(job: Job, progress: bool) -> None:
    assert job.config.epochs
    _seed(job)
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
            families=tuple(job.families),
            profile=job.schema.fields,
            max_tokens=featuriser.max_tokens,
            config=job.config.model_dump(),
        ).write(target)
