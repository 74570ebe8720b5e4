"""Whisper's n-best list for one recording."""

from collections.abc import Sequence
from typing import Any

import torch
import transformers

from meant.audio.samples import RATE
from meant.data.hypotheses import Hypothesis
from meant.data.words import Forms, word_forms
from meant.errors import MeantError
from meant.network.loading import cpu_has_bfloat16, loading
from meant.runtime.graphs import Floats

BEAMS = 4
PROMPT_TOKENS = 200
_NO_SPEECH_FROM = 0.6
# A beam whose log score trails the best finished one by more has no say in the result.
_WITHIN = 4.0
# Speech has a few tokens a second. A transcript that runs past this is a loop.
_TOKENS_A_SECOND, _SPARE_TOKENS = 7, 12


class Whisper:
    def __init__(self, name: str) -> None:
        with loading("recogniser", name):
            if transformers.AutoConfig.from_pretrained(name, trust_remote_code=False).model_type != "whisper":
                raise MeantError(f"the recogniser {name!r} is not a Whisper model")
            self._features = transformers.WhisperFeatureExtractor.from_pretrained(name)
            self._tokenizer: Any = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            self._model: Any = transformers.WhisperForConditionalGeneration.from_pretrained(
                name, dtype="bfloat16" if cpu_has_bfloat16() else "float32"
            )
        self._settings: Any = self._model.generation_config

    @torch.inference_mode()
    def listen(self, samples: Floats, language: str | None, names: Sequence[str]) -> list[Hypothesis]:
        """Hypotheses with different words, best first, or none. `names` are what the speaker may say."""
        features = self._features(samples, sampling_rate=RATE, return_tensors="pt").input_features
        states = self._model.model.encoder(features.to(self._model.dtype)).last_hidden_state
        # This is asked without the prompt, which Whisper would read back from any noise.
        start = self._settings.decoder_start_token_id
        first = self._model(
            encoder_outputs=(states,), decoder_input_ids=torch.tensor([[start]]), use_cache=False
        )
        chances = first.logits[0, 0].float().softmax(0)
        if chances[self._settings.no_timestamps_token_id - 1] >= _NO_SPEECH_FROM:
            return []
        task = []
        if getattr(self._settings, "is_multilingual", False):
            languages = self._settings.lang_to_id
            spoken = languages.get(f"<|{language}|>") or max(languages.values(), key=chances.__getitem__)
            task = [spoken, self._settings.task_to_id["transcribe"]]
        prefix = [*self._prompt(names), start, *task, self._settings.no_timestamps_token_id]
        return self._search(states, prefix, _SPARE_TOKENS + _TOKENS_A_SECOND * len(samples) // RATE)

    def _prompt(self, names: Sequence[str]) -> list[int]:
        """The names, as if they had just been said. Special tokens spelt in a name stay text."""
        tokens: list[int] = []
        for name in names:
            more = self._tokenizer.encode(f" {name},", add_special_tokens=False, split_special_tokens=True)
            if len(tokens) + len(more) <= PROMPT_TOKENS and max(more) < self._settings.eos_token_id:
                tokens += more
        return [self._settings.prev_sot_token_id, *tokens] if tokens else []

    def _search(self, states: torch.Tensor, prefix: list[int], most: int) -> list[Hypothesis]:
        """Beam search. The library's own `generate` gives Whisper's best transcript several times over."""
        end = self._settings.eos_token_id
        output = self._model.model.decoder(
            torch.tensor([prefix]), encoder_hidden_states=states, use_cache=True
        )
        cache = output.cache
        beams: list[list[int]] = [[]]
        totals, found = torch.zeros(1), dict[Forms, Hypothesis]()
        for step in range(most):
            scores = self._model.proj_out(output.last_hidden_state[:, -1]).float()
            scores[
                :, [*self._settings.suppress_tokens, *([] if step else self._settings.begin_suppress_tokens)]
            ] = -torch.inf
            scores[:, end + 1 :] = -torch.inf
            scores = scores.log_softmax(1) + totals[:, None]
            best, places = scores.flatten().topk(2 * BEAMS)
            kept = []
            for total, place in zip(best.tolist(), places.tolist(), strict=True):
                beam, token = divmod(place, scores.shape[1])
                if token != end:
                    kept.append((beam, token, total))
                    continue
                text = self._tokenizer.decode(beams[beam], clean_up_tokenization_spaces=False).strip()
                if total > getattr(found.get(forms := word_forms(text)), "score", -torch.inf):
                    found[forms] = Hypothesis(text, total)
            leader = max((one.score or 0.0 for one in found.values()), default=-torch.inf)
            if not (kept := [one for one in kept[:BEAMS] if one[2] > leader - _WITHIN]):
                break
            order, tokens, totals = (torch.tensor(part) for part in zip(*kept, strict=True))
            beams = [[*beams[beam], token] for beam, token, _ in kept]
            cache.self_attention_cache.reorder_cache(order)
            for (
                layer
            ) in cache.cross_attention_cache.layers:  # Every beam hears the same, so nothing is copied.
                layer.keys, layer.values = (
                    t[:1].expand(len(kept), -1, -1, -1) for t in (layer.keys, layer.values)
                )
            heard = states.expand(len(kept), -1, -1)
            output = self._model.model.decoder(tokens[:, None], encoder_hidden_states=heard, cache=cache)
        return sorted(found.values(), key=lambda one: -(one.score or 0.0))[:BEAMS]
