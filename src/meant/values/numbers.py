"""Numbers and ordinals, with their units."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from random import Random

from meant.reasons import Doubt
from meant.values.numerals import MAX_DIGITS
from meant.values.numerals import to_digits as to_digits
from meant.values.parties import names_people, read_party
from meant.values.tokens import Token, readings
from meant.values.value import Context, Measure, Value

Number = int | float

MAX_EXACT = 2**53
"""Past this, a client's JSON parser would change the digits."""
_MAX_UNIT_TOKENS = 5

_PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_WHOLE = rf"\d{{1,{MAX_DIGITS + 1}}}"
_DECIMAL = re.compile(rf"((?:{_WHOLE})?\.{_WHOLE}|{_WHOLE}) |({_WHOLE} )?point ((?:{_WHOLE} )+)")
_FRACTION = re.compile(
    rf"(?:(?P<whole>{_WHOLE}|a) (?P<and>and )?)??"
    rf"(?:(?:(?P<above>\d{{1,3}}|a) )?(?P<part>{'|'.join(_PARTS)})"
    r"|(?P<above_>\d{1,3}) / (?P<below>[1-9]\d{0,2})|(?P<below_>[1-9]\d{0,2}) under (?P<above__>\d{1,3})) "
    r"(?:of )?(?:a |1 )?"
)
_SCALED = re.compile(r"((?:[^x ]\S* )*)x(\d+) (?:of )?(?:and ((?:a |1 |3 )?(?:half|quarter) ))?")
_SIGNED = re.compile(r"(?:number )?(minus |plus )?(.+?)(below_zero )?")
_MONEY = re.compile(rf"({_WHOLE}|a) currency (?:and )?(\d\d |\d (?=cent))(?:cent )?")
_ORDINAL = re.compile(rf"(?:the )?(?:number )?({_WHOLE})(?:th(?: 1)?)? ")

_PREFIXES = {"currency", "percent"}
_MEASURES: dict[str, Measure] = {
    "currency": "money",
    "cent": "money",
    "percent": "percent",
    "degree": "degree",
}
_MEASURES |= dict.fromkeys(("second", "minute", "hour", "day", "night", "week", "month", "year"), "time")
_UNITS = {*_MEASURES, "piece", "mere"}
_NEVER_IN_UNIT = {
    "and",
    "or",
    "until",
    "qualifier",
    "every",
    "inexact",
    "minus",
    "plus",
    "point",
    "below_zero",
}
_NEVER_IN_UNIT |= {"at_least", "at_most", "or_more", "or_less", *_PARTS}
_UNIT_ENDS = {"of", "the", "at", "in", "about", ""}


def to_json(number: Fraction) -> Number | None:
    if abs(number) > MAX_EXACT:
        return None
    return int(number) if number.denominator == 1 else float(number)


def _whole(symbol: str | None, default: int) -> int:
    return default if symbol is None else 1 if symbol == "a" else int(symbol)


def read_count(symbols: str) -> Fraction | None:
    """A number without a sign: `2.5`, `2 point 5`, `2 and a half`, `a x1000000 and a half`."""
    if found := _DECIMAL.fullmatch(symbols):
        return Fraction(found[1] or f"{(found[2] or '0').strip()}.{found[3].replace(' ', '')}")
    if symbols in ("a ", "a 2 "):  # `a couple`
        return Fraction(1 if symbols == "a " else 2)
    if found := _SCALED.fullmatch(symbols):
        count = read_count(found[1] or "a ")
        return count and (count + (read_count(found[3] or "0 ") or 0)) * int(found[2])
    if not (found := _FRACTION.fullmatch(symbols)):
        return None
    above = found["above"] or found["above_"] or found["above__"]
    below = _PARTS[found["part"]] if found["part"] else int(found["below"] or found["below_"])
    if above is None and below not in (2, 4):  # `third` alone is an ordinal.
        return None
    if found["part"] and not found["and"] and not found["whole"] and _whole(above, 1) >= below:
        return _whole(above, 1) + Fraction(1, below)  # `2½`
    return _whole(found["whole"], 0) + Fraction(_whole(above, 1), below)


def _signed(symbols: str) -> Fraction | None:
    found = _SIGNED.fullmatch(symbols)
    count = read_count(found[2]) if found else None
    if not found or count is None or (found[1] and found[3]):
        return None
    return -count if found[1] == "minus " or found[3] else count


def _is_unit(token: Token) -> bool:
    return not _UNITS.isdisjoint(token.meanings) if token.meanings else token.text[0].isalpha()


