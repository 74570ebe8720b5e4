"""Codes, such as a booking reference or a postcode."""

from collections.abc import Sequence
from itertools import groupby
from random import Random

from meant.reasons import Doubt
from meant.text.fields import SlotType
from meant.values.patterns import MAX_LENGTH, draw_fitting, fitting, is_beginning
from meant.values.phones import is_unfinished
from meant.values.spelling import (
    MAX_LETTERS,
    NO_MARKS,
    draw_characters,
    explain,
    in_groups,
    is_corrected,
    is_spelt,
    say_characters,
    spellings,
    without_lead,
)
from meant.values.tokens import Token, tokenise
from meant.values.value import Context, Value

_ANY_CODE = "[0-9]{4,8}|[A-Z]{1,3}[0-9]{3,7}"
_GUESS_DOUBT = Doubt("unsure_slot", "has a word that only sounds like a letter or a digit")
_SPELLING_DOUBT = Doubt("ambiguous", "may be spelt another way")


def read_code(tokens: Sequence[Token], context: Context) -> Value | None:
    if pattern := context.settings.pattern:
        if not (codes := fitting(spellings(tokens), pattern)):
            guesses = fitting(spellings(tokens, guess_in=context.language), pattern)
            return Value(guesses[0], tuple(guesses[1:]), doubt=_GUESS_DOUBT) if guesses else None
        # `oh` is a zero or a letter. Where the pattern allows both, it is a guess.
        code, *others = codes
        if any("&" in token.gap for token in tokens[1:]):  # A recogniser's `and`, which may have been an N.
            return Value(code, tuple(others), doubt=_GUESS_DOUBT)
        return Value(code, tuple(others), doubt=_SPELLING_DOUBT if others else None)
    code, *others = [one.translate(NO_MARKS) for one in spellings(tokens)] or [""]
    if not any(map(str.isalnum, code)):
        return None
    if is_corrected(tokens):
        return Value(code, tuple(others[:2]), doubt=_SPELLING_DOUBT)
    words = [t.text for i, t in enumerate(tokens) if not t.meanings and not is_spelt(tokens, i)]
    if long := next((word for word in words if len(word) > MAX_LETTERS and word.upper() in code), None):
        return Value(
            code, doubt=Doubt("ambiguous", f"{long!r} may be a word; the slot's `pattern` can settle it")
        )
    return Value(code)


def read_piece(kind: SlotType, text: str, context: Context) -> list[str]:
    """The characters that part of a code or number may be, likeliest first. Any other word leaves none."""
    tokens = without_lead(tokenise(text, context.language, spelt=True))
    if any(
        not t.meanings and len(t.text) > MAX_LETTERS and _is_loose(tokens, i) for i, t in enumerate(tokens)
    ):
        return []
    pieces = (one.translate(NO_MARKS).removesuffix("#") for one in spellings(tokens))
    return [p for p in dict.fromkeys(pieces) if p and (kind == "code" or p.removeprefix("+").isdecimal())]


def _is_loose(tokens: Sequence[Token], at: int) -> bool:
    return not is_spelt(tokens, at) and not (at > 1 and "as_in" in tokens[at - 1].meanings)


def may_go_on(kind: SlotType, characters: str, context: Context) -> bool:
    """Whether a longer code or phone number starts like this. It may be whole as well."""
    if pattern := context.settings.pattern:
        return is_beginning(characters, pattern)
    return is_unfinished(characters, context) if kind == "phone" else len(characters) < MAX_LENGTH


def draw_code(context: Context, rng: Random) -> str:
    return draw_characters(draw_fitting(context.settings.pattern or _ANY_CODE, rng), context, rng)


def say_code(code: str, context: Context, spell: bool = False) -> str:
    """In groups of at most four, with a comma for each pause."""
    runs = ["".join(run) for _, run in groupby(code, str.isdecimal)]
    # A postcode changes between letters and digits too often to pause at each change.
    parts = code.split() if " " in code else runs if len(runs) <= 2 else [code[:-3], code[-3:]]
    groups = [group for part in parts for group in in_groups(part, 4)]
    if spell:
        return ", ".join(
            say_characters(group, context)
            if group.isdecimal()
            else ", ".join(explain(c, context) for c in group)
            for group in groups
        )
    return ", ".join(say_characters(group, context) for group in groups)
