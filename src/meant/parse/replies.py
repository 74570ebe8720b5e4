"""What a caller says to the dialogue itself: yes, no, say that again. `lang/en/replies.toml` has the kinds
of word that these are made of.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from meant.lang.phrasebook import REPLIES, Phrase, load_phrasebook
from meant.parse.heard import Heard
from meant.parse.result import Reply, Result
from meant.text.words import Word

Answer = Literal["yes", "no", "near"]
Wish = Literal["agent", "wait", "repeat", "dont_know", "forget", "goodbye"]

_WISHES: tuple[Wish, ...] = ("agent", "wait", "repeat", "dont_know", "forget", "goodbye")
NO = frozenset({"no", "no_or_not"})
_OPENERS = frozenset({"yes", "hedge", "bad", *NO, *_WISHES})
UNFINISHED = frozenset({"request", "asking", "and"})
PADDING = frozenset({"filler", "sorry", "thanks", "subject", *UNFINISHED})
_GOOD = frozenset({"good", "go"})
_PAUSES = frozenset(",.!;:，。！、；")
# The share of a yes's weight that a no in other hypotheses needs, to put it in doubt.
_CONTESTED_FROM = 0.4
# The share of all hypotheses that a yes needs. Recognisers write "okay" for noise, so that needs more.
_FIRM_FROM, _OKAY_FROM = 0.3, 0.8


class Opening(NamedTuple):
    """The reply that an utterance is, or begins with."""

    answer: Answer | None = None
    """What it would say to a yes/no question. `near` is a hedge, or a yes and a no together."""
    wish: Wish | None = None
    rest: int | None = 0
    """Where the rest starts in the text. `None` where nothing more was said."""
    kinds: frozenset[str | None] = frozenset()
    """Of its phrases."""

    def reply(self, yes_no: bool) -> Reply | None:
        if self.wish == "forget":
            return "no" if yes_no else None
        if yes_no and self.answer and self.answer != "near" and self.wish in (None, "goodbye"):
            return self.answer
        return self.wish


def with_reply(language: str, heard: Heard, result: Result) -> Result:
    if not heard.spoken:
        return result
    yes_no = bool(heard.request.expect and heard.request.expect.yes_no)
    opening = read_opening(language, *heard.spoken[0][:2])
    if yes_no and opening.answer == "yes":
        others = [read_opening(language, text, words) for text, words, _ in heard.spoken[1:]]
        opening = settle([opening, *others], heard.weights, bool(heard.reasons))
    return replace(result, reply=reply) if (reply := opening.reply(yes_no)) else result


def settle(openings: Sequence[Opening], weights: Iterable[float], doubted: bool) -> Opening:
    """The best hypothesis's, but a yes stands only if the recogniser and its other hypotheses back it."""
    if (best := openings[0]).answer != "yes":
        return best
    shares = defaultdict[Answer | None, float](float)
    for opening, weight in zip(openings, weights, strict=True):
        shares[opening.answer] += weight
    least = _FIRM_FROM if best.kinds & {"yes", *_GOOD} else _OKAY_FROM
    is_backed = shares["yes"] >= least and shares["no"] < _CONTESTED_FROM * shares["yes"]
    return best if is_backed and not doubted else best._replace(answer=None)


def read_opening(language: str, text: str, words: Sequence[Word]) -> Opening:
    run: list[Phrase] = []
    ending = None
    for phrase in load_phrasebook(language, REPLIES).scan(tuple([word.form for word in words])):
        if phrase.kind in (None, "but", "question"):
            ending = phrase
            break
        run.append(phrase)
    if ending and all(phrase.kind in PADDING for phrase in run):
        return Opening()
    if ending:
        run = _standing_alone(run, ending, text, words)
    kinds = [phrase.kind for phrase in run]
    wish, answer = _wish(kinds, whole=not ending), _answer(kinds)
    if not ending:
        if answer == "yes" and text.rstrip().endswith(("?", "？")):
            answer = None
        elif answer == "yes" and kinds[-1] in UNFINISHED:  # "Yes, can you" was cut off.
            return Opening(answer, wish, words[run[-1].start].start, frozenset(kinds))
        return Opening(answer, wish, None, frozenset(kinds))
    if not (answer or wish):
        return Opening()
    may_negate = kinds[-1] in ("no_or_not", "not") and not _pause_after(run[-1], text, words)
    return Opening(answer, wish, words[run[-1].start if may_negate else run[-1].stop].start, frozenset(kinds))


def _standing_alone(run: list[Phrase], ending: Phrase, text: str, words: Sequence[Word]) -> list[Phrase]:
    """As much of the run as is not the start of another sentence, as "the right" is of "the right day"."""
    closed, kinds = ending.kind == "but", [phrase.kind for phrase in run]
    negated_from = kinds.index("not") if "not" in kinds else len(run)
    for i, kind in reversed(list(enumerate(kinds))):
        closed = closed or kind == "and" or _pause_after(run[i], text, words)
        is_denial = (kind in _GOOD and i > negated_from) or kinds[i - 1 : i + 1] == ["subject", "not"]
        if kind in _OPENERS or is_denial or (closed and kind in (*_GOOD, "not")):
            return run[: i + 1]
    return []


def _pause_after(phrase: Phrase, text: str, words: Sequence[Word]) -> bool:
    return not _PAUSES.isdisjoint(text[words[phrase.stop - 1].end : words[phrase.stop].start])


def _wish(kinds: Sequence[str | None], whole: bool) -> Wish | None:
    said = kinds[: kinds.index("not")] if "not" in kinds else kinds
    for wish in _WISHES:
        if wish in said or (whole and f"{wish}_alone" in said):
            return wish
    if "goodbye" in kinds:
        return "goodbye"
    return "repeat" if whole and "sorry" in kinds and {"sorry", "filler"}.issuperset(kinds) else None


def _answer(kinds: Sequence[str | None]) -> Answer | None:
    """`not` turns the judgement that follows it. Without one, it is a no by itself: "it isn't"."""
    answers: list[Answer] = []
    negated = asking = False
    for kind in kinds:
        asking = asking or kind == "asking"
        if kind == "not":
            negated = True
        elif kind in NO:
            answers.append("no")
        elif kind == "bad":
            answers.append("near" if negated and "no" not in answers else "no")
        elif kind in ("yes", "okay", *_GOOD) and negated:
            answers.append("no")
        elif kind == "yes" or (kind in _GOOD and not asking):
            answers.append("yes")
    if negated and "near" not in answers:
        answers.append("no")
    if "no" in answers and "near" not in answers:
        # "Yeah, no" is a no. "No, that's right" may be either.
        return "no" if answers[-1] == "no" or (kinds[0] in NO and "yes" not in kinds) else "near"
    if "hedge" in kinds or "near" in answers:
        return "near"
    return "yes" if answers or ("okay" in kinds and {"goodbye", "asking"}.isdisjoint(kinds)) else None
