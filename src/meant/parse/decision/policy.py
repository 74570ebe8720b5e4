"""The cases in which even a right parse must not run."""

from collections.abc import Iterator

from meant.parse.slots.reading import Filled
from meant.reasons import Reason

# The "day" of "any day but Friday" may pass for a value, but not as surely as this.
_REPLACES_FROM = 0.9


def forbidding(filled: Filled) -> Iterator[Reason]:
    command, reading, excluded = filled
    if command.clause.negated:
        yield Reason("negated")
    yield from reading.reasons
    if command.clause.excluded and not excluded:
        yield Reason("excluded", warning="the text rules out something that is no slot")
    replacing = {slot.name for slot in reading.slots if slot.confidence >= _REPLACES_FROM}
    yield from (Reason("excluded", s.name, s.start, s.end) for s in excluded if s.name not in replacing)
    yield from (Reason(s.doubt.code, s.name, s.start, s.end) for s in reading.slots if s.doubt)
