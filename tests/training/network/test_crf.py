"""The CRF's loss, best path and slot probabilities against a list of every path."""

from itertools import pairwise, product

import numpy as np
import pytest
import torch

from meant.model.crf import SlotDecoder
from meant.text.tags import legal_moves, to_spans
from meant.training.network.crf import IntentCRF

INTENT = 1


def random_case(seed, length):
    torch.manual_seed(seed)
    crf = IntentCRF(word_size=4, intent_count=2, slot_count=2, intent_size=3).requires_grad_(False)
    for parameter in crf.parameters():
        parameter.normal_()
    return crf, torch.randn(length, 4)


def path_chances(crf, words):
    """Equation 17 as written: each word is joined to the intent's embedding, and projected."""
    joined = torch.cat([words, crf.intent_embedding.weight[INTENT].expand(len(words), -1)], 1)
    scores = joined @ torch.cat([crf.from_word.weight, crf.from_intent.weight], 1).T + crf.from_word.bias
    odds = {}
    for path in product(range(5), repeat=len(words)):
        if all(tag not in (2, 4) or before in (tag - 1, tag) for before, tag in pairwise((0, *path))):
            total = crf.first[path[0]] + crf.last[path[-1]] + sum(crf.moves[move] for move in pairwise(path))
            odds[path] = np.exp(float(total + sum(scores[i, tag] for i, tag in enumerate(path))))
    return {path: value / sum(odds.values()) for path, value in odds.items()}


@pytest.mark.parametrize("length", [1, 2, 4])
def test_loss_ignores_padding_and_is_the_paths_log_chance(length):
    crf, words = random_case(length, length)
    chances = path_chances(crf, words)
    count = len(chances)
    tags = torch.tensor([[*path, 3, 0] for path in chances])
    scores = crf(torch.cat([words, torch.randn(2, 4)])).expand(count, -1, -1)
    mask = (torch.arange(length + 2) < length).expand(count, -1)
    losses = crf.loss(scores, torch.full((count,), INTENT), tags, mask)
    np.testing.assert_allclose(losses, -np.log(list(chances.values())), atol=1e-4)


@pytest.mark.parametrize("seed", range(12))
def test_decoder_finds_the_best_path_and_each_slots_chance(seed):
    crf, words = random_case(seed, 1 + seed % 4)
    chances = path_chances(crf, words)
    decoder = crf.decoder()
    found = decoder.decode(crf(words).numpy(), INTENT).spans
    assert [run for run, _ in found] == to_spans(max(chances, key=chances.get))
    for run, chance in found:
        assert chance == pytest.approx(
            sum(p for path, p in chances.items() if run in to_spans(path)), abs=1e-4
        )


def test_the_decoders_shortcuts_never_change_the_best_path():
    rng, (may_start, may_follow), counts = np.random.default_rng(0), legal_moves(2), set()
    paths = np.array(list(product(range(5), repeat=4)))
    paths = paths[may_start[paths[:, 0]] & may_follow[paths[:, :-1], paths[:, 1:]].all(1)]
    for _ in range(600):
        first, last, *moves = rng.normal(0, rng.choice([0.3, 3]), (7, 5))
        moves, scores = np.array(moves), rng.normal(0, rng.choice([0.3, 3]), (4, 5))
        scores[:, 0] += rng.choice([0, 3, 8])
        totals = first[paths[:, 0]] + scores[range(4), paths].sum(1) + last[paths[:, -1]]
        totals += moves[paths[:, :-1], paths[:, 1:]].sum(1)
        found = SlotDecoder(np.zeros((1, 5)), first, moves, last).decode(scores, 0).spans
        assert [run for run, _ in found] == to_spans(paths[totals.argmax()].tolist())
        counts.add(len(found))
    assert counts == {0, 1, 2, 3, 4}


def test_a_long_sentence_with_extreme_scores_keeps_its_chances():
    crf, _ = random_case(0, 1)
    decoder = crf.decoder()
    scores = np.zeros((500, 5), dtype=np.float32)
    scores[::2, 1] = scores[1::2, 0] = 300
    assert [chance for _, chance in decoder.decode(scores, INTENT).spans] == pytest.approx([1] * 250)
    assert all(0 < chance < 1 for _, chance in decoder.decode(0 * scores, INTENT).spans)
