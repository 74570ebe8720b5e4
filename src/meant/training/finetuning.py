"""The supervised objective: what an epoch holds, its loss, and its score on dev."""

import random
from collections.abc import Iterator, Sequence

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize, one_hot

from meant.training.augment import as_heard, as_spoken
from meant.training.augment.corpus import Corpus
from meant.training.batches import Batch, Collator, Group, draw, predict, shuffled
from meant.training.cue_loss import cue_losses
from meant.training.network.model import Network
from meant.training.rows import NO_INTENT, Row
from meant.training.trainer import Objective

_MAX_PARTNERS = 3
_CUE_WEIGHT = 0.5


class FineTuning(Objective):
    def __init__(self, network: Network, collate: Collator, corpus: Corpus) -> None:
        self.network, self.collate, self.corpus, self.config = network, collate, corpus, corpus.plan.config
        self.batch_size = self.config.batch_size or 0
        self.as_heard, self._as_spoken = as_heard(corpus), as_spoken(corpus)
        distinct = list({row.typed.forms: row for row in corpus.rows}.values())
        size = min(self.config.pool_size, len(distinct)) if network.contrastive else 0
        self._pool = random.Random(self.config.seed).sample(distinct, size)
        self._pool_positions = {row.typed.forms: i for i, row in enumerate(self._pool)}

    def batches(self, rng: random.Random) -> list[Sequence[Group]]:
        """Each row's typed text, augmented, and its recordings, once; and some of the rows as people talk."""
        # Rows that were held out come twice, to make up for the epochs that they missed.
        rows = [
            *self.corpus.rows,
            *(r for r in self.corpus.rows if r.typed.forms in self.corpus.plan.held_out),
        ]
        groups = [group for row in rows for group in self._groups(row, rng)]
        count = round(len(rows) * (self.config.spoken_rate or 0)) if self.corpus.plan.cues else 0
        said = [new for row in rng.choices(rows, k=count) for new in self._as_spoken(row, rng)]
        said += self.corpus.plan.spoken
        spoken = self.collate.groups(row for row in said if row.teaches_intent or self.network.cues)
        # The batches grow, and so the steps are as many as without those.
        return shuffled(groups + spoken, round(self.batch_size * (1 + len(spoken) / len(groups))), rng)

    def _groups(self, row: Row, rng: random.Random) -> Iterator[Group]:
        config, collate = self.config, self.collate
        if config.cross_attention and config.partner == "manual" and row.recordings:
            yield from collate.pairs(row, rng)
            return
        yield from collate.groups(self.as_heard(row, rng)) or [collate.group(row)]
        for recording in row.recordings:
            if config.cross_attention:
                best = map(row.heard_as, recording.hypotheses[:_MAX_PARTNERS])
                yield collate.group(row, *best, weights=recording.weights[:_MAX_PARTNERS])
            else:
                yield collate.group(row, draw(row, recording, rng))

    def loss(self, groups: Sequence[Group], progress: float) -> Tensor:
        """JPIS's equation 18, which without slots is C²A-SLU's equation 15."""
        network, config, batch = self.network, self.config, self.collate(groups)
        vectors, tag_scores, cue_scores = network.encode(batch.inputs)
        profile, visible = batch.inputs.profile, self._visible(batch)
        scores = network.classify(vectors, batch.partner_mix @ vectors, profile, visible)
        intent_loss = self._intent_loss(scores, batch)
        if network.cross and config.alone_weight:
            # Or the network would read the intent from the typed partner, which no speaker brings.
            alone = self._intent_loss(network.classify(vectors, vectors, profile, visible), batch)
            intent_loss = intent_loss.lerp(alone, config.alone_weight)
        intent_loss = intent_loss + self.teacher_loss(batch, vectors)
        mask = batch.inputs.word_mask
        assert mask is not None
        cue_loss = (
            0.0 if cue_scores is None else _CUE_WEIGHT * cue_losses(cue_scores, batch.cues, mask).mean()
        )
        if tag_scores.shape[-1] == 1:
            return intent_loss + 2 * cue_loss
        gold = torch.rand(len(scores), device=scores.device) < config.gold_intent
        intents = torch.where(gold, batch.intents, scores.argmax(1))
        slot_losses = network.crf.loss(tag_scores, intents, batch.tags, mask)
        return (slot_losses * batch.tagged).mean().lerp(intent_loss, config.intent_weight) + cue_loss

    def teacher_loss(self, batch: Batch, vectors: Tensor) -> Tensor | float:
        return 0.0

    def _intent_loss(self, scores: Tensor, batch: Batch) -> Tensor:
        prior, smoothing = self.network.prior, self.config.label_smoothing
        known = (batch.intents != NO_INTENT)[:, None]
        labels = torch.where(known, one_hot(batch.intents.clamp_min(0), scores.shape[1]), 1 / scores.shape[1])
        if not prior or not prior.weight.any():
            losses = cross_entropy(scores, labels, label_smoothing=smoothing, reduction="none")
            return (losses * batch.labelled).mean()
        soft = scores.new_zeros(2, *scores.shape)
        for i, row in enumerate(batch.rows):
            if row.soft_targets is not None:
                soft[:, i] = torch.from_numpy(row.soft_targets)
        others, open_to = soft
        leaning = prior(batch.inputs.profile)
        # Smoothing leaves every intent within reach, and a strong prior would then overrule plain words.
        smoothing *= float((-leaning.amax(1).mean().relu()).exp())
        targets = others + (1 - others.sum(1, keepdim=True)) * labels

        # The words must also do well alone, for requests that lack a field. Among the intents that they
        # leave open, they are only nudged towards even odds, which a sentence that names one can resist.
        words, allowed = scores - leaning, open_to + labels
        word_targets = normalize(allowed * words.detach().softmax(1) + 1e-9 * labels, p=1)
        word_targets = word_targets.lerp(normalize(allowed, p=1), 0.25)
        both = torch.cat([scores, words]), torch.cat([targets, word_targets])
        losses = cross_entropy(*both, label_smoothing=smoothing, reduction="none")
        return (losses * batch.labelled.repeat(2)).mean()

    def _visible(self, batch: Batch) -> Tensor | None:
        """A row must not find its own typed text in the pool: when someone speaks, it is not there."""
        if not self._pool:
            return None
        own = torch.tensor([self._pool_positions.get(row.typed.forms, -1) for row in batch.rows])
        return (torch.arange(len(self._pool)) != own[:, None]).to(batch.intents.device)

    @torch.no_grad()
    def refresh(self) -> None:
        """Encode contrastive attention's pool with the weights as they now are."""
        if (network := self.network).contrastive:
            vectors = predict(network, self.collate, self.collate.groups(self._pool)).vectors
            vectors = vectors.to(self.config.device)
            network.contrastive.pool = network.cross(vectors, vectors) if network.cross else vectors

    def dev_score(self) -> float | None:
        """A row is judged by its transcripts if it has any."""
        if self.config.keep == "last" or not (dev := self.corpus.plan.dev):
            return None
        groups = [
            self.collate.group(row, sentence)
            for row in dev
            for sentence in [*map(row.heard_as, row.texts[1:])] or [row.typed]
        ]
        _, scores, tag_scores = predict(self.network, self.collate, groups)
        if self.config.keep == "loss":
            return -float(cross_entropy(scores, torch.tensor([group.row.intent for group in groups])))
        decoder, right = self.network.crf.decoder(), 0
        for (row, (sentence,), *_), intent, tags in zip(groups, scores.argmax(1), tag_scores, strict=True):
            if intent == row.intent:
                right += sentence.spans in (
                    None,
                    [span for span, _ in decoder.decode(tags, row.intent).spans],
                )
        return right / len(groups)
