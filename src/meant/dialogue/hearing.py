"""What the caller said: the reply that it opens with, and one parse of the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from meant.data.hypotheses import Hypothesis, doubt_about, vote_weights
from meant.dialogue.call import Call
from meant.dialogue.events import Event
from meant.dialogue.state import CONFIRMING, READ_BACKS
from meant.lang.phrasebook import load_phrasebook
from meant.parse.replies import Opening, read_opening, settle
from meant.parse.result import Result
from meant.text.marks import spoken_words

_SHORT_WORDS = 3


class Part(NamedTuple):
    """A phrase of a phrasebook, or a run of other words, whose `kind` is `None`."""

    kind: str | None
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Said:
    opening: Opening
    text: str
    """The best hypothesis, whole."""
    rests: Sequence[str]
    """Each hypothesis as it was parsed, best first."""
    weights: Sequence[float]
    is_doubted: bool
    """By the recogniser."""
    request: dict[str, Any]
    result: Result

    @property
    def is_only_reply(self) -> bool:
        return self.opening.rest is None

    @property
    def is_fragment(self) -> bool:
        """Whether the reply leaves too little to be a request, as "wrong number" leaves "number"."""
        is_cut = self.rests[0] != self.text and (self.opening.wish or self.opening.kinds & {"bad", "not"})
        return bool(is_cut) and self.is_short

    @property
    def is_short(self) -> bool:
        return len(spoken_words(self.rests[0])) <= _SHORT_WORDS


def hear(call: Call, event: Event) -> Said:
    guesses, asked = event.guesses, call.state.asked.kind
    weights = vote_weights(guesses).tolist() if guesses[1:] else [1.0]
    doubts = event.asr.doubts if event.asr else doubt_about(sum(one.confidence or 0.0 for one in guesses))
    openings = [read_opening(call.language, guesses[0].text, spoken_words(guesses[0].text))]
    if openings[0].answer or openings[0].wish:
        openings += [read_opening(call.language, one.text, spoken_words(one.text)) for one in guesses[1:]]
    opening = settle(openings, weights, bool(doubts))
    # The "no" of "no, Thursday" refuses what was read back, and the "one" of "one moment" is no number.
    # But "I don't know where my parcel is" is a request as it stands.
    is_wish = opening.wish and (call.task or opening.wish != "dont_know")
    if opening.rest and (is_wish or (opening.answer and asked in (*READ_BACKS, "intent"))):
        guesses = tuple(
            Hypothesis(guess.text[one.rest or 0 :], guess.score, guess.confidence)
            for guess, one in zip(guesses, openings, strict=True)
        )
    request = {**_speech(guesses), **_context(call)}
    rests = [guess.text for guess in guesses]
    result = call.parser.parse_request(request)
    return Said(opening, event.guesses[0].text, rests, weights, bool(doubts), request, result)


def _speech(guesses: Sequence[Hypothesis]) -> dict[str, Any]:
    plain = [
        {key: value for key in ("text", "score", "confidence") if (value := getattr(one, key)) is not None}
        for one in guesses
    ]
    return plain[0] if len(plain) == len(plain[0]) == 1 else {"hypotheses": plain}


def _context(call: Call) -> dict[str, Any]:
    state, task = call.state, call.task
    expect: dict[str, Any] = {"yes_no": state.asked.kind in (*CONFIRMING, "more")}
    if task and state.asked.kind != "choice":
        keys = [state.asked.slot] if state.asked.slot else []
        if state.asked.kind in ("final", "which"):  # Asked for, a name would be found in any words.
            keys = [key for key in task.values() if not call.fields[key].takes_any_words]
        expect |= {"intent": task.intent, "slots": list(dict.fromkeys(call.fields[key].name for key in keys))}
    context = {"expect": {k: v for k, v in expect.items() if v}, "now": state.now, "profile": state.profile}
    return {key: value for key, value in context.items() if value}


def parts(language: str, file: str, text: str) -> Iterator[Part]:
    """The text, cut by the `[words]` of one of the language's files."""
    words = spoken_words(text)
    run: Part | None = None
    for kind, first, stop in load_phrasebook(language, file).scan(tuple([word.form for word in words])):
        start, end = run.start if run and not kind else words[first].start, words[stop - 1].end
        if kind:
            yield from (*([run] if run else []), Part(kind, start, end, text[start:end]))
        run = None if kind else Part(None, start, end, text[start:end])
    if run:
        yield run


def kinds_in(language: str, file: str, text: str) -> set[str]:
    return {part.kind for part in parts(language, file, text) if part.kind}
