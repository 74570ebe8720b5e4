"""E-mail addresses, written or said: `j smyth seventy four at yahoo dot co dot uk`."""

import re
from collections.abc import Iterator, Sequence
from random import Random

from meant.reasons import Doubt
from meant.values.letters import Part, respell, split_parts
from meant.values.names import draw_word
from meant.values.spelling import REPEATS, explain, is_explained, is_spelt, say_characters
from meant.values.tokens import Token, written
from meant.values.value import Context, Value

_SIGNS = ("@", ".", "_", "-", "+")
_PIECES = re.compile(r"[^\W\d_]+|\d+|.")
# These are said as words, and any other domain is spelt if the caller asks.
_DOMAINS = (
    "gmail.com",
    "yahoo.com",
    "hotmail.com",
    "outlook.com",
    "icloud.com",
    "yahoo.co.uk",
    "gmx.de",
    "qq.com",
)
_ENDINGS = ("com", "org", "net", "co.uk", "de", "fr", "es", "cn")
_KNOWN = {word for domain in (*_DOMAINS, *_ENDINGS) for word in domain.split(".")}
_WORD_DOUBT = Doubt("ambiguous", "has words that may be no part of the address")


def _valid(address: str) -> str | None:
    from email_validator import EmailNotValidError, validate_email

    try:
        found = validate_email(address, check_deliverability=False)
    except EmailNotValidError:
        return None
    return found.normalized.lower() if len(found.domain.rpartition(".")[2]) > 1 else None


def _sign(token: Token) -> str | None:
    return next((meaning for meaning in token.meanings if meaning in _SIGNS), None)


def _written_sign(tokens: Sequence[Token], at: int) -> str:
    """What stands before this token. The dashes of `S-H-A-W` and the stop that ends a sentence are none."""
    gap = tokens[at].gap if at else ""
    is_spelling = gap == "-" and len(tokens[at].text) == len(tokens[at - 1].text) == 1
    return "@" if "@" in gap else gap if gap in _SIGNS and not is_spelling else ""


def _is_written(tokens: Sequence[Token], at: int) -> bool:
    """Whether this is joined to a neighbour, and so is no word for a sign or a number."""
    return any(0 < i < len(tokens) and tokens[i].gap in ("", ".", "_", "@") for i in (at, at + 1))


def _pieces(tokens: Sequence[Token]) -> Iterator[Part]:
    """Signs and digits as their characters, and the words and letters between them."""
    start, times = 0, 1
    for at, token in enumerate(tokens):
        beside = tokens[max(0, at - 1) : at + 2]
        is_letter = "O" in token.meanings and (token.text in "oO" or not any(map(_is_digit, beside)))
        is_word = (_is_written(tokens, at) and token.text.isascii() and token.text.isalpha()) or is_letter
        said = None if is_word else _sign(token) or next(filter(_starts_digit, token.meanings), None)
        if said and is_explained(tokens, at - 1):
            said = None
        if said and at and tokens[at - 1].meanings[:1] and tokens[at - 1].meanings[0] in REPEATS:
            times = REPEATS[tokens[at - 1].meanings[0]]
        if (sign := _written_sign(tokens, at)) or said:
            for part in split_parts(tokens[start : at - (times > 1)]):
                yield part._replace(span=range(start + part.span.start, start + part.span.stop))
            yield Part(sign + (said or "") * times, range(0))
            start, times = at + bool(said), 1
    for part in split_parts(tokens[start:]):
        yield part._replace(span=range(start + part.span.start, start + part.span.stop))


def _starts_digit(meaning: str) -> bool:
    return meaning.lstrip(".")[:1].isdecimal() and not meaning.endswith("th")


def _is_digit(token: Token) -> bool:
    return token.is_numeral and "O" not in token.meanings


def _is_everyday(token: Token) -> bool:
    """Such as `to` and `is`, which come before an address far more often than in it."""
    is_known = token.meanings and len(token.text) > 1 and not _sign(token) and not token.is_numeral
    return bool(is_known) and all(m.islower() and m not in (*REPEATS, "particle") for m in token.meanings)


