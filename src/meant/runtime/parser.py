"""From a request to a result."""

import copy
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from meant.data.entries import MODEL_LISTS, Lists, check_lists
from meant.data.fields import Profile
from meant.data.hypotheses import Hypothesis, partner_mix, shares
from meant.data.profiles import ProfileSchema
from meant.data.words import Forms, Word, split_words, word_forms
from meant.errors import MeantError, excerpt
from meant.runtime import folder
from meant.runtime.confidence import Confidence, known_share
from meant.runtime.features import Featuriser, Tokens
from meant.runtime.graphs import Encoded, Floats, Graphs
from meant.runtime.ngrams import NGrams
from meant.runtime.request import Request
from meant.runtime.result import CONFIRM_FROM, DIGITS, RankedIntent, Result, decide
from meant.runtime.slots import Reading, SlotReader
from meant.runtime.stages import in_lots, on_threads, usable_cores
from meant.runtime.viterbi import SlotDecoder
from meant.sound.lexicon import Lexicon
from meant.sound.mishearing import Mishearer

RANKING_LENGTH = 5
# A hypothesis is close to the best one if it has this much of that one's share.
_CLOSE = 0.5
_ALONE = np.ones(1)
_AT_ONCE = 4096


class _Task(NamedTuple):
    """A request that has passed every check. The last three have an item for each hypothesis with words."""

    request: Request
    profile: Floats
    allowed: NDArray[np.int64]
    reader: SlotReader
    spoken: list[tuple[Hypothesis, list[Word]]]
    forms: list[Forms]
    tokens: list[Tokens]


def load(path: str | os.PathLike[str], threads: int | None = None) -> "Parser":
    """Open a model folder. `threads` is the number of cores that `parse_many` uses: by default, all."""
    return Parser(path, threads)


