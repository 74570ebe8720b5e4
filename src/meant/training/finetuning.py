"""The supervised training loop."""

import logging
import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize, one_hot

from meant.config import Config
from meant.network.encoders import PretrainedEncoder
from meant.network.model import Network
from meant.runtime.viterbi import SlotDecoder
from meant.training.batches import Batch, Batcher
from meant.training.checkpoints import Checkpoint
from meant.training.class_means import sentence_vectors
from meant.training.distillation import Distiller
from meant.training.optimiser import Optimiser
from meant.training.progress import Meter
from meant.training.rows import Row

logger = logging.getLogger(__name__)

TRAINING, DISTILLING = "Training", "Distilling"
_NUDGE = 0.25


class _Best(NamedTuple):
    score: float
    epoch: int
    weights: list[Tensor]


@torch.no_grad()
def _assign(tensors: Sequence[Tensor], values: Sequence[Tensor]) -> None:
    for tensor, value in zip(tensors, values, strict=True):
        tensor.copy_(value)


def default_epochs(sentences: int, pretrained: bool) -> int:
    """Small data needs more passes: for a pretrained encoder 20 over 600 sentences, and 5 over 11,500."""
    passes, most = (20, 40) if pretrained else (100, 150)
    return int(max(2, min(most, round(passes * (600 / sentences) ** 0.47))))


