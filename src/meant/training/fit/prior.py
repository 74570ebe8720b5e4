"""Fitting the profile's part in the intent, on text scores of rows that the text model has not seen.

An encoder memorises a small training set before a profile gets any gradient. So the profile is fitted
first, beside a quick linear model's out-of-fold scores, and stays fixed while the network learns the rest.
"""

import math
import random
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import torch
from sklearn.kernel_ridge import KernelRidge
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize, one_hot

from meant.text.words import Forms
from meant.training.network.profile_prior import ProfilePrior
from meant.training.rows import Row, Sentence

_MAX_ROWS = 6000
_FOLDS = 5
_HASHES = 4096
_PENALTIES = (12.0, 4.0, 1.5)
_RARE = 5
# The profile counts as deciding between two intents where it tells half a bit about which was meant.
_DECISIVE = math.log(2) / 2


def fit_prior(
    prior: ProfilePrior, rows: Sequence[Row], embed: Callable[[Sequence[Row]], Tensor], seed: int
) -> list[Row]:
    """Set the prior's weights, and return the rows with `soft_targets` where the profile explains them.

    `embed` gives the untuned encoder's sentence vectors.
    """
    rng = random.Random(seed)
    positions = rng.sample(range(len(rows)), min(len(rows), _MAX_ROWS))
    sample = [rows[i] for i in positions]
    profiles = torch.from_numpy(np.stack([row.profile for row in sample]))
    intents = torch.tensor([row.intent for row in sample])
    folds = _folds(sample, rng)
    if prior.weight.shape[1] < 2 or len(folds) < _FOLDS:
        return list(rows)
    device = prior.weight.device
    prior.centre_on(profiles.to(device))
    features = prior.features(profiles.to(device)).cpu()
    texts = [row.recordings[0].hypotheses[0] if row.recordings else row.typed.forms for row in sample]
    vectors = embed([replace(row, typed=Sentence(forms)) for row, forms in zip(sample, texts, strict=True)])
    experts = _text_experts(texts, vectors, one_hot(intents, prior.weight.shape[1]).float(), folds)

    def held_out(features: Tensor, penalty: float) -> Tensor:
        scores, fields = torch.empty_like(experts[..., 0]), prior.membership()[:, : features.shape[1]]
        for held in folds:
            mix, bias, weight = _fit(experts[~held], features[~held], fields, intents[~held], penalty)
            scores[held] = experts[held] @ mix + bias + features[held] @ weight
        return scores

    def losses(scores: Tensor) -> Tensor:
        return cross_entropy(scores, intents, reduction="none")

    without = held_out(features[:, :0], 0.0)
    trials = {penalty: held_out(features, penalty) for penalty in _PENALTIES}
    penalty = min(trials, key=lambda penalty: float(losses(trials[penalty]).mean()))
    gains = losses(without) - losses(trials[penalty])
    if gains.mean() <= 2 * gains.std() / len(gains) ** 0.5:
        return list(rows)  # For all that the data shows, the profile is noise.
    prior.weight = _fit(experts, features, prior.membership(), intents, penalty)[2].to(device)

    soft = _soft_targets(without, trials[penalty], features @ prior.weight.cpu(), intents)
    softened = dict(zip(positions, soft.numpy(), strict=True))
    return [replace(row, soft_targets=softened.get(i)) for i, row in enumerate(rows)]


def _folds(rows: Sequence[Row], rng: random.Random) -> list[Tensor]:
    """Copies of a rare sentence stay together. A common one, such as "yes", will be seen again in use."""
    counts = Counter(row.typed.forms for row in rows)
    keys = [(row.typed.forms, i if counts[row.typed.forms] > _RARE else 0) for i, row in enumerate(rows)]
    distinct = list(dict.fromkeys(keys))
    rng.shuffle(distinct)
    fold_of = {key: i % _FOLDS for i, key in enumerate(distinct)}
    numbers = torch.tensor([fold_of[key] for key in keys])
    return [numbers == fold for fold in numbers.unique()]


