"""Whisper's n-best list for one recording."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from meant.audio.checkpoint import Checkpoint
from meant.audio.network import Beams, Decoder, Encoder
from meant.audio.samples import RATE
from meant.data.hypotheses import NO_SPEECH_FROM, Hypothesis
from meant.errors import MeantError
from meant.model.graphs import Floats
from meant.text.words import Forms, word_forms

BEAMS = 4
PROMPT_TOKENS = 200
# A beam whose log score trails the best finished one by more has no say in the result.
_WITHIN = 4.0
# Speech has a few tokens a second. A transcript that runs past this is a loop.
_TOKENS_A_SECOND, _SPARE_TOKENS = 7, 12
# Each token lowers a log probability, so in noise a transcript that stops short would beat the whole one.
_TOKEN_BONUS = 0.2


class _Transcript(NamedTuple):
    log_probability: float
    tokens: int
    """How many different ones it has, so that a transcript earns nothing by repeating itself."""
    text: str


class Whisper:
    def __init__(self, name: str) -> None:
        try:
            checkpoint = Checkpoint(name)
            self._decoder, self._encoder = Decoder(checkpoint), Encoder(checkpoint)
            self._special, self._tokenizer = checkpoint.special, checkpoint.tokenizer()
        except MeantError:
            raise
        except Exception as error:  # The readers of weights and of tokenizers raise no narrower class.
            raise MeantError(
                f"cannot load the recogniser {name!r}. Give a Hugging Face name, which is downloaded once, "
                f"or a folder. The cause: {error}"
            ) from None

    def listen(self, samples: Floats, language: str | None, names: Sequence[str]) -> list[Hypothesis]:
        """Hypotheses with different words, best first, or none. `names` are what the speaker may say."""
        encoded, special = self._encoder(samples), self._special
        # This is asked without the prompt, which Whisper would read back from any noise.
        start = special.decoder_start_token_id
        (first,) = _log_softmax(Beams(self._decoder, encoded, [start]).logits)
        if np.exp(first[special.no_speech]) >= NO_SPEECH_FROM:
            return []
        task = []
        if special.is_multilingual:
            languages = special.lang_to_id
            spoken = languages.get(f"<|{language}|>") or max(languages.values(), key=first.__getitem__)
            task = [spoken, special.task_to_id["transcribe"]]
        prefix = [*self._prompt(names), start, *task, special.no_timestamps_token_id]
        most = _SPARE_TOKENS + _TOKENS_A_SECOND * len(samples) // RATE
        return _rescore(self._search(Beams(self._decoder, encoded, prefix), most))

    def _prompt(self, names: Sequence[str]) -> list[int]:
        """The names, as if they had just been said."""
        tokens: list[int] = []
        for name in names:
            more = self._tokenizer.encode(f" {name},", add_special_tokens=False).ids
            if len(tokens) + len(more) <= PROMPT_TOKENS and max(more) < self._special.eos_token_id:
                tokens += more
        return [self._special.start_of_prompt, *tokens] if tokens else []

    def _search(self, beams: Beams, most: int) -> list[_Transcript]:
        """Beam search, for at most `most` tokens."""
        special, end = self._special, self._special.eos_token_id
        written: list[list[int]] = [[]]
        totals, found = np.zeros(1, np.float32), dict[Forms, _Transcript]()
        for step in range(most):
            logits = beams.logits.copy()
            logits[:, end + 1 :] = logits[:, special.suppress_tokens or []] = -np.inf
            if step == 0:
                logits[:, special.begin_suppress_tokens or []] = -np.inf
            scores = (_log_softmax(logits) + totals[:, None]).ravel()
            best = np.argpartition(scores, -2 * BEAMS)[-2 * BEAMS :]
            kept = []
            for place in best[np.argsort(-scores[best])].tolist():
                (beam, token), total = divmod(place, logits.shape[1]), scores.item(place)
                if token != end:
                    kept.append((beam, token, total))
                    continue
                text = self._tokenizer.decode(written[beam]).strip()
                ended, forms = _Transcript(total, len(set(written[beam])), text), word_forms(text)
                found[forms] = max(ended, found.get(forms, ended))
            leader = max((one.log_probability for one in found.values()), default=-np.inf)
            if not (kept := [one for one in kept[:BEAMS] if one[2] > leader - _WITHIN]):
                break
            parents, tokens, sums = zip(*kept, strict=True)
            written, totals = [[*written[beam], token] for beam, token, _ in kept], np.array(sums, np.float32)
            beams.extend(parents, tokens)
        return sorted(found.values(), reverse=True)[:BEAMS]


def _rescore(found: Sequence[_Transcript]) -> list[Hypothesis]:
    """The bonus is counted from the longest, so that no score rises above zero."""
    longest = max((one.tokens for one in found), default=0)
    scored = [(one.log_probability + _TOKEN_BONUS * (one.tokens - longest), one.text) for one in found]
    return [Hypothesis(text, score) for score, text in sorted(scored, reverse=True)]


def _log_softmax(logits: Floats) -> Floats:
    shifted = logits - logits.max(axis=1, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True)))
