"""From templates and a home to a model folder that holds both."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hassil.intents import RangeSlotList, TextSlotList, WildcardSlotList

import meant
from meant.config import MULTILINGUAL_ENCODER, Config
from meant.data.examples import Dataset
from meant.home_assistant.grammar import Grammar
from meant.home_assistant.home import Home
from meant.home_assistant.sampling import Sampler
from meant.home_assistant.templates import load_grammar
from meant.model.store import check_output
from meant.parse.parser import Parser
from meant.values.entries import Entry
from meant.values.typed import unreadable

EXAMPLES = 9000
# A new sentence costs nothing, and teaches more than an old one seen again.
_SETTINGS: dict[str, Any] = {"epochs": 4, "batch_size": 32, "swap_values": 0.0, "mishear": 0.08}


def train(
    output: str | os.PathLike[str],
    home: Home | None = None,
    *,
    language: str = "en",
    sentences: Iterable[str | os.PathLike[str]] = (),
    count: int = EXAMPLES,
    config: Config | None = None,
    progress: bool = True,
    force: bool = False,
) -> Parser:
    """Train on about `count` sentences drawn from the templates, and from the custom `sentences`' files."""
    grammar = load_grammar(language, sentences)
    return train_on(grammar, home or Home(), Path(output), count, config or Config(), progress, force)


def train_on(
    grammar: Grammar,
    home: Home,
    output: Path,
    count: int,
    config: Config,
    progress: bool,
    force: bool = False,
) -> Parser:
    check_output(output, None, force)
    examples = draw_examples(grammar, home, count, config.seed)
    settings = _SETTINGS | ({} if grammar.language == "en" else {"encoder": MULTILINGUAL_ENCODER})
    config = config.replace(**{k: v for k, v in settings.items() if getattr(config, k) is None})
    # A server that watches `output` must never find the model without the templates that guard it.
    with TemporaryDirectory() as scratch:
        model = meant.train(examples, Path(scratch, "model"), config, progress=progress).model
        about = {"templates": grammar.templates, "home": home.model_dump(mode="json", exclude_defaults=True)}
        replace(model, manifest=model.manifest.model_copy(update={"home_assistant": about})).save(output)
    return Parser(output)


def draw_examples(grammar: Grammar, home: Home, count: int, seed: int) -> Dataset:
    """With the lists and types by which a plain `parse` gives Home Assistant's values."""
    examples = Sampler(grammar, home, seed).examples(count)
    said = {span.name for example in examples for span in example.slots}
    values: dict[str, dict[str, Any]] = {}
    numbers, free = set(), set()
    for reference, kind in grammar.references():
        if isinstance(kind, TextSlotList):
            sayings = {" ".join(forms): value for forms, value in grammar.sayings(kind).items()}
            values[reference.slot] = sayings | values.get(reference.slot, {})
        elif isinstance(kind, RangeSlotList):
            numbers.add(reference.slot)
        elif isinstance(kind, WildcardSlotList):
            free.add(reference.slot)
    lists = {
        name: [Entry(value=v, synonyms=(text,)) for text, v in found.items()]
        for name, found in values.items()
    }
    for name, entries in home.lists().items():
        lists[name] = [*entries, *lists.get(name, ())]
    language = grammar.language.partition("-")[0]
    typed = () if unreadable("number", language) else sorted((numbers & said) - free)
    lists = {name: entries for name, entries in lists.items() if name in said}
    return Dataset(examples, lists, dict.fromkeys(typed, "number"), free, language)
