"""The files of a Whisper model, from a folder or from Hugging Face."""

import json
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import huggingface_hub
import numpy as np
from huggingface_hub.errors import EntryNotFoundError
from pydantic import BaseModel
from safetensors import safe_open
from tokenizers import Tokenizer
from tokenizers.implementations.byte_level_bpe import ByteLevelBPETokenizer

from meant.errors import MeantError
from meant.model.graphs import Floats


class Architecture(BaseModel):
    """What is read of config.json."""

    num_mel_bins: int
    encoder_layers: int
    encoder_attention_heads: int
    decoder_layers: int
    decoder_attention_heads: int
    max_source_positions: int


class SpecialTokens(BaseModel):
    """What is read of generation_config.json."""

    decoder_start_token_id: int
    eos_token_id: int
    no_timestamps_token_id: int
    suppress_tokens: list[int] | None = None
    begin_suppress_tokens: list[int] | None = None
    is_multilingual: bool = False
    lang_to_id: dict[str, int] = {}
    task_to_id: dict[str, int] = {}

    @property
    def no_speech(self) -> int:
        return self.no_timestamps_token_id - 1

    @property
    def start_of_prompt(self) -> int:
        return self.no_timestamps_token_id - 2


class Checkpoint:
    """A model as `transformers` saves it. No code of the model's is run."""

    def __init__(self, name: str) -> None:
        self._name = name
        if name.startswith((".", "/", "~")) and not Path(name).is_dir():
            raise MeantError(f"recogniser {name}: no such folder")
        config = json.loads(self._get("config.json").read_bytes())
        if not isinstance(config, dict) or config.get("model_type") != "whisper":
            raise MeantError(f"the recogniser {name!r} is not a Whisper model")
        self.architecture = Architecture.model_validate(config)
        self.special = SpecialTokens.model_validate_json(self._get("generation_config.json").read_bytes())
        self.weights = {key.removeprefix("model."): read for key, read in self._index_weights().items()}

    def tokenizer(self) -> Tokenizer:
        """Special tokens that are spelt out in a text stay text."""
        if path := self._find("tokenizer.json"):
            tokenizer = Tokenizer.from_file(str(path))
        else:
            plain = ByteLevelBPETokenizer(str(self._get("vocab.json")), str(self._get("merges.txt")))
            tokenizer = Tokenizer.from_str(plain.to_str())
        tokenizer.encode_special_tokens = True
        tokenizer.no_padding()
        return tokenizer

    def _index_weights(self) -> dict[str, Callable[[], Floats]]:
        """A reader for each tensor, so that they need not all be in memory at once."""
        for file, index in (("model.safetensors", _safetensors), ("pytorch_model.bin", _pickled)):
            if path := self._find(file):
                return index(path)
            if path := self._find(f"{file}.index.json"):
                shards = set(json.loads(path.read_bytes())["weight_map"].values())
                return {key: read for shard in shards for key, read in index(self._get(shard)).items()}
        raise FileNotFoundError("it has no model.safetensors; name the original model, not an export of it")

    def _get(self, file: str) -> Path:
        if not Path(self._name).is_dir():
            return Path(huggingface_hub.hf_hub_download(self._name, file))
        if not (path := Path(self._name, file)).is_file():
            raise FileNotFoundError(f"it has no {file}")
        return path

    def _find(self, file: str) -> Path | None:
        try:
            return self._get(file)
        except (FileNotFoundError, EntryNotFoundError):
            return None


def _safetensors(path: Path) -> dict[str, Callable[[], Floats]]:
    file: Any = safe_open(path, "numpy", backend="pread")  # A mapped file would count as memory in use.

    def read(key: str) -> Floats:
        return np.asarray(file.get_tensor(key), np.float32)

    return {key: partial(read, key) for key in file.offset_keys()}


def _pickled(path: Path) -> dict[str, Callable[[], Floats]]:
    if not find_spec("torch"):
        raise ImportError(f"only torch reads {path.name}: install it, or save the model as safetensors")
    import torch

    tensors = torch.load(path, map_location="cpu", weights_only=True)
    return {key: tensor.float().numpy for key, tensor in tensors.items()}
