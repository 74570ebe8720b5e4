"""How the examples use their slots. The defaults are for a model that kept no record of it."""

from typing import Literal

from pydantic import Field

from meant.data.examples import SlotLabel
from meant.model.parts import Record

End = Literal["from", "to"]


class SlotUse(Record):
    repeats: bool | None = None
    """Whether one example fills it twice."""
    ranges: bool = False
    end: End | None = None
    """The end of a range that it holds, as `earliest` or the slot of `no later than [five]` does."""
    is_part: bool = False
    """Whether it holds part of a name, and another slot the rest."""
    leads: tuple[str, ...] = ()
    """The words and set phrases that stand straight before it."""
    units: tuple[str, ...] | None = None
    """What its numbers count, as `units_of` names that."""


class Carriers(Record):
    """Phrases that leave the value in an answer as it is, with a space between their words."""

    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    corrections: tuple[str, ...] = ()
    """These need a pause or another phrase after them: `no, one` is a count and `no one` is not."""


class Usage(Record):
    slots: dict[str, SlotUse] = Field(default_factory=dict)
    """By `title`."""
    carriers: Carriers = Carriers()

    def of(self, label: SlotLabel) -> SlotUse:
        return self.slots.get(title(label), _UNKNOWN)


def title(label: SlotLabel) -> str:
    return " ".join(filter(None, label))


_UNKNOWN = SlotUse()