def _split_unit(tokens: Sequence[Token]) -> tuple[Sequence[Token], Sequence[Token]] | None:
    """The number and the words after it. Those hold no other number, so that nothing said is lost."""
    start = next(
        (i for i, token in enumerate(tokens) if i and _is_unit(token) and not token.is_numeral), len(tokens)
    )
    number, unit = list(tokens[:start]), list(tokens[start:])
    if unit and "below_zero" in unit[-1].meanings:
        number.append(unit.pop())
    if len(unit) > 2 and {"half", "quarter"} & {*unit[-1].meanings}:  # `two kilos and a half`
        at = next((i for i, token in enumerate(unit) if "and" in token.meanings), len(unit))
        number, unit = number + unit[at:], unit[:at]
    while unit and unit[-1].meanings and unit[-1].meanings[0] in _UNIT_ENDS:
        unit.pop()
    if unit and number[-1].meanings[:1] in (("of",), ("-",)):  # `a dozen of eggs`, `a 5-star`
        number.pop()
    for token in unit:
        if token.is_numeral or not _NEVER_IN_UNIT.isdisjoint(token.meanings[:1]):
            return None
    return (number, unit) if len(unit) <= _MAX_UNIT_TOKENS else None


def _text(tokens: Sequence[Token]) -> str | None:
    """As it was written, with one space for any gap."""
    gaps = [" " * (i > 0 and token.start > tokens[i - 1].end) for i, token in enumerate(tokens)]
    return "".join(gap + token.text for gap, token in zip(gaps, tokens, strict=True)) or None


def read_number(tokens: Sequence[Token], context: Context) -> Value | None:
    return read_party(tokens, context) or _read_amount(tokens, context)


def _read_amount(tokens: Sequence[Token], context: Context) -> Value | None:
    at = int(tokens[0].meanings[:1] in (("minus",), ("about",)))
    prefix = tokens[at : at + 1] if tokens[at + 1 :] and _PREFIXES.intersection(tokens[at].meanings) else []
    tokens = [token for token in tokens if token not in prefix]
    if not (parts := _split_unit(tokens)):
        return _read_money(tokens)
    for symbols in readings(parts[0]):
        if (count := _signed(symbols)) is not None and (number := to_json(count)) is not None:
            return _with_unit(number, prefix, parts[1], context)
    return None


def _with_unit(
    number: Number, prefix: Sequence[Token], unit: Sequence[Token], context: Context
) -> Value | None:
    before, after = _text(prefix), _text(unit)
    measures = (_MEASURES.get(meaning) for token in (*prefix, *unit[:2]) for meaning in token.meanings)
    measure = "person" if names_people(unit, context) else next(filter(None, measures), None)
    if measure == "person" and any("of" in token.meanings for token in unit):  # `a ton of people`
        return None
    doubt = None
    if before and after and len(after) <= 2:  # `$5m`
        doubt = Doubt("ambiguous", f"{after!r} may be a scale")
    elif after and len(after) == 1 and after.isascii() and (not measure or unit[0].text in "dD"):  # `14b`
        doubt = Doubt("ambiguous", f"{after!r} is no part of a number")
    return Value(number, (), " ".join(filter(None, (before, after))) or None, doubt, measure)


def _read_money(tokens: Sequence[Token]) -> Value | None:
    """`five dollars and twenty cents`, or `3 euro 50`."""
    for symbols in readings(tokens):
        if found := _MONEY.fullmatch(symbols):
            unit = next(token.text for token in tokens if "currency" in token.meanings)
            return Value(
                to_json(_whole(found[1], 1) + Fraction(int(found[2]), 100)), unit=unit, measure="money"
            )
    return None


def read_ordinal(tokens: Sequence[Token], _: Context) -> Value | None:
    """`the twenty first`, `21st` and `21` are all 21."""
    for number, unit in filter(None, ((tokens, ()), _split_unit(tokens))):
        for symbols in readings(number):
            if found := _ORDINAL.fullmatch(symbols):
                return Value(int(found[1]), unit=_text(unit))
    return None


def draw_number(context: Context, rng: Random) -> str:
    """Mostly small, as the numbers that people say are."""
    language, size = context.language, rng.random()
    if size < 0.03:
        whole, part = rng.randint(1, 20), rng.randint(1, 9)
        return language.speech.draw("decimal", rng, whole=whole, part=part, mark=language.decimal_mark)
    if size < 0.9:
        number = rng.randint(1, 12) if size < 0.65 else rng.randint(0, 100)
    else:
        number = rng.choice([rng.randint(100, 999), rng.randint(1, 99) * 100])
    return language.speech.fill("{n}", rng.random() < 0.5, n=number)


def say_number(number: Number, context: Context) -> str:
    digits = f"{Decimal(str(abs(number))):f}".replace(".", context.language.decimal_mark)
    return context.language.speech.say("minus", n=digits) if number < 0 else digits


def draw_ordinal(context: Context, rng: Random) -> str:
    return context.language.speech.draw("ordinal", rng, n=rng.randint(1, rng.choice([5, 12, 31])))


def say_ordinal(number: int, context: Context) -> str:
    return context.language.speech.say("nth", n=number)
