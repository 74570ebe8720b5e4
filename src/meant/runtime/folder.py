"""The model folder: what is in it, and how it is replaced without harm."""

import hashlib
import json
import os
import shutil
import uuid
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from meant.data.words import Forms
from meant.errors import MeantError

FORMAT_VERSION = 2

MANIFEST = "meant.json"
TOKENIZER = "tokenizer.json"
ENCODER = "encoder.onnx"
CLASSIFIER = "classifier.onnx"
CRF = "crf.npz"
CONFIDENCE = "confidence.npz"
NGRAMS = "ngrams.npz"
LISTS = "lists.json"
SOUNDS = "sounds.txt.gz"
WORDS = "words.json"
SENTENCES = "sentences.npy"
FILES = (MANIFEST, TOKENIZER, ENCODER, CLASSIFIER, CRF, CONFIDENCE, NGRAMS, LISTS, SOUNDS, WORDS, SENTENCES)


def fingerprint(forms: Forms) -> int:
    """What `SENTENCES` keeps of a training sentence, so that calibration can tell it again."""
    return int.from_bytes(hashlib.blake2b(" ".join(forms).encode(), digest_size=7).digest())


def read_versioned(folder: Path) -> dict[str, Any]:
    if not folder.is_dir():
        raise MeantError(f"{folder}: no such model folder; `meant train` makes one")
    try:
        content = json.loads((folder / MANIFEST).read_bytes())
    except FileNotFoundError:
        raise MeantError(f"{folder}: not a model folder, as it has no {MANIFEST}") from None
    except (OSError, ValueError, RecursionError) as error:
        raise MeantError(f"{folder / MANIFEST}: cannot be read: {error}") from None
    if not isinstance(content, dict) or type(content.get("format_version")) is not int:
        raise MeantError(f"{folder / MANIFEST}: has no format_version")
    return content


def checksums(folder: Path) -> dict[str, str]:
    """They find damage and mix-ups, not forgery, so a fast one serves."""
    return {name: f"{zlib.crc32((folder / name).read_bytes()):08x}" for name in FILES if name != MANIFEST}


def verify(folder: Path, expected: Mapping[str, str] | None) -> None:
    """`expected` is `None` for a format that has no checksums."""
    if missing := [name for name in FILES if not (folder / name).is_file()]:
        raise MeantError(f"{folder}: the model lacks {', '.join(missing)}; copy the whole folder again")
    if expected is not None and (bad := [n for n, c in checksums(folder).items() if c != expected.get(n)]):
        raise MeantError(
            f"{folder}: {', '.join(bad)} is damaged or from another model; copy the whole folder again"
        )


def identity(folder: Path) -> str:
    """The manifest's checksums cover the other files. Format 1 has none, so the classifier counts too."""
    return hashlib.sha256((folder / MANIFEST).read_bytes() + (folder / CLASSIFIER).read_bytes()).hexdigest()


def check_target(target: Path) -> None:
    """Refuse a place that holds anything but a model, or that cannot be written."""
    try:
        if target.exists() and not (target.is_dir() and not any(target.iterdir())):
            read_versioned(target)
    except MeantError:
        raise MeantError(
            f"{target}: exists and is not a model, so it is kept; choose another output"
        ) from None
    except OSError as error:
        raise MeantError(f"{target}: {error.strerror}") from None
    parent = next(path for path in target.resolve().parents if path.exists())
    if not parent.is_dir() or not os.access(parent, os.W_OK | os.X_OK):
        raise MeantError(f"{target}: cannot write in {parent}")


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Give an empty folder beside `target`, and rename it to `target` if the block succeeds."""
    target = target.resolve()
    mark = uuid.uuid4().hex[:8]
    new, old = (target.with_name(f".{target.name}.{state}-{mark}") for state in ("new", "old"))
    try:
        new.mkdir(parents=True)
        yield new
        check_target(target)
        try:
            if target.exists():
                target.rename(old)
            new.rename(target)
        finally:
            if old.exists() and not target.exists():
                old.rename(target)
        if old.exists():
            for entry in old.iterdir():  # What the user keeps in a model's folder stays there.
                if entry.name not in FILES:
                    entry.rename(target / entry.name)
            shutil.rmtree(old)
    except OSError as error:
        raise MeantError(f"{target}: cannot write the model: {error}") from None
    finally:
        shutil.rmtree(new, ignore_errors=True)
