"""A request, checked against a model and split into words. Whatever is wrong with it is found here."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from meant.data.hypotheses import vote_weights
from meant.data.request import Request
from meant.errors import excerpt
from meant.model.featuriser import Tokens
from meant.model.graphs import Floats
from meant.model.store import Model
from meant.parse.commands.command import forms_of
from meant.parse.slots.expect import Expectation
from meant.parse.slots.reader import SlotReader
from meant.parse.slots.reading import Question
from meant.reasons import Reason
from meant.text.marks import spoken_words
from meant.text.words import Word

_ALONE = np.ones(1)


class Heard(NamedTuple):
    request: Request
    spoken: Sequence[tuple[str, Sequence[Word], Tokens]]
    """The hypotheses that have words."""
    weights: NDArray[np.float64]
    """Theirs. Silence has its part in the vote, and gives it to no intent."""
    profile: Floats
    allowed: NDArray[np.int64] | None
    """The only intents that may be chosen."""
    question: Question
    reasons: tuple[Reason, ...]
    """What the recogniser says against its own transcript."""
    notes: tuple[str, ...]
    """Warnings that do not bear on the decision."""

    @property
    def size(self) -> int:
        """What it holds in memory until it is answered, in tokens and list entries."""
        return 1 + sum(len(t.ids) for *_, t in self.spoken) + sum(map(len, self.request.lists.values()))


def read(model: Model, reader: SlotReader, given: str | Mapping[str, Any]) -> Heard:
    request = Request.read(given)
    profile = model.schema.encode(request.profile)
    allowed = None if request.intents is None else model.numbers_of("intents", request.intents)
    reader = reader.with_lists(request.lists)
    expect = Expectation(model, reader, request.expect, request.now) if request.expect else None
    guesses = request.guesses
    split = [(guess.text, spoken_words(guess.text)) for guess in guesses]
    return Heard(
        request,
        [(text, words, model.featuriser(forms_of(words))) for text, words in split if words],
        vote_weights(guesses)[[bool(words) for _, words in split]] if len(guesses) > 1 else _ALONE,
        profile,
        allowed,
        Question(reader, request.now, expect),
        tuple([Reason(getattr(doubt, "code", "misheard"), warning=doubt) for doubt in request.doubts]),
        _notes(model, request),
    )


def _notes(model: Model, request: Request) -> tuple[str, ...]:
    if not (unknown := request.profile and model.schema.unknown_fields(request.profile)):
        return ()
    known = ", ".join(field.name for field in model.schema.fields) or "none"
    return (f"unknown profile field {', '.join(map(excerpt, unknown))} passed over; known fields: {known}",)
