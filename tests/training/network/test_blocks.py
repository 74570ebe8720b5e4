"""Each block against a slow, literal NumPy version of its paper's equations."""

import numpy as np
import pytest
import torch

from meant.training.network.contrastive_attention import ContrastiveAttention
from meant.training.network.cross_attention import CrossAttention
from meant.training.network.encoders import RecurrentEncoder
from meant.training.network.profile_attention import ProfileAttention
from meant.training.network.slot_to_intent import AttentionPooling, SlotToIntent

D = 6


@pytest.fixture(autouse=True)
def _seeded():
    torch.manual_seed(0)


def array(tensor):
    return tensor.detach().numpy().astype(np.float64)


def softmax(scores):
    return np.exp(scores) / np.exp(scores).sum(-1, keepdims=True)


def attend(layer, queries, memory):
    """Softmax(Q Wq Wkᵀ Kᵀ / √d) V Wv"""
    w_q, w_k, w_v = (array(part.weight).T for part in (layer.query, layer.key, layer.value))
    return softmax(queries @ w_q @ w_k.T @ memory.T / np.sqrt(w_k.shape[1])) @ memory @ w_v


def same(found, expected):
    np.testing.assert_allclose(array(found), expected, atol=1e-5)


def padded(words):
    """A batch of one, followed by junk that the mask hides."""
    mask = torch.arange(len(words) + 3) < len(words)
    return torch.cat([words, 9 * torch.randn(3, D)])[None], mask[None]


def lstm(module, suffix, inputs):
    w_x, w_h, b_x, b_h = (
        array(getattr(module, f"{name}_l0{suffix}"))
        for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
    )
    hidden = cell = np.zeros(64)
    for x in inputs:
        gates = np.split(w_x @ x + b_x + w_h @ hidden + b_h, 4)
        enter, forget, _, leave = (1 / (1 + np.exp(-gate)) for gate in gates)
        cell = forget * cell + enter * np.tanh(gates[2])
        hidden = leave * np.tanh(cell)
        yield hidden


def test_jpis_encoder():
    encoder, ids = RecurrentEncoder(10, dropout=0.4).eval(), [3, 1, 4, 1]
    x = array(encoder.embedding.weight)[ids]
    forward, backward = list(lstm(encoder.lstm, "", x)), list(lstm(encoder.lstm, "_reverse", x[::-1]))[::-1]
    expected = np.hstack([forward, backward, attend(encoder.attention, x, x)])
    same(encoder(torch.tensor([ids]), None)[0], expected)
    same(encoder(torch.tensor([[*ids, 7, 7]]), (torch.arange(6) < 4)[None])[0, :4], expected)


def test_profile_attention():
    fields = [slice(0, 2), slice(2, 5)]
    block, words, profile = ProfileAttention(D, fields, size=4), torch.randn(3, D), torch.rand(5)
    torch.nn.init.normal_(block.bilinear.weight)
    columns = [
        array(layer.weight) @ array(profile[field]) + array(layer.bias)
        for layer, field in zip(block.projections, fields, strict=True)
    ]
    expected = []
    for e in array(words):
        alpha = softmax(np.array([e @ array(block.bilinear.weight).T @ p / 4 for p in columns]))
        expected.append([*e, *sum(a * p for a, p in zip(alpha, columns, strict=True))])
    same(block(words[None], profile[None])[0], expected)


def test_profile_attention_starts_even_on_standardised_features():
    block, profiles = ProfileAttention(D, [slice(0, 1), slice(1, 2)], size=4), torch.rand(50, 2) + 1
    block.standardise_on(profiles)
    at_mean, unknown, one_above = (
        block(9 * torch.randn(1, 1, D), profile[None])[0, 0, D:]
        for profile in (profiles.mean(0), torch.zeros(2), profiles.mean(0) + profiles.std(0, correction=0))
    )
    same(at_mean, array(unknown))
    same(one_above - at_mean, array(sum(layer.weight[:, 0] for layer in block.projections) / 2))


def test_slot_to_intent_attention():
    block, words = SlotToIntent(D, intent_count=3, slot_count=4), 3 * torch.randn(5, D)
    u = array(words).T

    def views(attention):
        a = softmax(array(attention.z.weight) @ np.tanh(array(attention.q.weight) @ u))
        return u @ a.T

    v_i, v_s = views(block.intent_views), views(block.slot_views)
    w_c, w_i, w_s, w_a = (array(layer.weight) for layer in (block.w_c, block.w_i, block.w_s, block.w_a))
    c = np.tanh(v_s.T @ w_c @ v_i)
    a = softmax(w_a[0] @ np.tanh(w_i @ v_i + w_s @ v_s @ c))
    expected = sum(a[j] * v_i[:, j] for j in range(3))
    same(block(words[None], None)[0], expected)
    same(block(*padded(words))[0], expected)


def test_attention_pooling():
    block, words = AttentionPooling(D), torch.randn(5, D)
    same(block(*padded(words))[0], softmax(array(block.w_g.weight)[0] @ array(words).T) @ array(words))


def scrambled(block):
    """These blocks start as the identity, which would hide a wrong equation."""
    for weight in block.parameters():
        torch.nn.init.normal_(weight, std=0.3)
    return block


def test_cross_attention():
    block, (manual, heard) = scrambled(CrossAttention(D)), torch.randn(2, 1, D)
    both = np.vstack([array(manual), array(heard)])
    o = attend(block.attention, both, both)
    same(block(manual, heard)[0], both[0] + o[0])
    same(block(heard, manual)[0], both[1] + o[1])


@pytest.mark.parametrize("hidden", [None, 2])
def test_contrastive_attention(hidden):
    block, vector = scrambled(ContrastiveAttention(D, repeats=3, pool_size=7)), torch.randn(1, D)
    block.pool = 3 * torch.randn(7, D)
    visible = None if hidden is None else (torch.arange(7) != hidden)[None]
    h, pool = array(vector), np.delete(array(block.pool), [] if hidden is None else hidden, axis=0)
    stacked = np.vstack([h, *(attend(aggregate, h, pool) for aggregate in block.aggregates)])
    common = attend(block.differentiate, stacked, stacked).mean(0)
    same(block(vector, visible), np.maximum(0, np.hstack([h, h - common]) @ array(block.merge.weight).T))
