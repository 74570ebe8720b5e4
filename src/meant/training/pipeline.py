"""From examples to a model folder."""

import json
import logging
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np
import torch

from meant.config import BILSTM, Config
from meant.data.examples import Dataset, Example
from meant.data.profiles import ProfileSchema, learn_schema
from meant.data.words import Forms, word_forms
from meant.errors import MeantError
from meant.network.loading import cpu_has_bfloat16
from meant.network.model import Network
from meant.runtime import folder
from meant.runtime.manifest import Manifest, TiedSlots
from meant.runtime.model import write_lists
from meant.sound.lexicon import Lexicon
from meant.sound.mishearing import Mishearer
from meant.sound.pronunciations import build_lexicon
from meant.training.batches import Batcher
from meant.training.checkpoints import Checkpoint
from meant.training.class_means import sentence_vectors
from meant.training.course import Additions, Course
from meant.training.distillation import Distiller, build_student, student_config, token_vectors
from meant.training.encoders import Backbone, choose_encoder, load_backbone
from meant.training.export import export
from meant.training.families import by_family, find_families
from meant.training.finetuning import TRAINING, default_epochs
from meant.training.inventing import Inventor
from meant.training.pretraining import PreTrainer
from meant.training.prior import fit_prior
from meant.training.recombining import Recombiner
from meant.training.rows import Labels, Row, Sentence, build_rows, learn_labels
from meant.training.team import Team
from meant.values.slot_values import SlotValues, learn_values

logger = logging.getLogger(__name__)

_CHECKED_SENTENCES = 48
_LARGE = 5000
# Much data can take more garbling, and has less need of new sentences.
_FOR_SMALL = {"batch_size": 32, "mishear": 0.12, "swap_values": 0.4}
_FOR_LARGE = {"batch_size": 64, "mishear": 0.18, "swap_values": 0.15}
_MOST_LISTED = 5000


@dataclass(frozen=True)
class Job:
    """A training run that has passed every check on its data, with its config filled in."""

    config: Config
    labels: Labels
    families: Sequence[TiedSlots]
    values: SlotValues
    words: Counter[str]
    lexicon: Lexicon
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
        team = job.batcher.team
        inputs = chain([job.config, job.values], examples, ["dev"], dev)
        checkpoint = Checkpoint(Checkpoint.beside(output), inputs, writes=team.leads)
        if not checkpoint.state(TRAINING):
            pre_train(job, progress and team.leads)
        job, additions = fine_tune(job, progress and team.leads, checkpoint)
        if team.leads:
            save(job, additions, output)
        checkpoint.remove()
        team.wait()


def prepare(examples: Sequence[Example], dev: Sequence[Example], config: Config) -> Job:
    torch.manual_seed(config.seed)
    words: Counter[str] = Counter()
    usable = []
    for example in examples:
        if forms := word_forms(example.text):
            usable.append(example)
            words.update(forms)
        else:
            logger.warning(f"{example.place}: {example.text or example.audio!r} has no words and is left out")
    labels = learn_labels(usable)
    values = learn_values(Dataset(examples), config)
    schema = learn_schema(usable, config.leave_out) if config.profile != "none" else ProfileSchema([])
    encoder = config.encoder or choose_encoder(words)
    words.update(form for example in usable for heard in example.heard for form in word_forms(heard[0].text))

    if config.device == "cuda" and not torch.cuda.is_available():
        raise MeantError("device is 'cuda', but torch finds no GPU")
    if config.device == "auto":
        config = config.replace(device="cuda" if torch.cuda.is_available() else "cpu")
    Team(config.device)  # From here on, `cuda` is this process's own GPU.
    if config.bfloat16 is None:
        on_cpu = config.device == "cpu"
        native = cpu_has_bfloat16() if on_cpu else torch.cuda.is_bf16_supported(including_emulation=False)
        config = config.replace(bfloat16=native)

    backbone = load_backbone(encoder, words, config)
    rows = build_rows([*usable, *dev], labels, schema, backbone.featuriser)
    rows, dev_rows = rows[: len(usable)], rows[len(usable) :]
    sentences = sum(1 + len(row.recordings) for row in rows)
    by_size = _FOR_LARGE if sentences >= _LARGE else _FOR_SMALL
    config = config.replace(
        encoder=encoder,
        epochs=config.epochs or default_epochs(sentences, encoder != BILSTM),
        **{key: value for key, value in by_size.items() if getattr(config, key) is None},
    )

    families = find_families(rows, len(labels.slots), config.share_slots)
    rows, dev_rows = by_family(rows, families), by_family(dev_rows, families)

    network = Network(config, backbone.encoder, schema, len(labels.intents), len(families))
    network.to(config.device)
    lexicon = build_lexicon(words)
    mishearer = Mishearer(lexicon, words, backbone.featuriser.tokenizer.get_vocab())
    if config.mishear:
        mishearer.learn((row.typed.forms, r.hypotheses[0]) for row in rows for r in row.recordings)
    batcher = Batcher(config, backbone, words, mishearer, Recombiner(rows, _listed(values, labels, families)))
    if network.prior:

        def embed(texts: Sequence[Forms]) -> torch.Tensor:
            groups = [batcher.group(rows[0], [Sentence(forms, None)]) for forms in texts]
            return sentence_vectors(network, batcher, groups).cpu()

        rows = fit_prior(network.prior, rows, embed, config.seed)
        if not network.prior.weight.any():
            logger.warning(
                "in these examples the profile says nothing about the intent, so the model ignores it"
            )
    return Job(
        config, labels, families, values, words, lexicon, schema, backbone, network, batcher, rows, dev_rows
    )


