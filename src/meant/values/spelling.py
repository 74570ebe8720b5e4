"""Characters that are said one by one: letters, digits, spelling words, and corrections among them."""

from collections.abc import Iterator, Sequence
from itertools import islice, product
from random import Random

from meant.lang.vocabulary import ALPHABET, Language
from meant.values.tokens import MAX_READINGS, Token
from meant.values.value import Context

REPEATS = {"double": 2, "triple": 3, "quadruple": 4}
MAX_LETTERS = 3
"""Of a group that a recogniser wrote as one word."""

_MARKS = ("-", "/", ".", "_", "@", " ", "'")
NO_MARKS = str.maketrans("", "", "-/. ,:'")


def is_glued(tokens: Sequence[Token], at: int) -> bool:
    """Whether letters and digits are written as one word here, as in `AB12`."""
    token = tokens[at]
    before, after = tokens[at - 1] if at else None, tokens[at + 1] if at + 1 < len(tokens) else None
    return any(
        other and not gap and other.text[0].isdecimal() != token.text[0].isdecimal() and other.text.isalnum()
        for other, gap in ((before, token.gap), (after, after and after.gap))
    )


def characters(token: Token) -> list[str]:
    """What the language says that this word spells."""
    return [m for m in token.meanings if m and not m.islower() and not m.endswith("th")]


def is_spelt(tokens: Sequence[Token], at: int) -> bool:
    """Whether this token looks like part of a code wherever it stands."""
    token = tokens[at]
    is_letters = token.text.isascii() and token.text.isalpha()
    if is_letters and is_glued(tokens, at):
        return True
    if "word" in token.meanings:
        return is_letters and token.text.isupper() and len(token.text) > 1
    if token.meanings:
        return token.meanings[0] in REPEATS or any(said not in _MARKS for said in characters(token))
    return is_letters and (len(token.text) == 1 or token.text.isupper())


def is_explained(tokens: Sequence[Token], at: int) -> bool:
    """Whether this is a letter with a word to go by, as in `B for Bravo`."""
    if not 0 <= at < len(tokens) - 2:
        return False
    letter, link, word = tokens[at : at + 3]
    # A recogniser may write `D 4 Delta`.
    is_four = link.text == "4" and len(word.text) > MAX_LETTERS and initial(word) == letter.text.upper()
    if "as_in" not in link.meanings and not (is_four and len(letter.text) == 1):
        return False
    is_letter = (len(letter.text) == 1 and letter.text.isalpha()) or any(map(str.isupper, letter.meanings))
    is_word = len(word.text) > 2 and word.text[0].isalpha() and not word.is_numeral
    return is_letter and is_word and REPEATS.keys().isdisjoint(word.meanings)


def initial(word: Token) -> str:
    """The word is heard better than the letter that it explains, so `D for Bravo` is B."""
    return next(filter(str.isupper, word.meanings), word.text[0].upper())


def without_lead(tokens: Sequence[Token]) -> Sequence[Token]:
    """Without the `it's` before a value and the `please` after it."""

    def is_own(at: int, symbols: set[str]) -> bool:
        return symbols.isdisjoint(tokens[at].meanings) or is_spelt(tokens, at)

    places = range(len(tokens))
    start = next((at for at in places if is_own(at, {"lead", "introduce", "thanks"})), len(tokens))
    return tokens[start : next((at + 1 for at in reversed(places) if is_own(at, {"thanks"})), 0)]


def _choices(tokens: Sequence[Token], at: int) -> list[str]:
    """The characters that one token may stand for."""
    token = tokens[at]
    written = [token.text.upper()] if token.text.isascii() and token.text.isalpha() else []
    if written and is_glued(tokens, at):
        return written
    if token.meanings == ("",):
        return [""]
    if said := characters(token):  # Capitals were typed as letters.
        return written * (len(token.text) <= MAX_LETTERS and token.text.isupper()) + said
    return written if not token.meanings or len(token.text) == 1 or token.text.isupper() else []


def _guesses(tokens: Sequence[Token], at: int, language: Language) -> list[str]:
    """What a recogniser may have taken for this word."""
    token, after = tokens[at], "".join(token.text for token in tokens[at + 1 : at + 2])
    guesses = list(language.misheard.get(token.text.lower(), ""))
    if token.meanings == ("",) and len(token.text) == 2:  # `uh`
        guesses.append(token.text.upper())
    if token.text[1:] == "0" and len(after) == 1 and after.isdecimal():  # `80 9`
        guesses.append(token.text[0])
    return guesses


