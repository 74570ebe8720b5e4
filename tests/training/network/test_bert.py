"""The fast passes through BERT against the library's own."""

from collections import Counter

import onnx
import pytest
import torch
import transformers
from samples import build_encoder

from meant.training.network.bert import PackedPass, traced_states


@pytest.fixture(params=["bert", "roberta"])
def model(request, tmp_path):
    encoder = build_encoder(tmp_path, request.param)
    return transformers.AutoModel.from_pretrained(encoder, add_pooling_layer=False).eval()


@pytest.mark.parametrize(("bfloat16", "tolerance"), [(False, 1e-4), (True, 0.05)])
def test_packing_changes_neither_states_nor_gradients(model, bfloat16, tolerance):
    ids, mask = torch.randint(5, 40, (4, 30)), torch.arange(30) < torch.tensor([[19], [2], [30], [27]])
    probe, packed = torch.randn(4, 30, 32) * mask[..., None], PackedPass(bfloat16)

    def run(states):
        model.zero_grad()
        for _ in range(2):  # Gradients must add up, though their memory is kept.
            (states() * probe).sum().backward()
        return states()[mask].detach(), torch.cat([p.grad.flatten() for p in model.parameters()])

    expected = run(lambda: model(input_ids=ids, attention_mask=mask.long())[0])
    for ours, theirs in zip(run(lambda: packed(model, ids, mask)), expected, strict=True):
        assert (ours - theirs).norm() < tolerance * theirs.norm()


def test_the_traced_pass_is_the_librarys(model):
    ids = torch.randint(5, 40, (1, 6))
    torch.testing.assert_close(traced_states(model, ids), model(input_ids=ids)[0])


def test_the_export_has_one_fused_int8_attention_a_layer(parser):
    graph = onnx.load(parser.path / "encoder.onnx").graph
    kinds = Counter(node.op_type for node in graph.node)
    assert (kinds["QAttention"], kinds["Softmax"], kinds["MatMul"]) == (1, 0, 0)
