"""Format 1 has no checksums, so its files are checked against one another.

The `.npz` and `.gz` files have checksums of their own, which reading them tests. What goes unseen is a
changed weight in a graph, and a file from another model that has all the same sizes.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from meant.model import folder
from meant.model.featuriser import Tokens

if TYPE_CHECKING:
    from meant.model.store import Model

_LOST_BLOCK = bytes(4096)
_ZEROS = re.compile(rb"\0+")


def misfits(model: "Model") -> Iterator[str]:
    """The names of files that are damaged, or that do not fit the manifest."""
    manifest, path = model.manifest, model.path
    classes = len(manifest.intents) + manifest.out_of_scope
    if not (path / folder.SOUNDS).stat().st_size:  # gzip reads an empty file as empty text.
        yield folder.SOUNDS
    if not model.lists.keys() <= {label.name for label in manifest.slots}:
        yield folder.LISTS
    if not model.words or not all(type(count) is int for count in model.words.values()):
        yield folder.WORDS
    marks = model.sentences
    if marks.ndim != 1 or marks.dtype.kind != "i" or not (np.diff(marks, prepend=0) > 0).all():
        yield folder.SENTENCES
    if model.ngrams.weights.shape != (len(model.ngrams.rarity), classes):
        yield folder.NGRAMS
    # The classifier's weights for a profile field that tells nothing are all zeros.
    for name in (folder.ENCODER,) if manifest.profile else (folder.ENCODER, folder.CLASSIFIER):
        if _has_lost_block(path / name):
            yield name
    yield from _misfit_graphs(model, classes)


def _has_lost_block(graph: Path) -> bool:
    """A failed copy leaves zeros. A tensor may be all zeros, but trained ones have no long run of them."""
    content, end = graph.read_bytes(), 0
    while (start := content.find(_LOST_BLOCK, end)) >= 0 and (zeros := _ZEROS.match(content, start)):
        end = zeros.end()
        if not content.endswith(_varint(end - start), 0, start):
            return True
    return False


def _varint(number: int) -> bytes:
    """How protobuf writes a field's length, just before the field."""
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + _varint(number // 128)


def _misfit_graphs(model: "Model", classes: int) -> Iterator[str]:
    """Run the tokenizer's last token through the network."""
    profile, last = model.schema.encode({}), model.featuriser.tokenizer.get_vocab_size() - 1
    suspect = folder.ENCODER
    try:
        vector, tag_scores, _ = model.graphs.encode(Tokens([0, 0, 0], [1]), profile)
        if tag_scores.shape[1] != model.decoder.intent_bias.shape[1] or not np.isfinite(vector).all():
            yield suspect
        suspect = folder.TOKENIZER
        model.graphs.encode(Tokens([0, last, 0], [1]), profile)
        suspect = folder.CLASSIFIER
        scores = model.graphs.classify(vector, vector, profile)
        if scores.shape != (classes,) or np.isnan(scores).any():
            yield suspect
    except Exception:  # ONNX Runtime's errors have no narrower base class.
        yield suspect
        return
    confidence = model.confidence
    if (len(confidence.whitening), len(confidence.centres)) != (len(vector), len(model.manifest.intents)):
        yield folder.CONFIDENCE
