"""Examples and results, reduced to what is scored."""

import json
from collections.abc import Sequence
from typing import Any

from meant.data.examples import Example, Span
from meant.evaluation.metrics import Meaning
from meant.parse.result import Result, Slot
from meant.text.words import word_forms
from meant.values.numbers import to_digits

NO_WORDS, OUT_OF_SCOPE = "(no words)", "(out of scope)"


def label_text(slot: Slot | Span) -> str:
    """A slot with the wrong role or group is a wrong slot."""
    parts = {"role": slot.role, "group": slot.group}
    return slot.name + "".join(f" ({key} {part})" for key, part in parts.items() if part)


def plain(value: Any) -> str:
    """A recogniser chooses its own case, punctuation and digits."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = value if isinstance(value, str) else json.dumps(value, sort_keys=True)
    return to_digits(" ".join(word_forms(text)), "en")


def best_guess(result: Result) -> str | None:
    """The likeliest intent, whatever the decision."""
    return result.ranking[0].intent if result.ranking else None


def found_slots(result: Result, example: Example) -> Sequence[Slot]:
    """An example of several commands labels the slots of them all."""
    if example.commands and result.commands:
        return [slot for command in result.commands for slot in command.slots]
    return result.slots


def expected_meaning(example: Example, by_value: bool = False) -> Meaning:
    """Always from the typed text: slots carried to a transcript would hide what the recogniser lost."""
    slots = [(label_text(span), plain(span.value)) for span in example.fixed]
    for span in example.slots:
        text = example.text[span.start : span.end]
        slots.append(
            (label_text(span), plain(text if span.value is None else span.value) if by_value else text)
        )
    return Meaning(example.intent, slots)


def predicted_meaning(result: Result, example: Example, by_value: bool = False) -> Meaning:
    """By value, a slot's text also counts where the example gives only its text."""
    texts = {
        (s.name, plain(example.text[s.start : s.end])) for s in example.slots if by_value and s.value is None
    }
    slots = []
    for slot in found_slots(result, example):
        said = slot.text or plain(slot.value)
        if by_value:
            said = plain(said) if (slot.name, plain(said)) in texts else plain(slot.value)
        slots.append((label_text(slot), said))
    return Meaning(best_guess(result), slots)
