"""Writing the model folder, with the network as ONNX in int8, checked against the original."""

import logging
import random
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from meant.errors import MeantError
from meant.model import folder
from meant.model.featuriser import Tokens
from meant.model.graphs import Floats, Graph, Graphs  # This switches ONNX Runtime's telemetry off.
from meant.model.maths import softmax
from meant.model.seen import Sentences, SlotLists, Words
from meant.model.store import write_parts
from meant.training.fit import Fitted
from meant.training.fit.fixed_slots import fit_fixed_slots
from meant.training.network.encoders import PretrainedEncoder, StudentEncoder
from meant.training.network.model import Inputs, Network
from meant.training.plain_words import find_wording
from meant.training.setup import Setup
from meant.training.usage import find_usage

logger = logging.getLogger(__name__)

# The mean total variation between the two models' probabilities.
_EXACT = 1e-3
_CLOSE = 0.05

Sample = tuple[Tokens, Floats]


def save(setup: Setup, network: Network, fitted: Fitted, output: Path) -> None:
    plan, featuriser = setup.plan, setup.backbone.featuriser
    checked = random.Random(plan.config.seed).sample(plan.rows, min(48, len(plan.rows)))
    fixed = fit_fixed_slots(network, setup.collate, plan)
    with folder.replacing(output) as target:
        export(network, [(featuriser(row.typed.forms), row.profile) for row in checked], target)
        parts = {
            **fitted._asdict(),
            "featuriser": featuriser,
            "decoder": network.crf.decoder(),
            "wording": find_wording(plan),
            "usage": find_usage(plan),
            "lists": SlotLists(plan.values.lists),
            "lexicon": plan.lexicon,
            "words": Words(plan.words),
            "sentences": Sentences.of(row.typed.forms for row in plan.rows),
        }
        write_parts(
            target, plan.manifest(featuriser.max_tokens).model_copy(update={"fixed_slots": fixed}), parts
        )


class _Encode(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, ids: Tensor, starts: Tensor, profile: Tensor) -> tuple[Tensor, ...]:
        return tuple(part for part in self.network.encode(Inputs(ids, starts, profile)) if part is not None)


class _Classify(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, vector: Tensor, partner: Tensor, profile: Tensor) -> Tensor:
        return self.network.classify(vector, partner, profile)


def _tensors(sample: Sample) -> tuple[Tensor, Tensor, Tensor]:
    (ids, starts), profile = sample
    return torch.tensor([ids]), torch.tensor([starts]), torch.from_numpy(profile[None])


@torch.no_grad()
def export(network: Network, samples: Sequence[Sample], target: Path) -> None:
    """Write the graphs into `target`. `samples` are real sentences of several lengths."""
    network.cpu().eval()
    if isinstance(network.encoder, PretrainedEncoder):
        network.encoder.compact()
    # Tracing a size of one could fix it in the graph, and the check needs a length that was not traced.
    (ids, starts), profile = min(samples, key=lambda sample: len(sample[0].ids))
    traced = _tensors((Tokens([*ids, *ids[-1:]], [*starts, *starts[-1:]]), profile))
    vector = network.encode(Inputs(*traced))[0]
    by_word = ["tag_scores", *["cue_scores"] * bool(network.cues)]
    axes = {"ids": {1: "tokens"}} | {name: {1: "words"} for name in ("starts", *by_word)}
    names = ["ids", "starts", "profile"], ["vector", *by_word]
    _write(_Encode(network), traced, *names, axes, target / folder.ENCODER)
    names = ["vector", "partner", "profile"], ["scores"]
    _write(_Classify(network), (vector, vector.clone(), traced[2]), *names, {}, target / folder.CLASSIFIER)

    expected = [_probabilities_in_torch(network, sample) for sample in samples]
    if (gap := _gap(target, samples, expected)) > _EXACT:
        raise MeantError(
            f"the exported network differs from the trained one by {gap:.3f}; try another encoder"
        )

    exact = (target / folder.ENCODER).rename(target / "exact.onnx")
    by_tensor = partial(_quantise, with_lstm=isinstance(network.encoder, StudentEncoder))
    for quantise in (by_tensor, _quantise_by_block):
        quantise(exact, target / folder.ENCODER)
        if (gap := _gap(target, samples, expected)) <= _CLOSE:
            break
    else:
        logger.warning(
            f"int8 weights move this model's probabilities by {gap:.2f}, so it keeps float weights"
        )
        exact.replace(target / folder.ENCODER)
    exact.unlink(missing_ok=True)


@contextmanager
def _quietly() -> Iterator[None]:
    """The tracer and the quantiser warn of what might be wrong. The check that follows finds what is."""
    level = logging.root.manager.disable
    # With a handler on the root logger, the quantiser's calls do not install one of their own.
    handler = logging.NullHandler()
    logging.root.addHandler(handler)
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(level)
        logging.root.removeHandler(handler)


def _write(
    module: nn.Module,
    arguments: tuple[Tensor, ...],
    inputs: list[str],
    outputs: list[str],
    axes: dict[str, dict[int, str]],
    path: Path,
) -> None:
    # The tracing exporter is several times faster than dynamo's, and keeps an LSTM's length free.
    with _quietly():
        torch.onnx.export(
            module.eval(),
            arguments,
            path,
            input_names=inputs,
            output_names=outputs,
            dynamic_axes=axes,
            dynamo=False,
        )


def _quantise(source: Path, target: Path, with_lstm: bool) -> None:
    from onnxruntime.quantization import quantize_dynamic

    with _quietly():
        # reduce_range avoids overflow on CPUs without VNNI. Gather covers the embeddings.
        quantize_dynamic(
            source,
            target,
            op_types_to_quantize=["MatMul", "Attention", "Gather", *["LSTM"] * with_lstm],
            per_channel=True,
            reduce_range=True,
            extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
        )


def _quantise_by_block(source: Path, target: Path) -> None:
    """Slower to run, but a few large activations, such as mpnet has, spoil only their own block's scale."""
    with _quietly():
        from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer

        quantiser = MatMulNBitsQuantizer(onnx.load(source), bits=8, is_symmetric=True, accuracy_level=4)
        quantiser.process()
        onnx.save(quantiser.model.model, target)
    _quantise(target, target, with_lstm=False)


def _probabilities_in_torch(network: Network, sample: Sample) -> list[np.ndarray]:
    ids, starts, profile = _tensors(sample)
    vector, tag_scores, _ = network.encode(Inputs(ids, starts, profile))
    return [softmax(scores[0].numpy()) for scores in (network.classify(vector, vector, profile), tag_scores)]


def _gap(target: Path, samples: Sequence[Sample], expected: Sequence[list[np.ndarray]]) -> float:
    """How far the graphs' probabilities are from torch's, for intents or tags, whichever is further."""
    gaps = []
    try:
        graphs = Graphs(Graph(target / folder.ENCODER), Graph(target / folder.CLASSIFIER))
        for (tokens, profile), probabilities in zip(samples, expected, strict=True):
            vector, tag_scores, _ = graphs.encode(tokens, profile)
            found = graphs.classify(vector, vector, profile), tag_scores
            gaps.append(
                [np.abs(softmax(a) - b).sum(-1).mean() / 2 for a, b in zip(found, probabilities, strict=True)]
            )
    except Exception as error:  # ONNX Runtime's errors have no narrower base class.
        raise MeantError(f"the exported network does not run; try another encoder ({error})") from error
    return float(np.nan_to_num(np.mean(gaps, axis=0).max(), nan=1.0))