def _listed(values: SlotValues, labels: Labels, families: Sequence[TiedSlots]) -> dict[int, list[Forms]]:
    """A sample of the listed names, for each family of slots."""
    listed: dict[int, list[Forms]] = {}
    for number, family in enumerate(families):
        for name in sorted({labels.slots[slot].name for slot in family.members} & values.lists.keys()):
            entries = values.lists[name]
            sample = entries[:: 1 + len(entries) // _MOST_LISTED]
            listed.setdefault(number, []).extend(
                f for e in sample for said in e.names if (f := word_forms(said))
            )
    return listed


def _seed(job: Job) -> None:
    """Each stage starts from the seed, so that fine-tuning is the same after a saved pre-training."""
    torch.manual_seed(job.config.seed)
    job.batcher.rng.seed(job.config.seed)


def pre_train(job: Job, progress: bool) -> None:
    if job.config.pretrains:
        _seed(job)
        PreTrainer(job.backbone, job.batcher, job.rows, job.config).run(progress)


def fine_tune(job: Job, progress: bool, checkpoint: Checkpoint | None = None) -> tuple[Job, Additions]:
    """The job that is returned has the network to save."""
    checkpoint = checkpoint or Checkpoint()
    _seed(job)
    additions = Course(job.network, job.batcher, job.rows, job.config, job.labels).run(
        job.dev, progress, checkpoint
    )
    return distil(job, progress, checkpoint) if job.config.student else (job, additions)


def distil(job: Job, progress: bool, checkpoint: Checkpoint) -> tuple[Job, Additions]:
    _seed(job)
    config = student_config(job.config, sum(1 + len(row.recordings) for row in job.rows))
    featuriser = job.backbone.featuriser
    vectors = token_vectors(job.network, featuriser)
    student = build_student(job.network, vectors, job.schema, config)
    inventor = Inventor(
        [row.typed.forms for row in job.rows], job.batcher.mishearer.words(), featuriser, vectors
    )
    assert config.batch_size
    course = Course(student, job.batcher.resized(config.batch_size), job.rows, config, job.labels)
    return replace(job, network=student), course.run(
        job.dev, progress, checkpoint, Distiller(job.network, student, job.batcher, inventor)
    )


def save(job: Job, additions: Additions, output: Path) -> None:
    featuriser = job.backbone.featuriser
    checked = random.Random(job.config.seed).sample(job.rows, min(_CHECKED_SENTENCES, len(job.rows)))
    with folder.replacing(output) as target:
        export(job.network, [(featuriser(row.typed.forms), row.profile) for row in checked], target)
        featuriser.tokenizer.save(str(target / folder.TOKENIZER), pretty=False)
        additions.confidence.save(target / folder.CONFIDENCE)
        additions.ngrams.save(target / folder.NGRAMS)
        write_lists(job.values.lists, target)
        job.lexicon.save(target / folder.SOUNDS)
        (target / folder.WORDS).write_text(json.dumps(job.words), encoding="utf-8")
        np.save(
            target / folder.SENTENCES, np.unique([folder.fingerprint(row.typed.forms) for row in job.rows])
        )
        families_of: list[set[int]] = [set() for _ in job.labels.intents]
        for row in job.rows:
            families_of[row.intent].update(run.slot for run in row.typed.runs or ())
        Manifest(
            intents=tuple(intent for intent in job.labels.intents if intent is not None),
            out_of_scope=None in job.labels.intents,
            slots=job.labels.slots,
            tags=tuple(job.families),
            intent_tags=tuple(tuple(sorted(families)) for families in families_of),
            slot_types=dict(job.values.types),
            open_lists=job.values.open,
            slot_settings=job.config.slots,
            language=job.config.language,
            profile=job.schema.fields,
            max_tokens=featuriser.max_tokens,
            config=job.config.model_dump(),
        ).write(target)
