"""The `accurate` preset: a larger encoder learns the intents too. Slots and cues stay with the first."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import torch
from torch import nn

from meant.errors import MeantError
from meant.training.augment.corpus import Corpus
from meant.training.batches import predict
from meant.training.encoders import Backbone, load_backbone
from meant.training.fit import start_intents
from meant.training.logs.objective import FineTuningWithLogs
from meant.training.network.encoders import PretrainedEncoder
from meant.training.network.model import Network
from meant.training.rows import Row
from meant.training.setup import Setup
from meant.training.trainer import Environment, Trainer


class Ensemble:
    def __init__(self, setup: Setup, corpus: Corpus, env: Environment) -> None:
        plan, self._first, self._collate = setup.plan, setup.network, setup.collate
        self.epochs = plan.config.second_epochs or 0
        config = plan.config.replace(
            encoder=plan.config.second_encoder, epochs=self.epochs, encoder_rate=plan.config.encoder_rate / 2
        )
        self._plan = replace(plan, config=config)
        torch.manual_seed(config.seed)
        backbone = load_backbone(config, ())
        if not _take_tokens(backbone, setup.backbone):
            raise MeantError(
                f"the encoders {plan.config.encoder!r} and {config.encoder!r} do not have the same tokens; "
                "set `second_encoder` to one that does"
            )
        self._second = Network(config, backbone.encoder, plan.schema, len(plan.labels.intents), 0)
        self._second.prior = self._first.prior
        start_intents(self._second.to(config.device), self._collate, corpus)
        self._trainer = Trainer(
            "Training the second encoder", self._second, self._second.at_encoder_rate(), config, env
        )

    def train(self, corpus: Corpus, logged: Sequence[Row], until: int) -> None:
        corpus, outside = replace(corpus, plan=self._plan), self._plan.logged.out_of_scope
        self._trainer.train(FineTuningWithLogs(self._second, self._collate, corpus, logged, outside), until)

    @torch.no_grad()
    def joined(self, corpus: Corpus) -> Network:
        """One network with the mean of both intent scores. Its sentence vector is theirs side by side, at one
        spread, so that the class means weigh them alike.
        """
        sample = self._collate.groups(corpus.rows[:: 1 + len(corpus.rows) // 128])
        own, other = (
            float(predict(part, self._collate, sample).vectors.std(0, correction=0).norm()) + 1e-6
            for part in (self._first, self._second)
        )
        network, first, second = copy.deepcopy(self._first), self._first.intent, self._second.intent
        network.second, network.second_scale = self._second.encoder, own / other
        network.intent = nn.Linear(first.in_features + second.in_features, first.out_features)
        network.intent.weight.copy_(torch.cat([first.weight, second.weight * other / own], 1) / 2)
        network.intent.bias.copy_((first.bias + second.bias) / 2)
        return network.to(self._plan.config.device)


def _take_tokens(second: Backbone, first: Backbone) -> bool:
    """Number the second's word embeddings as the first's, so that one tokenizer serves both."""
    own, wanted = (one.featuriser.tokenizer.get_vocab() for one in (second, first))
    if not isinstance(second.encoder, PretrainedEncoder) or len(wanted.keys() - own) > len(wanted) / 100:
        return False
    order = torch.full((max(wanted.values()) + 1,), second.pad_id)
    order[list(wanted.values())] = torch.tensor([own.get(token, second.pad_id) for token in wanted])
    # The tokens around a sentence have other names, as [CLS] and <s> do.
    frames = first.featuriser(["a"]).ids, second.featuriser(["a"]).ids
    if len(frames[0]) != len(frames[1]) or second.featuriser.max_tokens < first.featuriser.max_tokens:
        return False
    order[list(frames[0])] = torch.tensor(frames[1])
    embeddings = cast(nn.Embedding, second.encoder.model.get_input_embeddings())
    embeddings.weight = nn.Parameter(embeddings.weight[order].detach(), embeddings.weight.requires_grad)
    return True
