"""Logged requests with the model's guess at each, and a vector to compare them by."""

import logging
import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from meant.data.examples import Example, Span
from meant.errors import MeantError
from meant.evaluation.meanings import best_guess
from meant.evaluation.requests import request_for
from meant.formats.logs import LoggedRequest
from meant.model.graphs import Floats
from meant.parse.batching import on_threads, usable_cores
from meant.parse.parser import Parser
from meant.parse.result import Result, Slot
from meant.text.words import word_forms

logger = logging.getLogger(__name__)

MAX_CANDIDATES = 10_000
_PROBES, _PROBE_WORDS = 100, 5


@dataclass(frozen=True)
class Candidate:
    request: LoggedRequest
    result: Result
    vector: Floats
    """Of unit length. Unrelated sentences have a cosine near 0."""

    @property
    def unlabelled(self) -> Example:
        """Out of scope, until it is given an intent."""
        return _unlabelled(self.request)

    @property
    def guess(self) -> Example:
        """Values are left out: nobody is asked to check them, and `train` would make lists of them."""
        if self.result.decision == "reject":
            return self.unlabelled
        parts = self.result.commands or (self.result,)
        intents = tuple(filter(None, map(best_guess, parts)))
        slots = [slot for part in parts for slot in part.slots]
        return replace(
            self.unlabelled,
            intent=intents[0],
            slots=tuple(_span(slot) for slot in slots if slot.end),
            fixed=tuple({(s.name, s.role, s.group): _span(s) for s in slots if not s.end}.values()),
            excluded=tuple(_span(slot) for part in parts for slot in part.excluded),
            negated=any(part.negated for part in parts),
            commands=intents if intents[1:] else (),
        )


def _unlabelled(request: LoggedRequest) -> Example:
    return Example(request.text, None, profile=request.profile or {}, expect=request.expect, now=request.now)


def _span(slot: Slot) -> Span:
    """A slot that no word carries is nothing without its value."""
    return Span(slot.name, slot.start, slot.end, None if slot.end else slot.value, slot.role, slot.group)


def find_candidates(
    parser: Parser, requests: Sequence[LoggedRequest], limit: int = MAX_CANDIDATES
) -> list[Candidate]:
    parsed = parse_logged(parser, requests, limit)
    vectors = _vectors(parser, [result.text for _, result in parsed])
    return [Candidate(*pair, vector) for pair, vector in zip(parsed, vectors, strict=True)]


def parse_logged(
    parser: Parser, requests: Sequence[LoggedRequest], limit: int = MAX_CANDIDATES
) -> list[tuple[LoggedRequest, Result]]:
    """Parse the requests that the model was not trained on. Of more than `limit`, a sample is taken."""
    chosen = [_with_known_fields(parser, request) for request in _sample(parser, requests, limit)]
    answers = parser.try_many(request_for(parser, _unlabelled(request)) for request in chosen)
    pairs = list(zip(chosen, answers, strict=True))
    if failed := [f"{request.place}: {error}" for request, error in pairs if isinstance(error, MeantError)]:
        logger.warning(f"{failed[0]}; {len(failed):,} in all cannot be parsed, and are passed over")
    return [(request, result) for request, result in pairs if isinstance(result, Result) and result.ranking]


def _sample(parser: Parser, requests: Sequence[LoggedRequest], limit: int) -> list[LoggedRequest]:
    """Each is drawn with a chance in step with its count, and the same logs give the same sample."""
    rng = random.Random(0)
    drawn = sorted(range(len(requests)), key=lambda i: -math.log(1 - rng.random()) / requests[i].count)
    new = (i for i in drawn if not parser.model.was_trained_on(requests[i].text))
    chosen = [i for _, i in zip(range(limit), new, strict=False)]
    if next(new, None) is not None:
        logger.warning(
            f"the logs hold {len(requests):,} different requests; the choice is made among {limit:,} of "
            "them, drawn by how often they came"
        )
    return [requests[i] for i in sorted(chosen)]


def _with_known_fields(parser: Parser, request: LoggedRequest) -> LoggedRequest:
    """Training on the labels would otherwise learn whatever else a client sent."""
    if not request.profile:
        return request
    unknown = set(parser.model.schema.unknown_fields(request.profile))
    return replace(request, profile={k: v for k, v in request.profile.items() if k not in unknown})


def _vectors(parser: Parser, texts: Sequence[str]) -> list[Floats]:
    """All sentence vectors lean one way. Random words show which, and that part is taken off."""
    model, rng = parser.model, random.Random(0)
    no_profile = model.schema.encode({})

    def encode(forms: Sequence[str]) -> Floats:
        return model.graphs.encode(model.featuriser(forms), no_profile).vector

    words = [word for word in model.words if len(model.featuriser.pieces(word)) <= _PROBE_WORDS] or ["a"]
    counts = [model.words.get(word, 1) for word in words]
    origin = np.mean([encode(rng.choices(words, counts, k=_PROBE_WORDS)) for _ in range(_PROBES)], axis=0)
    centred = (vector - origin for vector in on_threads(encode, [*map(word_forms, texts)], usable_cores()))
    return [vector / max(float(np.linalg.norm(vector)), 1e-9) for vector in centred]
