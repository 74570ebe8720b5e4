"""What a reader must know of the test data before trusting its scores."""

from collections.abc import Sequence
from typing import NamedTuple

from meant.data.examples import Example
from meant.evaluation.slots import has_scorable_value
from meant.pages.wording import counted
from meant.parse.parser import Parser


class Caveat(NamedTuple):
    text: str
    rows: Sequence[Example]

    def __str__(self) -> str:
        if not self.rows:
            return self.text
        return f"{self.text} ({counted(len(self.rows), 'row')}, first {self.rows[0].place})"


def intents_of(example: Example) -> set[str]:
    return {intent for intent in (example.intent, *example.commands) if intent is not None}


def slots_of(example: Example) -> set[str]:
    return {span.name for span in (*example.slots, *example.fixed, *example.excluded)}


def unknown_labels(parser: Parser, examples: Sequence[Example], who: str = "The model") -> list[Caveat]:
    caveats = []
    for kind, names_of, known in (("intents", intents_of, parser.intents), ("slots", slots_of, parser.slots)):
        if unknown := {name for example in examples for name in names_of(example)}.difference(known):
            text = f"{who} was not trained on these {kind}, so they count as wrong: "
            caveats.append(
                Caveat(text + ", ".join(sorted(unknown)), [e for e in examples if names_of(e) & unknown])
            )
    return caveats


def is_learnt(parser: Parser, example: Example) -> bool:
    return bool(example.text) and parser.model.was_trained_on(example.text)


def learnt_rows(parsers: Sequence[Parser], examples: Sequence[Example]) -> list[Caveat]:
    rows = [example for example in examples if all(is_learnt(parser, example) for parser in parsers)]
    who = "Both models were" if parsers[1:] else "The model was"
    return [Caveat(f"{who} trained on test sentences, so the scores are too high", rows)] if rows else []


def unscored_dates(examples: Sequence[Example]) -> list[Caveat]:
    rows = [e for e in examples if any(s.value is not None and not has_scorable_value(e, s) for s in e.slots)]
    text = "A relative date's value cannot be scored without the row's `now`, so only its words are"
    return [Caveat(text, rows)] if rows else []
