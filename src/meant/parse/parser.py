"""The library's way to parse: one request or many, with lists and a threshold of the caller's own."""

import copy
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from meant.data.hypotheses import Hypothesis
from meant.errors import MeantError
from meant.model import folder
from meant.model.manifest import CONFIRM_FROM
from meant.model.seen import SlotLists
from meant.model.store import load_model
from meant.parse.batching import in_chunks, on_threads, usable_cores
from meant.parse.heard import Heard, read
from meant.parse.pipeline import answer, encode
from meant.parse.result import Result
from meant.parse.slots.reader import SlotReader
from meant.text.fields import Profile
from meant.values.entries import Lists, check_lists

_CHUNK_SIZE = 4096


def load(path: str | os.PathLike[str], threads: int | None = None) -> "Parser":
    """Open a model folder. `threads` is the number of cores that `parse_many` uses: by default, all."""
    return Parser(path, threads)


class Parser:
    """A trained model. It holds no state between requests, so threads may share it."""

    def __init__(self, path: str | os.PathLike[str], threads: int | None = None) -> None:
        if threads is not None and (not isinstance(threads, int) or threads < 1):
            raise MeantError(f"threads must be a whole number from 1, not {threads!r}")
        self.path = Path(path)
        self.model = load_model(path)
        self.reader = SlotReader(self.model)
        self._given_lists: Lists = {}
        self._threads = threads or usable_cores()

    def parse(
        self,
        text: str | None = None,
        *,
        hypotheses: Sequence[str | Mapping[str, Any] | Hypothesis] | None = None,
        asr: Any = None,
        profile: Profile | None = None,
        lists: Mapping[str, Sequence[Any]] | None = None,
        intents: Sequence[str] | None = None,
        now: str | datetime | None = None,
        expect: Mapping[str, Any] | None = None,
        id: str | int | float | None = None,
    ) -> Result:
        """Understand `text`, a recogniser's n-best `hypotheses`, or its own reply as `asr`.

        `profile` is what is known about the speaker. `lists` replace the model's for this request,
        `intents` are the only ones that may be chosen, and `now` is the caller's time, from which dates are
        counted. `expect` is what the dialogue has just asked for, and `id` comes back in the result.
        """
        keys: dict[str, Any] = {"text": text, "hypotheses": hypotheses, "asr": asr, "profile": profile}
        keys |= {"lists": lists, "intents": intents, "now": now, "expect": expect, "id": id}
        return self.parse_request({key: value for key, value in keys.items() if value is not None})

    def parse_request(self, request: str | Mapping[str, Any]) -> Result:
        """As `parse`, for a request that came as JSON."""
        heard = read(self.model, self.reader, request)
        return answer(self.model, heard, encode(self.model, heard))

    def parse_many(self, requests: Iterable[str | Mapping[str, Any]]) -> list[Result]:
        """Parse texts or requests in parallel. Each answer is the one that `parse` gives."""
        if isinstance(requests, str | Mapping):
            raise MeantError("parse_many takes a list of requests; use parse for one")
        answers = self.try_many(requests)
        for index, found in enumerate(answers):
            if isinstance(found, MeantError):
                raise MeantError(f"request at index {index}: {found}")
        return [found for found in answers if isinstance(found, Result)]

    def try_many(self, requests: Iterable[str | Mapping[str, Any]]) -> list[Result | MeantError]:
        """As `parse_many`, but a bad request has its error in its place and the rest go on."""

        def prepare(request: str | Mapping[str, Any]) -> Heard | MeantError:
            try:
                return read(self.model, self.reader, request)
            except MeantError as error:
                return error

        answers: list[Result | MeantError] = []
        for chunk in in_chunks(map(prepare, requests), lambda one: getattr(one, "size", 1), _CHUNK_SIZE):
            good = [one for one in chunk if isinstance(one, Heard)]
            found = iter(on_threads(partial(encode, self.model), good, self._threads))
            answers += [answer(self.model, h, next(found)) if isinstance(h, Heard) else h for h in chunk]
        return answers

    def with_lists(self, lists: Mapping[str, Sequence[Any]]) -> "Parser":
        """A parser with these lists in place of the model's. They are indexed once, not for each request."""
        other, checked = copy.copy(self), check_lists(lists)
        other.model = replace(self.model, lists=SlotLists({**self.model.lists, **checked}))
        other.reader, other._given_lists = self.reader.with_lists(checked), {**self._given_lists, **checked}
        return other

    def accepting_from(self, confidence: float, overall: float | None = None) -> "Parser":
        """A parser that accepts from another confidence. `overall` gives `overall_confidence` its own."""
        if not CONFIRM_FROM <= confidence <= 1:
            raise MeantError(f"the threshold must lie from {CONFIRM_FROM} to 1, not {confidence!r}")
        if not 0 <= (overall := confidence if overall is None else overall) <= 1:
            raise MeantError(f"the overall threshold must lie from 0 to 1, not {overall!r}")
        manifest = self.model.manifest.model_copy(update={"accept_from": confidence, "overall_from": overall})
        other = copy.copy(self)
        other.model = replace(self.model, manifest=manifest)
        return other

    def warm(self) -> None:
        """Do now the work that is otherwise left to the first requests."""
        self.reader.warm()
        self.parse(next(iter(self.model.words), ""))

    @property
    def intents(self) -> tuple[str, ...]:
        """The names of the model's intents."""
        return self.model.manifest.intents

    @property
    def slots(self) -> tuple[str, ...]:
        """The names of the model's slots."""
        return self.reader.names

    def __copy__(self) -> "Parser":
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        return other

    def __reduce__(self) -> tuple[Any, ...]:
        """A parser pickles by its path, with the lists and the threshold that it was given."""
        manifest = self.model.manifest
        given = self._given_lists, self.model.identity, manifest.accept_from, manifest.overall_from
        return _reopen, (self.model.path, self._threads, *given)


def _reopen(path: Path, threads: int, lists: Lists, identity: str, *thresholds: float) -> Parser:
    """A threshold belongs to one model. If another now stands in its place, that keeps its own."""
    written = (path / folder.MANIFEST).stat().st_mtime_ns if (path / folder.MANIFEST).exists() else 0
    parser = _opened(path, threads, written).with_lists(lists)
    return parser.accepting_from(*thresholds) if parser.model.identity == identity else parser


@lru_cache(2)
def _opened(path: Path, threads: int, written: int) -> Parser:
    """A process pool unpickles the parser for each task, and must not load the model each time."""
    return Parser(path, threads)
