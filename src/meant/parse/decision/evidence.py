"""All that bears on whether a command was understood, gathered once."""

import math

from meant.model.maths import logit
from meant.model.selector import Evidence
from meant.model.store import Model
from meant.parse.intents import Classified
from meant.parse.slots.reading import Filled


def gather(model: Model, intents: Classified, filled: Filled) -> Evidence:
    slots, evidence = filled.reading.slots, intents.evidence._replace(risk=filled.command.clause.risk)
    if not slots and not model.manifest.intent_tags[intents.intent]:
        return evidence
    free = sum(bool(slot.text) and not (slot.type or slot.match) for slot in slots)
    evidence = with_slots(evidence, filled.reading.probability, free)
    return evidence._replace(doubt=1.0) if any(slot.doubt for slot in slots) else evidence


def with_slots(evidence: Evidence, tags: float, free: int) -> Evidence:
    return evidence._replace(has_slots=True, tags=logit(min(tags, 0.999)), free_slots=math.log1p(free))
