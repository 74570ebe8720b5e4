"""The words around the value in an answer: "no, I said fifteen", "it's Adeyemi, thanks"."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from meant.model.usage import Carriers
from meant.text.words import Word

_PAUSE = re.compile("[,;.!，；。！]")
_MAX_PHRASES, _MAX_WORDS = 4, 8


@lru_cache(8)
def _indexed(carriers: Carriers) -> tuple[frozenset[str], ...]:
    return tuple(map(frozenset, (carriers.before, carriers.after, carriers.corrections)))


def cores(text: str, words: Sequence[Word], carriers: Carriers) -> list[range]:
    """The runs of words that have only carriers around them, longest first."""
    before, after, corrections = _indexed(carriers)
    forms, count = [word.form for word in words], len(words)

    def past(start: int, phrases: frozenset[str]) -> Iterator[int]:
        stops = range(start + 1, min(count, start + _MAX_WORDS + 1))
        return (stop for stop in stops if " ".join(forms[start:stop]) in phrases)

    starts, unfinished, stops = {0}, set[int](), {count}
    for _ in range(_MAX_PHRASES):
        reached = starts | unfinished
        starts |= {stop for start in reached for stop in past(start, before)}
        unfinished |= {stop for start in reached for stop in past(start, corrections)}
        stops |= {i for stop in stops for i in range(stop)[-_MAX_WORDS:] if " ".join(forms[i:stop]) in after}
        if reached == starts | unfinished and len(stops) == 1:
            break
    starts |= {at for at in unfinished if _PAUSE.search(text, words[at - 1].end, words[at].start)}
    runs = [range(start, stop) for start in sorted(starts) for stop in sorted(stops) if start < stop]
    return sorted(runs, key=len, reverse=True)
