"""Teach the English encoder cues and slots once, and save how it has changed."""

import copy
import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
import typer
from torch import Tensor
from torch.nn.functional import cosine_similarity

import meant
from adapter.examples import STATEMENT, from_sgd, from_templates
from meant.config import ENGLISH_ENCODER
from meant.training.adapter import ADAPTER, save_adapter
from meant.training.augment import as_spoken
from meant.training.augment.ask_about import ask_about
from meant.training.augment.corpus import Corpus
from meant.training.augment.join import join
from meant.training.augment.negate import negate
from meant.training.augment.shorten import shorten
from meant.training.batches import Group, shuffled
from meant.training.finetuning import FineTuning, cue_losses
from meant.training.plan import make_plan
from meant.training.rows import Sentence
from meant.training.setup import Setup, set_up
from meant.training.trainer import Environment, Trainer

# How many of each an epoch has.
_SPOKEN_COMMANDS, _SPOKEN_STATEMENTS, _PLAIN, _RANDOM = 5200, 1500, 3200, 600


class Adaptation(FineTuning):
    """It learns no intents. A plain sentence's vector is held near the public encoder's, which knows them."""

    def __init__(self, setup: Setup, corpus: Corpus) -> None:
        super().__init__(setup.network, setup.collate, corpus)
        statement = corpus.plan.labels.intent_numbers[STATEMENT]
        commands = replace(corpus, rows=[row for row in corpus.rows if row.intent != statement])
        statements = replace(corpus, rows=[row for row in corpus.rows if row.intent == statement])
        self._ways = (
            (commands.rows, as_spoken(commands, without=(ask_about,)), _SPOKEN_COMMANDS),
            (
                statements.rows,
                as_spoken(statements, without=(ask_about, join, negate, shorten)),
                _SPOKEN_STATEMENTS,
            ),
        )
        self._public = copy.deepcopy(setup.network).eval()

    def batches(self, rng: random.Random) -> list[Sequence[Group]]:
        rows, words = self.corpus.rows, self.corpus.mishearer.any_words
        spoken = [
            new for some, say, count in self._ways for row in rng.sample(some, count) for new in say(row, rng)
        ]
        plain = [new for row in rng.sample(rows, _PLAIN) for new in self.as_heard(row, rng)]
        # These keep the words that the sentences lack where they were.
        plain += [
            row.saying(row.typed[:2] + Sentence(words(rng.randint(1, 5), rng)))
            for row in rng.sample(rows, _RANDOM)
        ]
        unlabelled = [row.saying(row.typed, with_intent=False) for row in spoken]
        return shuffled(self.collate.groups(plain + unlabelled), self.batch_size, rng)

    def loss(self, groups: Sequence[Group], progress: float) -> Tensor:
        batch = self.collate(groups)
        vectors, tag_scores, cue_scores = self.network.encode(batch.inputs)
        mask = batch.inputs.word_mask
        slots = self.network.crf.loss(tag_scores, 0 * batch.intents, batch.tags, mask) * batch.tagged
        loss = (cue_losses(cue_scores, batch.cues, mask) + 0.7 * slots).sum()
        if plain := [group for group in groups if group.row.teaches_intent]:
            with torch.no_grad():
                targets = self._public.encode(self.collate(plain).inputs).vectors
            loss = loss + 40 * (1 - cosine_similarity(vectors[batch.labelled], targets)).sum()
        return loss / len(groups)


def main(sgd: Path, output: Path = ADAPTER, epochs: int = 10) -> None:
    """`sgd` holds SGD's user turns as examples."""
    rng = random.Random(0)
    turns = list({example.text: example for example in from_sgd(sgd)}.values())
    examples = [*rng.sample(turns, 16_000), *from_templates(turns, 16_000, rng)]
    config = meant.Config(
        encoder=ENGLISH_ENCODER,
        adapter=False,
        epochs=epochs,
        mishear=0.06,
        share_slots=False,
        calibrate=False,
    )
    setup = set_up(make_plan(examples, [], config))
    plan, network = setup.plan, setup.network
    public = copy.deepcopy(network.state_dict())
    corpus = Corpus.of(plan, plan.rows, setup.backbone.featuriser.tokenizer.get_vocab())
    trainer = Trainer("Adapting", network, network.pretrained(), plan.config, Environment(progress=True))
    trainer.train(Adaptation(setup, corpus), epochs)
    save_adapter(public, network, output)


if __name__ == "__main__":
    typer.run(main)
