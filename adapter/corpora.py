"""People's own turns, from the Schema-Guided Dialogue corpus and from MultiDoGO."""

import json
import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import meant
from meant.data.examples import Span

STATEMENT = "statement"
"""The intent of a turn that gives details, maybe in several clauses, and is one command all the same."""
STORY = "story"
"""That of one request among small talk, reasons and details. Nobody has marked which words are which."""

# The corpora's slots, by the kind of value that they hold. The first that fits is taken.
_KINDS = {
    "date": "date",
    "time": "time",
    "code": "ssn|(confirmation|account|card|phone|seat|flight|order)_?number|code|id$|password",
    "email": "email",
    "count": "number|amount|length|rating|quantity|cost|price|year",
    "place": "city|location|origin|destination|area|where|address|^from$|^to$",
    "title": "(movie|event|song|restaurant|theater|hotel|property|alarm|software|company)_name|title|album",
    "food": "item|ingredient",
    "name": "name|artist|direct|starring|cast|actors|receiver",
    "genre": "",
}
# SGD marks no head counts.
_COUNT = re.compile(
    r"\b(?:\d|one|two|three|four|five|six)\b(?= (?:people|persons?|tickets?|seats?|rooms?|bed|bath|of us))",
    re.I,
)
# A sentence with one of these may already be corrected, joined or ruled out, and has no cues marked.
_EDITED = re.compile(
    r"^no\b|\b(?:nope|also|then|actually|sorry|rather|wait|other than|except|instead|mind|mean|meant)\b", re.I
)
# With one of these it may be padded, or negative.
_CHATTY = re.compile(
    r"n't|\b(?:no|not|never|dont|cant|thanks?|yes|yeah|ok|okay|sure|well"
    r"|hi|hai|hello|hey|oh|um|hmm|great|fine|sounds|wondering|thought)\b",
    re.I,
)
_CLAUSES = re.compile(r"\b(?:and|but|so|because)\b|[.?!] ")
_NO_REQUEST = re.compile("outofdomain|thankyou|confirmation|rejection|greeting")


def read_turns(paths: Iterable[Path]) -> Iterator[dict]:
    for path in sorted(paths):
        yield from map(json.loads, path.read_text(encoding="utf-8").splitlines())


def from_sgd(path: Path) -> Iterator[meant.Example]:
    for turn in read_turns([path]):
        text, act = turn["text"], turn["intent"]
        if act[0].isupper() and "+" not in act and _CHATTY.search(text):
            yield from _example(turn, STORY)
        elif (act[0].isupper() or act == "inform") and len(text.split()) <= 24 and text.count("?") < 2:
            yield from _example(turn, STATEMENT if act == "inform" or _CLAUSES.search(text) else act)
        elif "request" in act:
            for question in re.finditer(r"[A-Z][^.?!]*\?", text):
                yield from () if _CLAUSES.search(question[0]) else _example(turn, "request", *question.span())


def from_multidogo(folder: Path, rng: random.Random) -> Iterator[meant.Example]:
    """Its turns are shorter than a caller's, so some stories are two or three of them in a row."""
    requests: dict[str, list[meant.Example]] = {}
    details = []
    for turn in read_turns(folder.glob("*.jsonl")):
        text, act = turn["text"], turn["intent"]
        if act == "contentonly" or act.startswith("order"):
            found = list(_example(turn, STATEMENT, fewest=1)) if turn["slots"] else []
            details += found * (act == "contentonly" and text.startswith(("my ", "i ", "this ")))
        elif not _NO_REQUEST.search(act):
            is_story = _CHATTY.search(text) or _CLAUSES.search(text) or len(text.split()) > 10
            found = list(_example(turn, STORY if is_story else "request"))
            requests.setdefault(act, []).extend(found)
        else:
            continue
        yield from found
    for same in requests.values():
        for first in rng.sample(same, len(same) // 2):
            more = [rng.choice(some) for some in rng.choice([[same], [details], [same, details]])]
            yield _in_a_row(rng.sample([first, *more], 1 + len(more)))


def _in_a_row(examples: list[meant.Example]) -> meant.Example:
    text, slots = "", []
    for one in examples:
        slots += (replace(s, start=s.start + len(text), end=s.end + len(text)) for s in one.slots)
        text += f"{one.text} "
    return meant.Example(text.rstrip(), STORY, tuple(slots))


def _example(
    turn: dict, intent: str, start: int = 0, end: int | None = None, fewest: int = 3
) -> Iterator[meant.Example]:
    text = turn["text"][start:end]
    if _EDITED.search(text) or (intent != STORY and _CHATTY.search(text)):
        return
    if not (text.isascii() and fewest <= len(text.split()) <= 30):
        return
    spans = [
        (next(kind for kind, names in _KINDS.items() if re.search(names, s["name"])), s["start"], s["end"])
        for s in turn["slots"]
        if start <= s["start"] and s["end"] <= start + len(text)
    ]
    slots: list[Span] = []
    for kind, a, b in [
        *((k, a - start, b - start) for k, a, b in spans),
        *(("count", *m.span()) for m in _COUNT.finditer(text)),
    ]:
        if not any(slot.start < b and a < slot.end for slot in slots):
            cut = text.find(" ", a, b) if kind == "name" else -1
            slots += [Span(kind, a, b)] if cut < 0 else [Span("name", a, cut), Span("surname", cut + 1, b)]
    yield meant.Example(text, intent, tuple(slots))
