"""A slot's `pattern`: what fits it, what may come to fit it, and drawing from it."""

import re
import string
from collections.abc import Callable, Iterable
from random import Random

import regex

from meant.values.spelling import NO_MARKS

MAX_LENGTH = 40

_CHARACTER_RANGE = re.compile(r"\w-\w")
# A user's pattern may backtrack without end.
_PATTERN_SECONDS = 0.25
_CHARACTERS = string.ascii_uppercase + string.digits
_RARE_CHARACTERS = string.ascii_lowercase + "- /.+#*"


def _matches(pattern: str, code: str, partial: bool = False) -> bool:
    """Raises `TimeoutError`."""
    return bool(regex.fullmatch(pattern, code, partial=partial, timeout=_PATTERN_SECONDS, concurrent=False))


def _layouts(spelling: str, pattern: str) -> list[str]:
    """A code with its dashes and without, with one that was not said, and in lower case."""
    bare, literal = spelling.translate(NO_MARKS), _CHARACTER_RANGE.sub("", pattern)
    marked = [bare[:at] + mark + bare[at:] for mark in "- " if mark in literal for at in range(1, len(bare))]
    return [cased for layout in (bare, spelling, *marked) for cased in (layout, layout.lower())]


def fitting(spelt: Iterable[str], pattern: str, fits: Callable[[str, str], bool] = _matches) -> list[str]:
    """Those that fit, each laid out as the pattern has it."""
    try:
        found = [next((c for c in _layouts(one, pattern) if fits(pattern, c)), "") for one in spelt]
    except TimeoutError:
        return []
    return list(dict.fromkeys(filter(None, found)))


def _goes_on(pattern: str, code: str) -> bool:
    return any(_matches(pattern, code + one, True) for one in _CHARACTERS + _RARE_CHARACTERS)


def is_beginning(spelling: str, pattern: str) -> bool:
    """Whether something longer that starts like this fits."""
    return not spelling or bool(fitting([spelling], pattern, _goes_on))


def draw_fitting(pattern: str, rng: Random) -> str:
    """A walk through the beginnings that the pattern allows. It is empty if that finds no end."""
    for _ in range(20):
        code = ""
        try:
            while len(code) < MAX_LENGTH:
                if code and _matches(pattern, code) and rng.random() < 0.4:
                    return code
                # Most codes are mostly digits.
                pool = rng.sample(string.digits, 10) * (rng.random() < 0.4) + rng.sample(_CHARACTERS, 36)
                pool += rng.sample(_RARE_CHARACTERS, len(_RARE_CHARACTERS))
                if not (more := next((one for one in pool if _matches(pattern, code + one, True)), None)):
                    break
                code += more
            if _matches(pattern, code):
                return code
        except TimeoutError:
            break
    return ""
