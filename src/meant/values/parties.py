"""A number of people that is given by naming them, as in `me and my wife`."""

import re
from collections.abc import Iterator, Sequence

from meant.text.lexemes import split_lexemes
from meant.values.tokens import Token, readings, retokenise
from meant.values.value import Context, Value

_MAX_TOKENS = 12
# `my kids` has no count. Speech has no commas, so `my` may start a member with no `and`.
_MEMBER = r"(?:me |(?:my )?(?:\d\d? )?person |(?:my )?\d\d? people |(?<!with )\d\d? )"
_PARTY = re.compile(rf"(?:only )?{_MEMBER}(?:(?:and |with |(?=my )){_MEMBER})+")
_COUNTS = re.compile(r"\b(\d+) (?:person )?|\b(?:me|person) ")
_ALONE = re.compile(r"(?:only )?(?:me )?alone |only me (?:1 (?:person |people )?)?|me (?:only |1 person )")


def _has_speaker(tokens: Sequence[Token], context: Context) -> bool:
    """A quick test, as every number passes through here."""
    starts = context.language.people.longest
    return any(not token.meanings and token.text.lower() in starts for token in tokens)


def _count(tokens: Sequence[Token]) -> int | None:
    for symbols in readings(tokens):
        if _ALONE.fullmatch(symbols):
            return 1
        # With no speaker among them, `two adults and a child` may well be two slots.
        if symbols.split().count("me") == 1 and _PARTY.fullmatch(symbols):
            return sum(int(count or 1) for count in _COUNTS.findall(symbols))
    return None


def read_party(tokens: Sequence[Token], context: Context) -> Value | None:
    if not _has_speaker(tokens, context):
        return None
    count = _count(retokenise(tokens, context.language, context.language.people))
    return Value(count, measure="person") if count else None


def find_parties(tokens: Sequence[Token], context: Context) -> Iterator[tuple[int, int]]:
    """Where each starts and ends in the text."""
    if not _has_speaker(tokens, context):
        return
    said, at = retokenise(tokens, context.language, context.language.people), 0
    while at < len(said):
        run = said[at : at + _MAX_TOKENS]
        run = run[: next((i for i, token in enumerate(run) if not token.meanings), len(run))]
        while run and not (any(run[0].meanings) and any(run[-1].meanings) and _count(run)):
            run.pop()
        if run:
            yield run[0].start, run[-1].end
        at += len(run) or 1


def names_people(unit: Sequence[Token], context: Context) -> bool:
    """Whether a number's unit ends in a word for people."""
    forms = tuple(lexeme.form for token in unit for lexeme in split_lexemes(token.text))
    phrases = context.language.people.phrases
    return any({"person", "people"} & {*phrases.get(forms[at:], ())} for at in range(len(forms)))