class Parser:
    """A trained model. It holds no state between requests, so threads may share it."""

    def __init__(self, path: str | os.PathLike[str], threads: int | None = None) -> None:
        if threads is not None and (not isinstance(threads, int) or threads < 1):
            raise MeantError(f"threads must be a whole number from 1, not {threads!r}")
        self.path = Path(path)
        self._absolute_path = self.path.absolute()
        self._given_lists: Lists = {}
        self._threads = threads or usable_cores()
        self.manifest = manifest = folder.read_manifest(self.path)
        self._schema = ProfileSchema(manifest.profile)
        self._every_intent = np.arange(len(manifest.intents))
        self._numbers = {intent: number for number, intent in enumerate(manifest.intents)}
        try:
            tokenizer = Tokenizer.from_file(str(self.path / folder.TOKENIZER))
            self._featurise = Featuriser(tokenizer, manifest.max_tokens)
            self._graphs = Graphs(self.path)
            self._confidence = Confidence.load(self.path / folder.CONFIDENCE)
            self._ngrams = NGrams.load(self.path / folder.NGRAMS)
            self._words = dict(json.loads((self.path / folder.WORDS).read_bytes()))
            self._lexicon = Lexicon.load(self.path / folder.SOUNDS)
            self._sentences = np.load(self.path / folder.SENTENCES, allow_pickle=False)
            decoder = SlotDecoder.load(self.path / folder.CRF)
            shape = (len(manifest.intents) + manifest.out_of_scope, 2 * len(manifest.families) + 1)
            named = {slot for family in manifest.families for slot in family.members}
            if decoder.intent_bias.shape != shape or named != set(range(len(manifest.slots))):
                raise MeantError(f"the labels in {folder.MANIFEST} do not fit the weights")
            lists = MODEL_LISTS.validate_json((self.path / folder.LISTS).read_bytes())
            self._slots = SlotReader(manifest, decoder, self._lexicon, lists, self._words)
        except Exception as error:  # tokenizers and ONNX Runtime have no narrower base class.
            raise MeantError(f"{self.path}: the model is damaged; copy or train it again ({error})") from None

    def __copy__(self) -> "Parser":
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        return other

    def __reduce__(self) -> tuple[Any, ...]:
        """A parser pickles by its path, with the lists and the threshold that it was given."""
        return _reopen, (self._absolute_path, self._threads, self._given_lists, self.manifest.accept_from)

    @property
    def intents(self) -> tuple[str, ...]:
        return self.manifest.intents

    @property
    def slots(self) -> tuple[str, ...]:
        return self._slots.names

    def with_lists(self, lists: Mapping[str, Sequence[Any]]) -> "Parser":
        """A parser with these lists in place of the model's. They are indexed once, not for each request."""
        other = copy.copy(self)
        checked = check_lists(lists)
        other._slots, other._given_lists = self._slots.with_lists(checked), {**self._given_lists, **checked}
        return other

    def accepting_from(self, confidence: float) -> "Parser":
        """A parser with another threshold for `accept`."""
        if not CONFIRM_FROM <= confidence <= 1:
            raise MeantError(f"the threshold must lie from {CONFIRM_FROM} to 1, not {confidence!r}")
        other = copy.copy(self)
        other.manifest = self.manifest.model_copy(update={"accept_from": confidence})
        return other

    def was_trained_on(self, text: str) -> bool:
        """Whether a training example had these words."""
        mark = folder.fingerprint(word_forms(text))
        return mark in self._sentences[np.searchsorted(self._sentences, mark) :][:1]

    @property
    def spoken_language(self) -> str | None:
        """The language to tell a recogniser, where it is known."""
        language = self.manifest.language
        return language if language != "en" or self._lexicon.is_english else None

    def listed_names(self, lists: Lists) -> list[str]:
        """The names in the model's lists, with `lists` in their place, that a recogniser should expect."""
        return self._slots.with_lists(lists).listed_names()

    def mishearer(self) -> Mishearer:
        """What garbles text in this model's language and vocabulary."""
        return Mishearer(self._lexicon, self._words, self._featurise.tokenizer.get_vocab())

    def parse(
        self,
        text: str | None = None,
        *,
        hypotheses: Sequence[str | Mapping[str, Any] | Hypothesis] | None = None,
        profile: Profile | None = None,
        lists: Mapping[str, Sequence[Any]] | None = None,
        intents: Sequence[str] | None = None,
        now: str | datetime | None = None,
    ) -> Result:
        """Understand `text`, or a recogniser's n-best `hypotheses`, given what is known about the speaker.

        `lists` replace the model's for this request, `intents` are the only ones that may be chosen,
        and `now` is the caller's time, from which dates are counted.
        """
        keys: dict[str, Any] = {"text": text, "hypotheses": hypotheses, "profile": profile}
        keys |= {"lists": lists, "intents": intents, "now": now}
        return self.parse_request({key: value for key, value in keys.items() if value is not None})

    def parse_request(self, request: str | Mapping[str, Any]) -> Result:
        """As `parse`, for a request that came as JSON."""
        task = self._prepare(request)
        return self._answer(task, self._encode(task))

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

        def prepare(request: str | Mapping[str, Any]) -> _Task | MeantError:
            try:
                return self._prepare(request)
            except MeantError as error:
                return error

        answers: list[Result | MeantError] = []
        for lot in in_lots(map(prepare, requests), _size, _AT_ONCE):
            tasks = [task for task in lot if isinstance(task, _Task)]
            encoded = iter(on_threads(self._encode, tasks, self._threads))
            answers += [
                self._answer(task, next(encoded)) if isinstance(task, _Task) else task for task in lot
            ]
        return answers

    def _prepare(self, given: str | Mapping[str, Any]) -> _Task:
        """Whatever is wrong with a request is found here."""
        request = Request.read(given)
        profile, allowed = self._schema.encode(request.profile), self._allowed(request.intents)
        reader = self._slots.with_lists(request.lists)
        spoken = [(guess, words) for guess in request.guesses if (words := split_words(guess.text))]
        forms = [tuple([word.form for word in words]) for _, words in spoken]
        return _Task(request, profile, allowed, reader, spoken, forms, list(map(self._featurise, forms)))

    def _encode(self, task: _Task) -> list[Encoded]:
        return [self._graphs.encode(tokens, task.profile) for tokens in task.tokens]

    def _answer(self, task: _Task, encoded: Sequence[Encoded]) -> Result:
        request, profile, allowed, reader, spoken, forms, _ = task
        warnings = self._warnings(request.profile)
        if not spoken:
            return Result(request.guesses[0].text, None, 0.0, "reject", warnings=warnings)

        weights = shares([guess for guess, _ in spoken]) if len(spoken) > 1 else _ALONE
        chances = self._intent_chances(forms, encoded, weights, profile)
        order = allowed[(-chances[allowed]).argsort(kind="stable")[:RANKING_LENGTH]].tolist()
        names = self.intents
        ranking = tuple([RankedIntent(names[i], round(chances.item(i), DIGITS)) for i in order])

        reading, *close = (
            reader.read(guess.text, words, item.tag_scores, order[0], request.now)
            for (guess, words), item, weight in zip(spoken, encoded, weights, strict=True)
            if weight >= _CLOSE * weights[0]
        )
        sure = reading.sure and all(_meaning(other) == _meaning(reading) for other in close)
        best = ranking[0]
        decision = decide(best.confidence, self.manifest.accept_from, sure)
        intent = None if decision == "reject" else best.intent
        return Result(spoken[0][0].text, intent, best.confidence, decision, reading.slots, ranking, warnings)

    def _allowed(self, intents: Sequence[str] | None) -> NDArray[np.int64]:
        if intents is None:
            return self._every_intent
        if unknown := [name for name in intents if name not in self._numbers]:
            raise MeantError(
                f"intents: no intent {excerpt(unknown[0])}; the intents are {', '.join(self.intents)}"
            )
        return np.unique([self._numbers[name] for name in intents])

    def _intent_chances(
        self,
        forms: Sequence[Forms],
        encoded: Sequence[Encoded],
        weights: NDArray[np.float64],
        profile: Floats,
    ) -> NDArray[np.float64]:
        def chances(words: Forms, vector: Floats, partner: Floats) -> NDArray[np.float64]:
            scores = self._graphs.classify(vector, partner, profile) + self._ngrams.scores(words)
            return self._confidence.chances(scores, vector, known_share(words, self._words))

        if len(encoded) == 1:
            return chances(forms[0], encoded[0].vector, encoded[0].vector)
        vectors = np.stack([item.vector for item in encoded])
        return weights @ np.stack(list(map(chances, forms, vectors, partner_mix(weights) @ vectors)))

    def _warnings(self, profile: Profile) -> tuple[str, ...]:
        unknown = profile and self._schema.unknown_fields(profile)
        if not unknown:
            return ()
        known = ", ".join(field.name for field in self._schema.fields) or "none"
        return (
            f"unknown profile field {', '.join(map(excerpt, unknown))} passed over; known fields: {known}",
        )


def _size(task: _Task | MeantError) -> int:
    """What a task holds in memory until it is answered, in tokens and list entries."""
    if isinstance(task, MeantError):
        return 1
    return 1 + sum(len(t.ids) for t in task.tokens) + sum(map(len, task.request.lists.values()))


def _reopen(path: Path, threads: int, lists: Lists, accept_from: float) -> Parser:
    written = (path / folder.MANIFEST).stat().st_mtime_ns if (path / folder.MANIFEST).exists() else 0
    return _opened(path, threads, written).with_lists(lists).accepting_from(accept_from)


@lru_cache(2)
def _opened(path: Path, threads: int, written: int) -> Parser:
    """A process pool unpickles the parser for each task, and must not load the model each time."""
    return Parser(path, threads)


def _meaning(reading: Reading) -> list[tuple[object, ...]]:
    """The slots, without what two spellings of one utterance may differ in."""
    return [
        (s.name, s.role, s.group, "".join(word_forms(s.value)) if isinstance(s.value, str) else s.value)
        for s in reading.slots
    ]