def _text_experts(
    texts: Sequence[Forms], vectors: Tensor, targets: Tensor, folds: Sequence[Tensor]
) -> Tensor:
    """Two out-of-fold scores for each row and intent, from ridge regression on n-grams and sentence vectors.

    The first is the regression's own. The second spreads it over the intents that it tends to confuse,
    which says "a ticket of some kind" without the noise of guessing which.
    """
    grams = np.zeros((len(texts), _HASHES), dtype=np.float32)
    for i, forms in enumerate(texts):
        grams[
            i, [zlib.crc32(gram.encode()) % _HASHES for gram in (*forms, *map(" ".join, pairwise(forms)))]
        ] = 1
    unit = torch.cat([normalize(torch.from_numpy(grams)), normalize(vectors - vectors.mean(0))], 1)
    kernel, scores = unit @ unit.T, torch.empty_like(targets)
    for held in folds:
        ridge = KernelRidge(kernel="precomputed").fit(kernel[~held][:, ~held].numpy(), targets[~held].numpy())
        scores[held] = 10 * torch.from_numpy(ridge.predict(kernel[held][:, ~held].numpy())).float()
    probabilities = (1.5 * scores).softmax(1)
    spread = torch.empty_like(scores)
    for held in folds:
        spread[held] = probabilities[held] @ normalize(probabilities[~held].T @ targets[~held], p=1)
    return torch.stack([scores, (spread + 1e-4).log()], -1)


def _fit(
    experts: Tensor, features: Tensor, fields: Tensor, intents: Tensor, penalty: float
) -> tuple[Tensor, Tensor, Tensor]:
    """Logistic regression: the experts' mix, a bias and the profile's weights.

    A field bears on few intents, and on those strongly. So the penalty is on each field's weights for an
    intent as a group, and grows only with their logarithm. scikit-learn has no such penalty.
    """
    mix = torch.full(experts.shape[-1:], 0.5, requires_grad=True)
    bias = torch.zeros(experts.shape[1], requires_grad=True)
    weight = torch.zeros(features.shape[1], experts.shape[1], requires_grad=True)
    optimiser = torch.optim.LBFGS(
        [mix, bias, weight], max_iter=80, history_size=10, line_search_fn="strong_wolfe"
    )

    def objective() -> Tensor:
        optimiser.zero_grad()
        misfit = cross_entropy(experts @ mix + bias + features @ weight, intents, reduction="sum")
        groups = (fields @ weight**2 + 1e-3).sqrt().log1p().sum()
        size = penalty * groups + (weight**2).sum() / 10 + (bias**2).sum() / 2 + (mix**2).sum() / 2
        loss = (misfit + size) / len(intents)
        loss.backward()
        return loss

    optimiser.step(objective)
    return mix.detach(), bias.detach(), weight.detach()


def _soft_targets(without: Tensor, with_profile: Tensor, prior: Tensor, intents: Tensor) -> Tensor:
    """For each row and other intent: its part of the target, and how far the words leave it open.

    A hard label on an open sentence would have the network memorise which way it happened to go.
    """
    own = intents[:, None]
    labels = one_hot(intents, prior.shape[1])
    open_to = (2 * _decided(without, with_profile, intents)[intents]).clamp_max(1)
    probabilities = normalize((open_to + labels) * labels.sum(0) * prior.softmax(1), p=1)
    # Bayes' rule: a label that goes against the profile is a sign that the words named it.
    unsure = (2 * (without - without.gather(1, own)).sigmoid()).clamp_max(1)
    if_open = unsure * (prior.gather(1, own) - prior).sigmoid()
    is_open = (1 - labels) * if_open / (if_open + 1 - unsure).clamp_min(1e-9)
    return is_open[:, None] * torch.stack([probabilities, open_to], 1)


def _decided(without: Tensor, with_profile: Tensor, intents: Tensor) -> Tensor:
    """For each pair of intents, from 0 to 1, how far it is the profile that tells them apart."""

    def pair_losses(scores: Tensor) -> Tensor:
        return torch.nn.functional.softplus(scores - scores.gather(1, intents[:, None]))

    members = one_hot(intents, without.shape[1]).float()
    gains = members.T @ (pair_losses(without) - pair_losses(with_profile))
    counts = members.sum(0)
    # The extra rows keep a lucky guess on a thin intent from counting.
    return ((gains + gains.T) / (counts + counts[:, None] + 2 * _RARE) / _DECISIVE).clamp(0, 1)
