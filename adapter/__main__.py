"""Teach the English encoder cues and slots once, and save how it has changed."""

import copy
import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import torch
import typer
from torch import Tensor
from torch.nn.functional import cosine_similarity

import meant
from adapter.corpora import STATEMENT, STORY, from_multidogo, from_sgd, read_turns
from adapter.templates import from_templates
from meant.config import ENGLISH_ENCODER
from meant.text.tags import Cue
from meant.text.words import word_forms
from meant.training.adapter import ADAPTER, apply_adapter, save_adapter
from meant.training.augment import as_spoken
from meant.training.augment.ask_about import ask_about
from meant.training.augment.corpus import Corpus
from meant.training.augment.join import join
from meant.training.augment.negate import negate
from meant.training.augment.out_of_scope import out_of_scope
from meant.training.augment.ramble import ramble
from meant.training.augment.restrict import restrict
from meant.training.augment.shorten import shorten
from meant.training.batches import Group, shuffled
from meant.training.cue_loss import cue_losses
from meant.training.finetuning import FineTuning
from meant.training.network.model import Network
from meant.training.plan import make_plan
from meant.training.rows import CHAT, VALUE, Row, Sentence
from meant.training.setup import Setup, set_up
from meant.training.trainer import Environment, Trainer

# How many of each an epoch has.
_SPOKEN_COMMANDS, _SPOKEN_STATEMENTS, _STORIES, _PLAIN, _RANDOM = 5200, 1200, 1000, 2600, 400
_TIMES = ("date", "time", "length", "window")


class Adaptation(FineTuning):
    """It learns no intents. A plain sentence's vector is held near the public encoder's, which knows them."""

    def __init__(self, setup: Setup, corpus: Corpus, public: Network) -> None:
        super().__init__(setup.network, setup.collate, corpus)
        story, statement = (corpus.plan.labels.intent_numbers[intent] for intent in (STORY, STATEMENT))
        commands = replace(corpus, rows=[row for row in corpus.rows if row.intent not in (story, statement)])
        statements = replace(corpus, rows=[row for row in corpus.rows if row.intent == statement])
        self._reports = story, statement
        self._plain = [*commands.rows, *statements.rows]
        self._stories = [row for row in corpus.rows if row.intent == story]
        # An intent here is a whole topic, so two of its commands are not one.
        never = ask_about, out_of_scope, ramble
        self._ways = (
            (commands.rows, as_spoken(commands, never), _SPOKEN_COMMANDS),
            (
                statements.rows,
                as_spoken(statements, (*never, join, negate, restrict, shorten)),
                _SPOKEN_STATEMENTS,
            ),
        )
        self._public = public

    def batches(self, rng: random.Random) -> list[Sequence[Group]]:
        rows, words = self._plain, self.corpus.mishearer.any_words
        spoken = [
            new for some, say, count in self._ways for row in rng.sample(some, count) for new in say(row, rng)
        ]
        plain = [new for row in rng.sample(rows, _PLAIN) for new in self.as_heard(row, rng)]
        for row in (new for old in rng.sample(self._stories, _STORIES) for new in self.as_heard(old, rng)):
            cues = [CHAT if cue == Cue.KEEP else cue for cue in row.typed.word_cues]
            plain.append(row.saying(replace(row.typed, cues=cues)))
        # These keep the words that the sentences lack where they were.
        plain += [
            row.saying(row.typed[:2] + Sentence(words(rng.randint(1, 5), rng)))
            for row in rng.sample(rows, _RANDOM)
        ]
        unlabelled = [row.saying(row.typed, with_intent=False) for row in spoken]
        return shuffled(self.collate.groups(map(self._timed, plain + unlabelled)), self.batch_size, rng)

    def _timed(self, row: Row) -> Row:
        """A command's times restrict it, unless they mean now. Those of a report may not."""
        said, plan, cues = row.typed, self.corpus.plan, list(row.typed.word_cues)
        for tag, start, stop in said.spans or () if row.intent not in self._reports else ():
            if plan.label(tag, row.intent).name in _TIMES and {"now", "today"}.isdisjoint(said.forms):
                cues[start:stop] = [Cue.RESTRICTION if cue == VALUE else cue for cue in cues[start:stop]]
        return row.saying(replace(said, cues=cues))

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


def main(data: Path, output: Path = ADAPTER, epochs: int = 15, resume: bool = False) -> None:
    """DATA holds sgd/turns.jsonl, multidogo/ and the benchmarks, whose dev and test sentences are left out.

    With --resume it goes on from the adapter that is shipped.
    """
    rng = random.Random(0)
    held_out = (path for name in ("dev", "test") for path in data.glob(f"*/*{name}*.jsonl"))
    taken = {word_forms(turn.get("text", "")) for turn in read_turns(held_out)}

    def usable(examples: Iterable[meant.Example]) -> list[meant.Example]:
        return [example for example in examples if word_forms(example.text) not in taken]

    turns = rng.sample(usable({e.text: e for e in from_sgd(data / "sgd/turns.jsonl")}.values()), 13_000)
    chats = rng.sample(usable(from_multidogo(data / "multidogo", rng)), 9_000)
    examples = [*turns, *chats, *usable(from_templates(turns, 14_000, rng))]
    config = meant.Config(
        encoder=ENGLISH_ENCODER,
        language="en",
        adapter=False,
        epochs=epochs,
        mishear=0.06,
        share_slots=False,
        calibrate=False,
    )
    setup = set_up(make_plan(examples, [], config))
    plan, network = setup.plan, setup.network
    public = copy.deepcopy(network).eval()
    if resume:
        apply_adapter(network)
    corpus = Corpus.of(plan, plan.rows, setup.backbone.featuriser.tokenizer.get_vocab())
    trainer = Trainer("Adapting", network, network.at_encoder_rate(), plan.config, Environment(progress=True))
    trainer.train(Adaptation(setup, corpus, public), epochs)
    save_adapter(public.state_dict(), network, output)


if __name__ == "__main__":
    typer.run(main)