def read_email(tokens: Sequence[Token], _: Context) -> Value | None:
    if "@" in (text := written(tokens)) and (address := _valid(text)):
        return Value(address)
    address, words, is_guess, is_announced = "", list[str](), False, False
    for part in _pieces(tokens):
        token = tokens[part.span.start]
        if not part.span:
            address, words = address + "".join(words) + part.text, []
        elif part.is_spelt and len(part.text) > 2:
            words, guess = respell(words, part.text, is_announced)
            is_guess |= guess
        elif (
            part.is_spelt
            or _is_written(tokens, part.span.start)
            or not {"", " ", "spelt"} & {*token.meanings}
        ):
            words.append("o" if part.text.lower() == "oh" else part.text)
            is_guess |= (
                "@" not in address and _is_everyday(token) and not _is_written(tokens, part.span.start)
            )
        is_announced = bool(part.span) and "spelt" in token.meanings
    found = "@" in address and _valid((address + "".join(words)).replace(" ", ""))
    return Value(found, doubt=_WORD_DOUBT if is_guess else None) if found else None


def _is_joined(tokens: Sequence[Token], at: int) -> bool:
    """Whether this token and the one before it are surely of one address."""
    pair = tokens[at - 1 : at + 1]
    if _written_sign(tokens, at) or (not tokens[at].gap and tokens[at].text.isascii()):
        return True
    if any(is_explained(tokens, at - back) for back in (1, 2)):
        return True
    if any(_is_everyday(token) and not _sign(other) for token, other in (pair, pair[::-1])):
        return False
    return (
        any(map(_sign, pair)) or is_spelt(tokens, at) or (is_spelt(tokens, at - 1) and len(pair[0].text) < 3)
    )


def email_around(tokens: Sequence[Token], span: range) -> list[range]:
    """The spans that may be the whole address. A domain may be said as several words."""
    start, stop, stops = span.start, span.stop, []
    while start and _is_joined(tokens, start):
        start -= 1
    for stop in range(span.stop, len(tokens) + 1):
        is_open = stop < len(tokens) and not _is_everyday(tokens[stop])
        if stop > 1 and "." in (_sign(tokens[stop - 2]), _written_sign(tokens, stop - 1)):
            stops.append(stop)
        elif (
            stops and stops[-1] == stop - 1 and len(tokens[stop - 1].text) == len(tokens[stop - 2].text) == 1
        ):
            stops.append(stop)  # `dot u k`
        elif stops and not _sign(tokens[stop - 1]):
            break
        if not is_open and not (stop < len(tokens) and _is_joined(tokens, stop)):
            break
    return [range(start, stop) for stop in stops]


def find_emails(tokens: Sequence[Token]) -> Iterator[range]:
    for at in range(1, len(tokens)):
        if "@" in (_sign(tokens[at]), _written_sign(tokens, at)):
            yield from email_around(tokens, range(at - 1, at + 1))[-1:]


def draw_email(context: Context, rng: Random, names: Sequence[str]) -> str:
    first, last, host = (re.sub("[^a-z]", "", draw_word(rng, names).lower()) or "info" for _ in range(3))
    local = rng.choice([[last], [first, last], [first, ".", last], [first, ".", last], [first[0], last]])
    number = [rng.randint(1, 99)] * (rng.random() < 0.4)
    domain = rng.choice([*_DOMAINS, *(f"{host}.{ending}" for ending in _ENDINGS[:4])])
    pieces, speech = [*local, *number, "@", *_PIECES.findall(domain)], context.language.speech
    if rng.random() < 0.35 or not (signs := speech.entry("signs")):
        return "".join(map(str, pieces))
    return " ".join(speech.fill("{n}", True, n=p) if isinstance(p, int) else signs.get(p, p) for p in pieces)


def say_email(address: str, context: Context, spell: bool = False) -> str:
    """Letter by letter, but for a well-known domain."""
    said, is_domain = [], False
    for piece in _PIECES.findall(address):
        is_domain |= piece == "@"
        if is_domain and piece in _KNOWN:
            said.append(piece)
        elif spell and piece.isalpha():
            said.append(", ".join(explain(letter, context) for letter in piece))
        else:
            said.append(say_characters(piece, context))
        said[-1] += "," * (not is_domain and piece.isalnum())
    return " ".join(said)
