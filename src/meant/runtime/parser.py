"""From a request to a result."""

import os
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from meant.data.fields import Profile
from meant.data.hypotheses import Hypothesis, partner_mix, shares
from meant.data.profiles import ProfileSchema
from meant.data.words import Word, split_words
from meant.errors import MeantError, excerpt
from meant.runtime import folder
from meant.runtime.features import Featuriser
from meant.runtime.graphs import Encoded, Floats, Graphs
from meant.runtime.request import Request
from meant.runtime.result import RankedIntent, Result, Slot, decide
from meant.runtime.viterbi import SlotDecoder

RANKING_LENGTH = 5
_DIGITS = 4


def load(path: str | os.PathLike[str], threads: int | None = None) -> "Parser":
    """Open a model folder. `threads` is the number of cores that `parse_many` uses: by default, all."""
    return Parser(path, threads)


def softmax(scores: Floats) -> NDArray[np.float64]:
    odds = np.exp(scores.astype(np.float64) - scores.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


class Parser:
    """A trained model. It holds no state between requests, so threads may share it."""

    def __init__(self, path: str | os.PathLike[str], threads: int | None = None) -> None:
        if threads is not None and (not isinstance(threads, int) or threads < 1):
            raise MeantError(f"threads must be a whole number from 1, not {threads!r}")
        self.path = Path(path)
        self._threads = threads or os.cpu_count() or 1
        self._manifest = manifest = folder.read_manifest(self.path)
        self._schema = ProfileSchema(manifest.profile)
        try:
            tokenizer = Tokenizer.from_file(str(self.path / folder.TOKENIZER))
            self._featurise = Featuriser(tokenizer, manifest.max_tokens)
            self._graphs = Graphs(self.path)
            self._decoder = SlotDecoder.load(self.path / folder.CRF)
            shape = (len(manifest.intents) + manifest.out_of_scope, 2 * len(manifest.families) + 1)
            named = {slot for family in manifest.families for slot in family.members}
            if self._decoder.intent_bias.shape != shape or named != set(range(len(manifest.slots))):
                raise MeantError(f"the labels in {folder.MANIFEST} do not fit the weights")
        except Exception as error:  # tokenizers and ONNX Runtime have no narrower base class.
            raise MeantError(f"{self.path}: the model is damaged; copy or train it again ({error})") from None

    @property
    def intents(self) -> tuple[str, ...]:
        return self._manifest.intents

    @property
    def slots(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(label.name for label in self._manifest.slots))

    def parse(
        self,
        text: str | None = None,
        *,
        hypotheses: Sequence[str | Mapping[str, Any] | Hypothesis] | None = None,
        profile: Profile | None = None,
    ) -> Result:
        """Understand `text`, or a recogniser's n-best `hypotheses`, given what is known about the speaker."""
        return self._answer(Request.read({"text": text, "hypotheses": hypotheses, "profile": profile}))

    def parse_many(self, requests: Iterable[str | Mapping[str, Any]]) -> list[Result]:
        """Parse texts or requests in parallel. Each answer is the one that `parse` gives."""
        if isinstance(requests, str | Mapping):
            raise MeantError("parse_many takes a list of requests; use parse for one")
        answers = self.try_many(requests)
        for index, answer in enumerate(answers):
            if isinstance(answer, MeantError):
                raise MeantError(f"request at index {index}: {answer}")
        return [answer for answer in answers if isinstance(answer, Result)]

    def try_many(self, requests: Iterable[str | Mapping[str, Any]]) -> list[Result | MeantError]:
        """As `parse_many`, but a bad request has its error in its place and the rest go on."""

        def attempt(request: str | Mapping[str, Any]) -> Result | MeantError:
            try:
                return self._answer(Request.read(request))
            except MeantError as error:
                return error

        with ThreadPoolExecutor(self._threads) as pool:
            return list(pool.map(attempt, requests))

    def _answer(self, request: Request) -> Result:
        profile = self._schema.encode(request.profile)
        warnings = self._warnings(request.profile)
        guesses = request.guesses
        spoken = [(guess, words) for guess in guesses if (words := split_words(guess.text))]
        if not spoken:
            return Result(guesses[0].text, None, 0.0, "reject", warnings=warnings)

        encoded = [
            self._graphs.encode(self._featurise([word.form for word in words]), profile)
            for _, words in spoken
        ]
        chances = self._intent_chances(encoded, shares([guess for guess, _ in spoken]), profile)
        order = np.argsort(-chances[: len(self.intents)], kind="stable")[:RANKING_LENGTH].tolist()
        ranking = tuple(RankedIntent(self.intents[i], round(float(chances[i]), _DIGITS)) for i in order)

        text, words = spoken[0][0].text, spoken[0][1]
        slots = self._read_slots(text, words, encoded[0], order[0])
        best = ranking[0]
        decision = decide(best.confidence, slots)
        intent = None if decision == "reject" else best.intent
        return Result(text, intent, best.confidence, decision, slots, ranking, warnings)

    def _intent_chances(
        self, encoded: Sequence[Encoded], weights: NDArray[np.float64], profile: Floats
    ) -> NDArray[np.float64]:
        vectors = np.stack([item.vector for item in encoded])
        pairs = zip(vectors, partner_mix(weights) @ vectors, strict=True)
        scores = np.stack([self._graphs.classify(vector, partner, profile) for vector, partner in pairs])
        return weights @ softmax(scores)

    def _read_slots(
        self, text: str, words: Sequence[Word], encoded: Encoded, intent: int
    ) -> tuple[Slot, ...]:
        slots = []
        for run, chance in self._decoder.decode(encoded.tag_scores, intent):
            name, role, group = self._manifest.slots[self._manifest.families[run.slot].slot(intent)]
            start, end = words[run.start].start, words[run.stop - 1].end
            said = text[start:end]
            value = unicodedata.normalize("NFC", said)
            slots.append(Slot(name, said, start, end, value, round(chance, _DIGITS), role, group))
        return tuple(slots)

    def _warnings(self, profile: Profile) -> tuple[str, ...]:
        unknown = self._schema.unknown_fields(profile)
        if not unknown:
            return ()
        known = ", ".join(field.name for field in self._schema.fields) or "none"
        return (
            f"unknown profile field {', '.join(map(excerpt, unknown))} passed over; known fields: {known}",
        )
