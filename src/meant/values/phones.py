"""Phone numbers. `phonenumbers` is imported when first needed, as it is slow to load."""

import re
from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING

from meant.reasons import Doubt
from meant.values.patterns import draw_fitting, fitting
from meant.values.spelling import (
    NO_MARKS,
    draw_characters,
    in_groups,
    is_corrected,
    say_characters,
    spellings,
)
from meant.values.tokens import Token
from meant.values.value import Context, Value

if TYPE_CHECKING:
    from phonenumbers import PhoneNumber

PHONE_DIGITS = range(7, 16)
"""E.164 allows fifteen. Shorter numbers are services and extensions, or were cut off."""

_PHONE = re.compile(r"\+?[0-9]{3,15}")
_TRUNK_ZERO = re.compile(r"\+ \d{2,3} 0 \d\d")  # +44 (0)20
_SHORT = Doubt("incomplete", "has too few digits for a phone number")
_LONG = Doubt("no_value", "has too many digits for its country")
_CORRECTED = Doubt("ambiguous", "was corrected, and may have other digits")


def read_phone(tokens: Sequence[Token], context: Context) -> Value | None:
    """The digits as they were said, with no country code added."""
    if _TRUNK_ZERO.match(" ".join(token.text for token in tokens[:4])):
        tokens = [*tokens[:2], *tokens[3:]]
    numbers = list(filter(_PHONE.fullmatch, (one.translate(NO_MARKS) for one in spellings(tokens))))
    if pattern := context.settings.pattern:
        found = [Value(number) for number in numbers if fitting([number], pattern)]
    else:
        found = [Value(number, doubt=_length_doubt(number, context)) for number in dict.fromkeys(numbers)]
    if not is_corrected(tokens) or not found:
        return next(iter(found), None)
    best, *others = [one for one in found if not one.doubt] or found[:1]
    return Value(best.value, tuple(one.value for one in others[:2]), doubt=_CORRECTED) if others else best


def _parsed(number: str, context: Context) -> "PhoneNumber | None":
    """Unless its country is unknown."""
    if not number.startswith("+") and not context.language.region:
        return None
    import phonenumbers

    try:
        return phonenumbers.parse(number, context.language.region)
    except phonenumbers.NumberParseException:
        return None


def _length_doubt(number: str, context: Context) -> Doubt | None:
    if len(number.lstrip("+")) < PHONE_DIGITS[0]:
        return _SHORT
    if not (parsed := _parsed(number, context)):
        return Doubt("no_value", "has no country's code") if number.startswith("+") else None
    from phonenumbers import ValidationResult, is_possible_number_for_type_with_reason, is_valid_number

    if is_valid_number(parsed):
        return None
    # A range that is new or kept for films is not valid, so only the length counts against a number.
    length = is_possible_number_for_type_with_reason(parsed, _line_type(parsed))
    if length == ValidationResult.TOO_LONG:
        return _LONG
    is_possible = length in (ValidationResult.IS_POSSIBLE, ValidationResult.IS_POSSIBLE_LOCAL_ONLY)
    return None if is_possible and not _has_longer(number, context) else _SHORT


def _line_type(parsed: "PhoneNumber") -> int:
    """Mobile, where the first digit tells. Its length is then stricter than the country's."""
    from phonenumbers import PhoneNumberType, example_number_for_type, region_code_for_country_code

    region = region_code_for_country_code(parsed.country_code or 0)
    examples = [
        example_number_for_type(region, t) for t in (PhoneNumberType.MOBILE, PhoneNumberType.FIXED_LINE)
    ]
    own, mobile, fixed = (one and str(one.national_number)[0] for one in (parsed, *examples))
    return PhoneNumberType.MOBILE if own == mobile != fixed else PhoneNumberType.UNKNOWN


def _has_longer(number: str, context: Context) -> bool:
    from phonenumbers import is_valid_number

    longer = (_parsed(number + "5" * more, context) for more in range(1, 5))
    return any(map(is_valid_number, filter(None, longer)))


def is_unfinished(number: str, context: Context) -> bool:
    """Whether more digits may follow."""
    if len(number.lstrip("+")) >= PHONE_DIGITS[-1]:
        return False
    return (
        _length_doubt(number, context) == _SHORT
        or not _parsed(number, context)
        or _has_longer(number, context)
    )


def draw_phone(context: Context, rng: Random) -> str:
    from phonenumbers import PhoneNumberFormat, PhoneNumberType, example_number_for_type, format_number

    if not (pattern := context.settings.pattern):
        line = rng.choice([PhoneNumberType.MOBILE, PhoneNumberType.FIXED_LINE])
        example = example_number_for_type(context.language.region or "ZZ", line)
        digits = example and re.sub(r"\D", "", format_number(example, PhoneNumberFormat.NATIONAL))
        pattern = f"{digits[:-6]}[0-9]{{6}}" if digits else "0[1-9][0-9]{8,9}|[2-9][0-9]{9}"
    return draw_characters(draw_fitting(pattern, rng), context, rng)


def say_phone(number: str, context: Context, spell: bool = False) -> str:
    """In its country's groups, where that is known."""
    groups = [number]
    if parsed := _parsed(number, context):
        from phonenumbers import PhoneNumberFormat, format_number

        form = PhoneNumberFormat.INTERNATIONAL if number.startswith("+") else PhoneNumberFormat.NATIONAL
        written = re.findall(r"\+?\d+", format_number(parsed, form))
        groups = written if "".join(written) == number else groups
    return ", ".join(say_characters(part, context) for group in groups for part in in_groups(group, 5))
