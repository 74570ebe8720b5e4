"""The frozen encoder that gives the second opinion."""

from collections.abc import Sequence

import regex
import torch
from torch.nn.utils.rnn import pad_sequence

from meant.config import Config
from meant.model.graphs import Floats
from meant.text.words import Forms
from meant.training.batches import chunks
from meant.training.encoders import load_backbone
from meant.training.network.encoders import mean_state
from meant.training.progress import Meter

_BATCH_SIZE, _MAX_TOKENS = 64, 128
# An encoder that is not tuned must see these scripts as it has learnt them.
_UNSPACED = regex.compile(r"(?<=[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]) ")


class FrozenEncoder:
    def __init__(self, config: Config, progress: bool) -> None:
        """`config` has its device settled."""
        self._backbone = load_backbone(Config(encoder=config.logs_encoder, bfloat16=config.bfloat16), ())
        self._device, self._progress = config.device, progress
        featuriser = self._backbone.featuriser
        featuriser.tokenizer.enable_truncation(min(_MAX_TOKENS, featuriser.max_tokens))

    @torch.no_grad()
    def __call__(self, sentences: Sequence[Forms]) -> Floats:
        encoder, tokenizer = (
            self._backbone.encoder.to(self._device).eval(),
            self._backbone.featuriser.tokenizer,
        )
        tokens = [torch.tensor(tokenizer.encode(_UNSPACED.sub("", " ".join(one))).ids) for one in sentences]
        vectors, done = torch.empty(len(tokens), encoder.size), 0
        with Meter("Labelling", 0, self._progress) as meter:
            for positions in chunks(sorted(range(len(tokens)), key=lambda i: len(tokens[i])), _BATCH_SIZE):
                ids = pad_sequence([tokens[i] for i in positions], True, self._backbone.pad_id)
                mask = torch.arange(ids.shape[1]) < torch.tensor([[len(tokens[i])] for i in positions])
                ids, mask = ids.to(self._device), mask.to(self._device)
                vectors[list(positions)] = mean_state(encoder(ids, mask), mask).cpu()
                meter.update((done := done + len(positions)) / len(tokens))
        return vectors.numpy()
