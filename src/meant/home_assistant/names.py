"""Finding the home's names in a sentence."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz, process

from meant.home_assistant.home import Entity, Home
from meant.text.words import Word, word_forms

_ALIKE_FROM = 70


class Mention(NamedTuple):
    """Words that stand for a device, an area or a floor."""

    kind: str
    value: str
    start: int
    end: int
    sure: bool = True


class Names:
    def __init__(self, home: Home) -> None:
        self.home = home
        self._entities: dict[str, list[Entity]] = {}
        self._spelt: dict[str, dict[str, str]] = {}
        self._most_words = 0
        for entity in home.entities:
            for name in entity.names:
                self._entities.setdefault(_spelling(name), []).append(entity)
                self._add("name", name, name)
        for kind, places in ("area", home.areas), ("floor", home.floors):
            for place in places:
                for name in place.names:
                    self._add(kind, name, place.name)

    def _add(self, kind: str, name: str, value: str) -> None:
        self._spelt.setdefault(_spelling(name), {}).setdefault(kind, value)
        self._most_words = max(self._most_words, len(word_forms(name)) + 1)

    def entities(self, name: str) -> Sequence[Entity]:
        return self._entities.get(_spelling(name), ())

    def spot(self, words: Sequence[Word]) -> Iterator[list[Mention]]:
        """Every run of words that spells a name, longest first, with all that goes by that name."""
        for length in range(min(len(words), self._most_words), 0, -1):
            for first in range(len(words) + 1 - length):
                run = words[first : first + length]
                if kinds := self._spelt.get("".join(word.form for word in run)):
                    yield [Mention(kind, value, run[0].start, run[-1].end) for kind, value in kinds.items()]

    def like(self, text: str) -> list[tuple[str, str]]:
        """What has these words and more, as "Smart Plug" has "plug", or else is spelt much like them."""
        said = set(word_forms(text))
        found = (
            next((n for n in one.names if said < set(word_forms(n))), None) for one in self.home.entities
        )
        if longer := [("name", name) for name in found if name]:
            return longer
        near = process.extract(
            _spelling(text), list(self._spelt), scorer=fuzz.ratio, score_cutoff=_ALIKE_FROM
        )
        return [one for spelling, *_ in near for one in self._spelt[spelling].items()]


def _spelling(name: str) -> str:
    return "".join(word_forms(name))
