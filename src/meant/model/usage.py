"""How the examples use their slots."""

from meant.model.parts import Record


class Usage(Record):
    pass
