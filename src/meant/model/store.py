"""A model folder, loaded and checked."""

import json
import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from meant.data.profiles import ProfileSchema
from meant.errors import MeantError
from meant.model import folder, format_1
from meant.model.confidence import Confidence
from meant.model.crf import SlotDecoder
from meant.model.featuriser import Featuriser
from meant.model.graphs import Graph, Graphs
from meant.model.manifest import Manifest, read_manifest
from meant.model.ngrams import NGrams
from meant.sound.lexicon import Lexicon
from meant.sound.mishearing import Mishearer
from meant.text.words import word_forms
from meant.values.entries import MODEL_LISTS, Lists

T = TypeVar("T")


@dataclass(frozen=True)
class Model:
    path: Path
    """Absolute."""
    identity: str
    """A digest of the folder as it was loaded. Any other model, or threshold, has another."""
    manifest: Manifest
    featuriser: Featuriser
    graphs: Graphs
    decoder: SlotDecoder
    ngrams: NGrams
    confidence: Confidence
    lists: Lists
    lexicon: Lexicon
    words: dict[str, int]
    """The training data's, with their counts."""
    sentences: NDArray[np.int64]
    """The training sentences' fingerprints, sorted."""

    @cached_property
    def schema(self) -> ProfileSchema:
        return ProfileSchema(self.manifest.profile)

    @cached_property
    def intent_numbers(self) -> dict[str, int]:
        return {intent: number for number, intent in enumerate(self.manifest.intents)}

    @property
    def spoken_language(self) -> str | None:
        """The language to tell a recogniser, where it is known."""
        language = self.manifest.language.partition("-")[0]
        return language if language != "en" or self.lexicon.is_english else None

    def was_trained_on(self, text: str) -> bool:
        mark = folder.fingerprint(word_forms(text))
        return mark in self.sentences[np.searchsorted(self.sentences, mark) :][:1]

    def mishearer(self) -> Mishearer:
        return Mishearer(self.lexicon, self.words, self.featuriser.tokenizer.get_vocab())

    def save(self, output: Path) -> None:
        """Write a copy with this manifest and these lists, in the present format."""
        with folder.replacing(output) as target:
            for name in folder.FILES:
                shutil.copyfile(self.path / name, target / name)
            if folder.identity(target) != self.identity:
                raise MeantError(f"{self.path}: has changed since it was loaded; load it again")
            folder.verify(target, self.manifest.checksums or None)
            write_lists(self.lists, target)
            self.manifest.write(target)


def write_lists(lists: Lists, target: Path) -> None:
    (target / folder.LISTS).write_bytes(MODEL_LISTS.dump_json(dict(lists), exclude_defaults=True))


def load_model(given: str | os.PathLike[str]) -> Model:
    return folder.read_whole(Path(given), _load)


def _load(path: Path) -> Model:
    manifest = read_manifest(path)
    folder.verify(path, manifest.checksums if manifest.format_version > 1 else None)

    def read(name: str, reader: Callable[[Path], T]) -> T:
        try:
            return reader(path / name)
        except Exception as error:  # tokenizers and ONNX Runtime have no narrower base class.
            raise MeantError(f"{path / name}: is damaged; copy or train the model again ({error})") from None

    model = Model(
        path.absolute(),
        folder.identity(path),
        manifest,
        read(folder.TOKENIZER, lambda file: Featuriser(Tokenizer.from_file(str(file)), manifest.max_tokens)),
        Graphs(read(folder.ENCODER, Graph), read(folder.CLASSIFIER, Graph)),
        read(folder.CRF, SlotDecoder.load),
        read(folder.NGRAMS, NGrams.load),
        read(folder.CONFIDENCE, Confidence.load),
        read(folder.LISTS, lambda file: MODEL_LISTS.validate_json(file.read_bytes())),
        read(folder.SOUNDS, Lexicon.load),
        read(folder.WORDS, lambda file: dict(json.loads(file.read_bytes()))),
        read(folder.SENTENCES, lambda file: np.load(file, allow_pickle=False)),
    )
    shape = (len(manifest.intents) + manifest.out_of_scope, 2 * len(manifest.tags) + 1)
    named = {slot for tag in manifest.tags for slot in tag.members}
    if model.decoder.intent_bias.shape != shape or named != set(range(len(manifest.slots))):
        raise MeantError(f"{path}: the labels in {folder.MANIFEST} do not fit the weights in {folder.CRF}")
    if manifest.format_version == 1 and (bad := next(format_1.misfits(model), None)):
        raise folder.mismatch(path, bad)
    return model