class FineTuner:
    def __init__(
        self,
        network: Network,
        batcher: Batcher,
        rows: Sequence[Row],
        config: Config,
        distiller: Distiller | None = None,
    ) -> None:
        self._network, self._batcher, self._config, self._distiller = network, batcher, config, distiller
        distinct = list({row.typed.forms: row for row in rows}.values())
        size = min(config.pool_size, len(distinct)) if network.contrastive else 0
        self._pool = random.Random(config.seed).sample(distinct, size)
        self._pool_positions = {row.typed.forms: i for i, row in enumerate(self._pool)}

    def run(
        self,
        epochs: Sequence[Sequence[Row]],
        dev: Sequence[Row],
        progress: bool,
        before: Callable[[int], None],
        checkpoint: Checkpoint,
        fitted: Tensor,
    ) -> None:
        """Train on each epoch's rows. End in evaluation mode, with the weights that `config.keep` asks for.

        `before` is called with the number of each epoch. What it sets in `fitted` is part of a checkpoint.
        """
        network, config, batcher = self._network, self._config, self._batcher
        stage = DISTILLING if self._distiller else TRAINING
        modules = nn.ModuleList([network, *filter(None, [self._distiller])])
        learnt = [parameter for parameter in modules.parameters() if parameter.requires_grad]
        slow = set(network.encoder.parameters()) if isinstance(network.encoder, PretrainedEncoder) else set()
        steps = list(map(batcher.batch_count, epochs))
        optimiser = Optimiser(
            [p for p in learnt if p in slow],
            [p for p in learnt if p not in slow],
            config,
            sum(steps),
            batcher.team,
        )

        done, best = 0, _Best(-torch.inf, 0, [])
        if state := checkpoint.state(stage):
            done, best = state["done"], _Best(*state["best"])
            _assign([*learnt, fitted], state["weights"])
            optimiser.restore(state["optimiser"])
            batcher.rng.setstate(state["random"])
            torch.set_rng_state(state["torch"])
            logger.warning(f"{stage.lower()} resumes after epoch {done} of {len(epochs)}")
        self._refresh_pool()
        with Meter(stage, sum(steps[done:]), progress) as meter:
            for epoch in range(done, len(epochs)):
                if best.weights and config.patience and epoch - best.epoch > config.patience:
                    break
                before(epoch)
                batcher.team.agree(learnt)
                network.train()
                for groups in batcher.epoch(epochs[epoch]):
                    part, weight = batcher.team.share(groups)
                    optimiser.step(weight * self.loss(batcher.collate(part)))
                    meter.advance()
                self._refresh_pool()
                if dev and config.keep != "last":
                    score = float(batcher.team.total(torch.tensor(self._dev_score(dev), dtype=torch.float64)))
                    if score >= best.score:  # On a tie the later epoch wins: a small dev set ties often.
                        best = _Best(score, epoch, [parameter.detach().clone() for parameter in learnt])
                state = {"done": epoch + 1, "best": tuple(best), "optimiser": optimiser.state()}
                state |= {"random": batcher.rng.getstate(), "torch": torch.get_rng_state()}
                checkpoint.keep(stage, state | {"weights": [t.detach().clone() for t in (*learnt, fitted)]})
        if best.weights:
            _assign(learnt, best.weights)
            self._refresh_pool()
        network.eval()

    def loss(self, batch: Batch) -> Tensor:
        """JPIS's equation 18, which without slots is C²A-SLU's equation 15."""
        network, config = self._network, self._config
        vectors, tag_scores = network.encode(batch.inputs)
        profile, visible = batch.inputs.profile, self._visible(batch)
        scores = network.classify(vectors, batch.partner_mix @ vectors, profile, visible)
        intent_loss = self._intent_loss(scores, batch)
        if network.cross and config.alone_weight:
            # Or the network would read the intent from the typed partner, which no speaker brings.
            alone = self._intent_loss(network.classify(vectors, vectors, profile, visible), batch)
            intent_loss = intent_loss.lerp(alone, config.alone_weight)
        if self._distiller:
            intent_loss = intent_loss + self._distiller(batch, vectors)
        if tag_scores.shape[-1] == 1:
            return intent_loss
        assert batch.inputs.word_mask is not None
        gold = torch.rand(len(scores), device=scores.device) < config.gold_intent
        intents = torch.where(gold, batch.intents, scores.argmax(1))
        slot_losses = network.crf.loss(tag_scores, intents, batch.tags, batch.inputs.word_mask)
        return (
            config.intent_weight * intent_loss
            + (1 - config.intent_weight) * (slot_losses * batch.tagged).mean()
        )

    def _intent_loss(self, scores: Tensor, batch: Batch) -> Tensor:
        prior, smoothing = self._network.prior, self._config.label_smoothing
        if not prior or not prior.weight.any():
            return cross_entropy(scores, batch.intents, label_smoothing=smoothing)
        rivals = scores.new_zeros(2, *scores.shape)
        for i, row in enumerate(batch.rows):
            if row.rivals is not None:
                rivals[:, i] = torch.from_numpy(row.rivals)
        shares, open_to = rivals
        labels, leaning = one_hot(batch.intents, scores.shape[1]), prior(batch.inputs.profile)
        # Smoothing leaves every intent within reach, and a strong prior would then overrule plain words.
        smoothing *= float((-leaning.amax(1).mean().relu()).exp())
        targets = shares + (1 - shares.sum(1, keepdim=True)) * labels

        # The words must also do well alone, for requests that lack a field. Among the intents that they
        # leave open, they are only nudged towards even odds, which a sentence that names one can resist.
        words, allowed = scores - leaning, open_to + labels
        word_targets = normalize(allowed * words.detach().softmax(1) + 1e-9 * labels, p=1)
        word_targets = word_targets.lerp(normalize(allowed, p=1), _NUDGE)
        return cross_entropy(
            torch.cat([scores, words]), torch.cat([targets, word_targets]), label_smoothing=smoothing
        )

    def _visible(self, batch: Batch) -> Tensor | None:
        """A row must not find its own typed text in the pool: when someone speaks, it is not there."""
        if not self._pool:
            return None
        own = torch.tensor([self._pool_positions.get(row.typed.forms, -1) for row in batch.rows])
        return (torch.arange(len(self._pool)) != own[:, None]).to(batch.intents.device)

    @torch.no_grad()
    def _refresh_pool(self) -> None:
        network = self._network
        if network.contrastive:
            groups = [self._batcher.group(row, [row.typed]) for row in self._pool]
            vectors = sentence_vectors(network, self._batcher, groups)
            network.contrastive.pool = network.cross(vectors, vectors) if network.cross else vectors

    @torch.no_grad()
    def _dev_score(self, dev: Sequence[Row]) -> float:
        """Higher is better. A row is judged by its transcripts if it has any, each its own partner."""
        network = self._network.eval()
        decoder = SlotDecoder(
            **{k: v.detach().cpu().numpy() for k, v in network.crf.decoder_weights().items()}
        )
        groups = [
            self._batcher.group(row, [sentence])
            for row in dev
            for sentence in [row.heard_as(r.hypotheses[0]) for r in row.recordings] or [row.typed]
        ]
        total = 0.0
        for positions, batch in self._batcher.in_order(groups):
            vectors, tag_scores = network.encode(batch.inputs)
            scores = network.classify(vectors, vectors, batch.inputs.profile)
            if self._config.keep == "loss":
                total -= float(cross_entropy(scores, batch.intents, reduction="sum"))
                continue
            for i, intent, tags in zip(
                positions, scores.argmax(1).tolist(), tag_scores.cpu().numpy(), strict=True
            ):
                row, (sentence,), *_ = groups[i]
                if intent == row.intent:
                    found = [run for run, _ in decoder.decode(tags[: len(sentence.forms)], intent).spans]
                    total += sentence.runs is None or found == sentence.runs
        return total / len(groups)
