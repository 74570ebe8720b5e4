"""What the adapter learns from: plain turns of SGD, and commands made from templates."""

import json
import random
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

import meant
from meant.data.examples import Span

# SGD's slots, by the kind of value that they hold. The first that fits is taken.
_KINDS = {
    "date": "date",
    "time": "time",
    "count": "number|amount|length|rating",
    "place": "city|location|origin|destination|area|where|^from$|^to$",
    "title": "(movie|event|song|restaurant|theater|hotel|property|alarm)_name|title|album",
    "name": "name|artist|direct|starring|cast|actors|receiver",
    "genre": "",
}
# SGD marks no head counts.
_COUNT = re.compile(
    r"\b(?:\d|one|two|three|four|five|six)\b(?= (?:people|persons?|tickets?|seats?|rooms?|bed|bath|of us))",
    re.I,
)
# A sentence with one of these may already be negated, corrected, joined or padded, and has no cues marked.
_NOT_PLAIN = re.compile(
    r"n't|\b(?:no|not|nope|never|dont|also|then|actually|sorry|rather|wait|thanks?|yes|yeah|ok|okay|sure|well"
    r"|hi|hello|hey|oh|um|hmm|great|fine|sounds|wondering|thought|other than|except|instead of)\b",
    re.I,
)
_CLAUSES = re.compile(r"\b(?:and|but|so|because)\b|[.?!] ")
_SYLLABLES = [
    c + v + end for c in "bcdfghjklmnprstvwz" for v in "aeiou" for end in ("", "", "n", "r", "l", "s")
]
STATEMENT = "statement"
"""The intent of a turn that gives details, maybe in several clauses, and is one command all the same."""


def from_sgd(path: Path) -> Iterator[meant.Example]:
    for turn in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        text, act = turn["text"], turn["intent"]
        if (act[0].isupper() or act == "inform") and len(text.split()) <= 24 and text.count("?") < 2:
            intent = STATEMENT if act == "inform" or _CLAUSES.search(text) else act
            yield from _plain(turn, 0, len(text), intent)
        elif "request" in act:
            for question in re.finditer(r"[A-Z][^.?!]*\?", text):
                yield from () if _CLAUSES.search(question[0]) else _plain(turn, *question.span(), "request")


def _plain(turn: dict, start: int, end: int, intent: str) -> Iterator[meant.Example]:
    text = turn["text"][start:end]
    if _NOT_PLAIN.search(text) or len(text.split()) < 3:
        return
    spans = [
        (next(kind for kind, names in _KINDS.items() if re.search(names, s["name"])), s["start"], s["end"])
        for s in turn["slots"]
        if start <= s["start"] and s["end"] <= end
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


def from_templates(others: list[meant.Example], count: int, rng: random.Random) -> Iterator[meant.Example]:
    """Dates, times, places and names are those of `others`."""
    content = tomllib.loads(Path(__file__).with_name("commands.toml").read_text(encoding="utf-8"))
    values = {kind: options.split("|") for kind, options in content["values"].items()}
    for example in others:
        for span in example.slots:
            if span.name not in content["values"]:
                values.setdefault(span.name, []).append(example.text[span.start : span.end])
    for kind, most in ("name", 3), ("surname", 4):  # Most names are new to any model.
        values[kind] += ["".join(rng.choices(_SYLLABLES, k=rng.randint(2, most))) for _ in values[kind]]
    templates = [(intent, one) for intent, found in content["commands"].items() for one in found]
    for intent, template in rng.choices(templates, k=count):
        while "(" in template:
            template = re.sub(r"\(([^()]*)\)", lambda choice: rng.choice(choice[1].split("|")), template)
        text, slots = "", []
        for plain, kind in re.findall(r"([^{]*)(?:\{(\w+)\})?", template):
            text += plain
            if kind:
                slots.append(Span(kind, len(text), len(text := text + rng.choice(values[kind]))))
        yield meant.Example(text, intent, tuple(slots))
