"""From a folder of any released format to today's parts. No other code knows of versions."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ValidationError

from meant.errors import MeantError, describe
from meant.model import folder
from meant.model.answers import Answers
from meant.model.manifest import ACCEPT_FROM, CONFIRM_FROM, Budget, Manifest
from meant.model.scope import Scope, no_near_misses
from meant.model.selector import PRIOR, Selector
from meant.model.usage import Usage
from meant.model.wording import Wording

_OLD_FILES = (
    *("tokenizer.json", "encoder.onnx", "classifier.onnx", "crf.npz", "confidence.npz", "ngrams.npz"),
    *("lists.json", "sounds.txt.gz", "words.json", "sentences.npy"),
)
_FORMAT_2_THRESHOLDS = {"accept_from": 0.75, "overall_from": 0.4}


def read_manifest(path: Path) -> Manifest:
    return upgrade(path)[0]


def upgrade(path: Path) -> tuple[Manifest, dict[str, Any]]:
    """The manifest, and the parts that an older folder has in another form, or not at all."""
    content, parts = folder.read_versioned(path), dict[str, Any]()
    if not 1 <= (version := content["format_version"]) <= folder.FORMAT_VERSION:
        raise MeantError(
            f"{path}: the model has format {version}, and this release of meant "
            f"reads up to {folder.FORMAT_VERSION}; upgrade meant"
        )
    try:
        if version < 2:
            content = _from_1(path, content)
        if version < 3:
            content, parts = _from_2(path, content)
        return Manifest.model_validate(content), parts
    except ValidationError as error:
        raise MeantError(f"{path / folder.MANIFEST}: {describe(error)}") from None


def _from_1(path: Path, content: dict[str, Any]) -> dict[str, Any]:
    """It has no checksums, and its threshold was 0.7 unless a budget set it."""
    renamed = {"tags": content.get("families"), "intent_tags": content.get("families_of")}
    thresholds = _FORMAT_2_THRESHOLDS if content.get("accept_from", 0.7) == 0.7 else {"overall_from": 0.0}
    return content | renamed | thresholds | {"checksums": folder.checksums(path, _OLD_FILES)}


def _from_2(path: Path, content: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """It kept no record of a budget, but only a budget changed its thresholds."""
    old = Manifest.model_validate(content)
    folder.verify(path, _OLD_FILES, old.checksums)
    parts = {"wording": _wording(content), "usage": Usage()}
    parts |= folder.read_part(_split_confidence, path / "confidence.npz")
    if old.model_dump(include={*_FORMAT_2_THRESHOLDS}) == _FORMAT_2_THRESHOLDS:
        return content | {"accept_from": ACCEPT_FROM, "overall_from": ACCEPT_FROM}, parts
    is_overall = old.accept_from == CONFIRM_FROM and old.overall_from > 0
    return content | {"budget": Budget(max_error=None, overall=is_overall)}, parts


def _wording(content: dict[str, Any]) -> Wording:
    """Its guards stood under three keys. Its modifiers are read as ranges now."""
    negators = {"phrases": content.get("negators", ()), "intents": content.get("negative_intents", ())}
    guards = [
        negators | {"scope": "command"},
        *(one | {"scope": "text"} if one.get("whole_text") else one for one in content.get("guards", ())),
        *(one | {"scope": "end"} for one in content.get("unfinished", ())),
    ]
    return Wording.model_validate(content | {"guards": guards})


def _split_confidence(file: Path) -> dict[str, Any]:
    """The intent's confidence follows the old one, which a budget was set on. The slots' starts anew."""
    with np.load(file, allow_pickle=False) as stored:
        arrays = {name: stored[name] for name in stored if len(stored[name])}
    sharpness, bias, distance, known, ngrams = [*arrays["weights"].tolist(), 0.0, 0.0, 0.0][:5]
    in_scope = {"bias": bias, "distance": distance, "new_words": -known, "ngrams": ngrams, "near_miss": -3.0}
    intent = {"softmax": math.exp(sharpness)}
    near_misses = arrays.get("scope_weights", no_near_misses(len(arrays["whitening"])))
    return {
        "scope": Scope(arrays["whitening"], arrays["centres"], near_misses),
        "selector": Selector(in_scope=in_scope, intent=intent, slots=PRIOR.slots, out_of_scope_share=0.5),
        "answers": Answers(arrays.get("answer_weights", np.zeros(0, dtype=np.float32))),
    }
