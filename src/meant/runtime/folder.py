"""The model folder: what is in it, and how it is replaced without harm."""

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, ValidationError

from meant.data.examples import SlotLabel
from meant.data.fields import Language, SlotType
from meant.data.profiles import ProfileField
from meant.data.words import Forms
from meant.errors import MeantError, describe
from meant.runtime.result import ACCEPT_FROM, CONFIRM_FROM

FORMAT_VERSION = 1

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


class SlotFamily(BaseModel):
    """The slots that one pair of tags stands for, by their positions in the manifest."""

    model_config = ConfigDict(frozen=True)

    usual: NonNegativeInt
    by_intent: dict[int, NonNegativeInt] = {}

    @property
    def members(self) -> set[int]:
        return {self.usual, *self.by_intent.values()}

    def slot(self, intent: int) -> int:
        return self.by_intent.get(intent, self.usual)


class Manifest(BaseModel):
    model_config = ConfigDict(frozen=True)

    format_version: int = FORMAT_VERSION
    intents: tuple[str, ...] = Field(min_length=1)
    out_of_scope: bool
    """Whether one more class, after the intents, stands for out-of-scope text."""
    slots: tuple[SlotLabel, ...]
    families: tuple[SlotFamily, ...]
    families_of: tuple[tuple[NonNegativeInt, ...], ...]
    """For each intent, the families that its examples have."""
    slot_types: dict[str, SlotType]
    open_lists: tuple[str, ...]
    language: Language
    accept_from: float = Field(default=ACCEPT_FROM, ge=CONFIRM_FROM, le=1)
    profile: tuple[ProfileField, ...]
    max_tokens: int
    config: dict[str, Any]
    """A record of how the model was trained. Parsing does not read it."""

    def label(self, family: int, intent: int) -> SlotLabel:
        return self.slots[self.families[family].slot(intent)]

    def write(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(self.model_dump_json(indent=1), encoding="utf-8")


def _read_versioned(folder: Path) -> dict[str, Any]:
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


def read_manifest(folder: Path) -> Manifest:
    content = _read_versioned(folder)
    if content["format_version"] > FORMAT_VERSION:
        raise MeantError(
            f"{folder}: the model has format {content['format_version']}, and this release of meant "
            f"reads up to {FORMAT_VERSION}; upgrade meant"
        )
    if missing := [name for name in FILES if not (folder / name).is_file()]:
        raise MeantError(f"{folder}: the model lacks {', '.join(missing)}; copy the whole folder again")
    try:
        return Manifest.model_validate(content)
    except ValidationError as error:
        raise MeantError(f"{folder / MANIFEST}: {describe(error)}") from None


def check_target(target: Path) -> None:
    """Refuse a place that holds anything but a model, or that cannot be written."""
    try:
        if target.exists() and not (target.is_dir() and not any(target.iterdir())):
            _read_versioned(target)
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