def _spell(tokens: Sequence[Token], guess_in: Language | None) -> Iterator[list[str]]:
    """For each piece, what it may be. A piece with no choices was not understood."""
    at, times = 0, 1
    while at < len(tokens):
        token, choices = (
            tokens[at],
            _choices(tokens, at) + (_guesses(tokens, at, guess_in) if guess_in else []),
        )
        at += 1
        if token.meanings and token.meanings[0] in REPEATS and at < len(tokens):
            times = REPEATS[token.meanings[0]]
            continue
        if is_explained(tokens, at - 1):
            choices, at = [initial(tokens[at + 1])], at + 2
        yield [choice[:1] * times + choice[1:] for choice in choices]
        times = times if choices == [""] else 1


def rough_spelling(tokens: Sequence[Token], language: Language) -> str:
    """For a search in a list, where a word that spells nothing is best taken for its first letter."""
    pieces = [
        min(choices, key=len) if choices[0].isalpha() else choices[0]
        for choices in filter(None, _spell(tokens, language))
    ]
    words = {token.text.upper() for token in tokens if len(token.text) > MAX_LETTERS and token.text.isalpha()}
    return "".join(piece[0] if piece in words and len(tokens) > 1 else piece for piece in pieces)


def is_correction(tokens: Sequence[Token], at: int) -> bool:
    return 0 < at < len(tokens) - 1 and "sorry" in tokens[at].meanings and not is_spelt(tokens, at)


def is_corrected(tokens: Sequence[Token]) -> bool:
    return any(is_correction(tokens, at) for at in range(len(tokens)))


def spellings(tokens: Sequence[Token], guess_in: Language | None = None) -> Iterator[str]:
    """Likeliest first. After `sorry` the speaker goes back, most likely to what they then repeat."""
    marks = [at for at in range(len(tokens)) if is_correction(tokens, at)]
    if not marks:
        return map("".join, islice(product(*_spell(tokens, guess_in)), MAX_READINGS))
    first = last = marks[-1]
    while first - 1 in marks:
        first -= 1
    heads, tails = list(spellings(tokens[:first])), list(spellings(tokens[last + 1 :]))
    return islice((one for head in heads for tail in tails for one in _repairs(head, tail)), MAX_READINGS)


def _repairs(head: str, tail: str) -> list[str]:
    def unlikeliness(at: int) -> tuple[int, int]:
        repeated = sum(old == new for old, new in zip(head[at:], tail, strict=False))
        return len(head) - at - 2 * repeated, -at

    return [head[:at] + tail for at in sorted(range(len(head)), key=unlikeliness)]


def _sign(character: str, context: Context) -> str:
    return str(context.language.speech.entry("signs", {}).get(character, character))


def explain(letter: str, context: Context) -> str:
    """`B for Bravo`"""
    speech, number = context.language.speech, ord(letter.upper()[0]) - ord("A")
    if not 0 <= number < len(ALPHABET):
        return _sign(letter, context)
    return speech.say("explained", letter=letter.upper(), word=speech.entry("alphabet", ALPHABET)[number])


def in_groups(text: str, most: int) -> list[str]:
    """Of about the same length."""
    count = -(-len(text) // most)
    return [text[len(text) * i // count : len(text) * (i + 1) // count] for i in range(count)]


def say_characters(text: str, context: Context) -> str:
    return " ".join(_sign(character.upper(), context) for character in text)


def draw_characters(text: str, context: Context, rng: Random) -> str:
    """As a recogniser might write them when they are said one by one."""
    speech, style = context.language.speech, rng.random()
    if style < 0.25:
        return text
    zero, pieces = rng.choice(speech.wordings("zero")), list[str]()
    for at, character in enumerate(text):
        if character.isalpha():
            pieces.append(explain(character, context) if style > 0.92 else character.lower())
        elif not character.isdecimal():
            pieces.append(_sign(character, context))
        elif style < 0.5:
            joins = text[at - 1 : at].isdecimal() and len(pieces[-1]) < 4
            pieces.append(pieces.pop() + character if joins else character)
        else:
            digit = speech.fill("{n}" if int(character) else zero, True, n=int(character))
            is_double = pieces[-1:] == [digit] and rng.random() < 0.5
            pieces.append(speech.say("double", digit=pieces.pop()) if is_double else digit)
    return " ".join(filter(str.strip, pieces))
