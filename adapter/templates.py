"""Commands made from the templates of commands.toml."""

import random
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

import meant
from adapter.corpora import STATEMENT
from meant.data.examples import Span
from meant.lang.vocabulary import load_language
from meant.values.typed import NO_SETTINGS, draw_phrase
from meant.values.value import Context

_TYPES = {"date": "date", "time": "time", "length": "duration", "count": "number"}
_SYLLABLES = [
    c + v + end for c in "bcdfghjklmnprstvwz" for v in "aeiou" for end in ("", "", "n", "r", "l", "s")
]


def from_templates(others: list[meant.Example], count: int, rng: random.Random) -> Iterator[meant.Example]:
    """Places and names are those of `others`. Half of the dates, times and numbers come from their types."""
    content = tomllib.loads(Path(__file__).with_name("commands.toml").read_text(encoding="utf-8"))
    values = {kind: options.split("|") for kind, options in content["values"].items()}
    for example in others:
        for span in example.slots:
            if span.name not in content["values"]:
                values.setdefault(span.name, []).append(example.text[span.start : span.end])
    for kind, most in ("name", 3), ("surname", 4):  # Most names are new to any model.
        values[kind] += ["".join(rng.choices(_SYLLABLES, k=rng.randint(2, most))) for _ in values[kind]]
    context = Context(load_language("en-GB"), NO_SETTINGS, None)

    def value(kind: str) -> str:
        if kind == "window":
            return draw_phrase(rng.choice(("date", "time")), context, rng, bounded=True)
        is_drawn = kind in _TYPES and rng.random() < 0.5
        return draw_phrase(_TYPES[kind], context, rng) if is_drawn else rng.choice(values[kind])

    templates = [(intent, one) for intent, found in content["commands"].items() for one in found]
    for intent, template in rng.choices(templates, k=count):
        while "(" in template:
            template = re.sub(r"\(([^()]*)\)", lambda choice: rng.choice(choice[1].split("|")), template)
        text, slots = "", []
        for plain, kind in re.findall(r"([^{]*)(?:\{(\w+)\})?", template):
            text += plain
            if kind:
                slots.append(Span(kind, len(text), len(text := text + value(kind))))
        text += f" {rng.choice(values['urgency'])}" * (intent != STATEMENT and rng.random() < 0.05)
        yield meant.Example(text, intent, tuple(slots))
