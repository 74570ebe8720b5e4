"""A model: its parts, and how they are read from a folder and written to one."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, get_type_hints

import numpy as np
from numpy.typing import NDArray

from meant.data.profiles import ProfileSchema
from meant.errors import MeantError, excerpt
from meant.model import folder
from meant.model.answers import Answers
from meant.model.crf import SlotDecoder
from meant.model.featuriser import Featuriser
from meant.model.graphs import Graphs
from meant.model.manifest import Budget, Manifest
from meant.model.migrate import read_manifest, upgrade
from meant.model.ngrams import NGrams
from meant.model.scope import Scope
from meant.model.seen import Sentences, SlotLists, Words
from meant.model.selector import Selector
from meant.model.usage import Usage
from meant.model.wording import Wording
from meant.sound.lexicon import Lexicon
from meant.sound.mishearing import Mishearer
from meant.text.words import word_forms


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
    scope: Scope
    selector: Selector
    answers: Answers
    wording: Wording
    usage: Usage
    lists: SlotLists
    lexicon: Lexicon
    words: Words
    sentences: Sentences

    @cached_property
    def schema(self) -> ProfileSchema:
        return ProfileSchema(self.manifest.profile)

    @cached_property
    def intent_numbers(self) -> dict[str, int]:
        return {intent: number for number, intent in enumerate(self.manifest.intents)}

    def numbers_of(self, key: str, intents: Sequence[str]) -> NDArray[np.int64]:
        """Of the intents that a request names under `key`."""
        if unknown := [name for name in intents if name not in self.intent_numbers]:
            known = ", ".join(self.manifest.intents)
            raise MeantError(f"{key}: no intent {excerpt(unknown[0])}; the intents are {known}")
        return np.unique([self.intent_numbers[name] for name in intents])

    @property
    def spoken_language(self) -> str | None:
        """The language to tell a recogniser, where it is known."""
        language = self.manifest.language.partition("-")[0]
        return language if language != "en" or self.lexicon.is_english else None

    def was_trained_on(self, text: str) -> bool:
        return word_forms(text) in self.sentences

    def mishearer(self) -> Mishearer:
        return Mishearer(self.lexicon, self.words, self.featuriser.tokenizer.get_vocab())

    def save(self, output: Path) -> None:
        """Write a copy, in the present format. The graphs come from the folder that it was loaded from."""
        with folder.replacing(output) as target:
            write_parts(target, self.manifest, {name: getattr(self, name) for name in folder.PARTS})
            folder.verify(target, folder.PARTS["graphs"], self.manifest.checksums)


def check_output(output: Path, budget: Budget | None, force: bool) -> None:
    """Refuse a place that is no model's, and to replace a model by one whose `budget` promises less."""
    folder.check_target(output)
    try:
        old = read_manifest(output).budget
    except MeantError:  # Nothing is there, or nothing that could serve.
        return
    if old and not force and not old.is_kept_by(budget):
        raise MeantError(
            f"{output}: has {old}, which this would drop. Write the model elsewhere, and put it in place "
            f"with `meant calibrate NEW DATA --max-error {old.max_error or 'SHARE'} --output {output}`; "
            "or give up the budget with --force"
        )


def write_parts(target: Path, manifest: Manifest, parts: Mapping[str, Any]) -> None:
    """The manifest comes last, with the checksums of these parts and of those that are there already."""
    for name, part in parts.items():
        part.save(*(target / file for file in folder.PARTS[name]))
    present = {"format_version": folder.FORMAT_VERSION, "checksums": folder.checksums(target)}
    text = manifest.model_copy(update=present).model_dump_json(indent=1)
    (target / folder.MANIFEST).write_text(text, encoding="utf-8")


def load_model(given: str | os.PathLike[str]) -> Model:
    return folder.read_whole(Path(given), _load)


def _load(path: Path) -> Model:
    manifest, parts = upgrade(path)
    stored = {name: files for name, files in folder.PARTS.items() if name not in parts}
    folder.verify(path, [file for files in stored.values() for file in files], manifest.checksums)
    kinds = get_type_hints(Model)
    for name, files in stored.items():
        parts[name] = folder.read_part(kinds[name].load, *(path / file for file in files))
    identity = (path / folder.MANIFEST).read_bytes() + "".join(manifest.checksums.values()).encode()
    model = Model(path.absolute(), hashlib.sha256(identity).hexdigest(), manifest, **parts)
    model.featuriser.max_tokens = manifest.max_tokens
    shape = (len(manifest.intents) + manifest.out_of_scope, 2 * len(manifest.tags) + 1)
    named = {slot for tag in manifest.tags for slot in tag.members}
    if model.decoder.intent_bias.shape != shape or named != set(range(len(manifest.slots))):
        raise MeantError(f"{path}: the labels in {folder.MANIFEST} do not fit the weights in crf.npz")
    return model
