"""From a folder of any released format to today's parts. No other code knows of versions."""

from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ValidationError

from meant.errors import MeantError, describe
from meant.model import folder
from meant.model.answers import Answers
from meant.model.confidence import Confidence
from meant.model.manifest import Manifest
from meant.model.usage import Usage
from meant.model.wording import Wording

_OLD_FILES = (
    *("tokenizer.json", "encoder.onnx", "classifier.onnx", "crf.npz", "confidence.npz", "ngrams.npz"),
    *("lists.json", "sounds.txt.gz", "words.json", "sentences.npy"),
)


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
    """It has no checksums, and accepted from 0.7 unless it had a budget."""
    renamed = {"tags": content.get("families"), "intent_tags": content.get("families_of")}
    return content | renamed | {"checksums": folder.checksums(path, _OLD_FILES)}


def _from_2(path: Path, content: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    parts = {"wording": Wording.model_validate(content), "usage": Usage()}
    folder.verify(path, _OLD_FILES, dict(content.get("checksums", {})))
    return content, parts | folder.read_part(_split_confidence, path / "confidence.npz")


def _split_confidence(file: Path) -> dict[str, Any]:
    with np.load(file, allow_pickle=False) as stored:
        arrays = dict(stored)
    answers = Answers(arrays.pop("answer_weights", np.zeros(0, dtype=np.float32)))
    return {"confidence": Confidence(**arrays), "answers": answers}
