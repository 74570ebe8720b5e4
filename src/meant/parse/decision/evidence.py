"""All that bears on whether a command was understood, gathered once."""

import math
from collections.abc import Container, Sequence

from meant.model.maths import logit
from meant.model.selector import Evidence
from meant.model.store import Model
from meant.parse.intents import Classified
from meant.parse.slots.reading import Filled
from meant.text.words import Forms, word_forms


def gather(model: Model, intents: Classified, filled: Filled) -> Evidence:
    slots, evidence = filled.reading.slots, intents.evidence._replace(risk=filled.command.clause.risk)
    if not slots and not model.manifest.intent_tags[intents.intent]:
        return evidence
    # Words that a type or a list has read were not misheard, however new they are.
    values = [() if slot.type or slot.match else word_forms(slot.text) for slot in slots if slot.text]
    evidence = with_slots(evidence, filled.reading.probability, values, model.words)
    return evidence._replace(doubt=1.0) if any(slot.doubt for slot in slots) else evidence


def with_slots(evidence: Evidence, tags: float, values: Sequence[Forms], known: Container[str]) -> Evidence:
    """`tags` is the probability of the slots, and `values` are their words."""
    new = sum(form not in known for forms in values for form in forms)
    return evidence._replace(
        has_slots=True,
        tags=logit(min(tags, 0.999)),
        slot_count=math.log1p(len(values)),
        new_values=math.log1p(new),
    )
