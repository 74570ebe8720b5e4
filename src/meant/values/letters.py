"""Letters that are spelt among words, as in a name or an address, and the words that they spell."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein

from meant.values.spelling import MAX_LETTERS, REPEATS, characters, initial, is_explained
from meant.values.tokens import Token, written

# How like a word some letters must be to be its spelling, and to be so beyond doubt.
LIKE, _VERY_LIKE = 0.4, 0.75


class _Letters(NamedTuple):
    text: str
    stop: int
    is_plain: bool
    """Whether they could be nothing but letters."""


class Part(NamedTuple):
    """A word, or a run of letters."""

    text: str
    span: range
    is_spelt: bool = False


def _letter(tokens: Sequence[Token], at: int) -> _Letters | None:
    token = tokens[at]
    if token.meanings[:1] and token.meanings[0] in REPEATS and at + 1 < len(tokens):
        after = None if REPEATS.keys() & {*tokens[at + 1].meanings} else _letter(tokens, at + 1)
        return after and _Letters(after.text * REPEATS[token.meanings[0]], after.stop, True)
    if is_explained(tokens, at):
        return _Letters(initial(tokens[at + 2]), at + 3, True)
    if len(token.text) == 1 and token.text.lower() != token.text.upper():
        return _Letters(token.text.upper(), at + 1, True)
    if said := [one for one in characters(token) if one.isalpha()]:
        return _Letters(said[0], at + 1, False)
    is_group = token.text.isalpha() and token.text.isupper() and len(token.text) <= MAX_LETTERS
    return _Letters(token.text, at + 1, False) if is_group else None


def _fragment(tokens: Sequence[Token], at: int, run: Sequence[_Letters]) -> _Letters | None:
    """Recognisers join spelt letters into scraps of words, as in `d o r o th y`."""
    token, after = tokens[at], "".join(token.text for token in tokens[at + 1 : at + 2])
    goes_on = len(after) == 1 and after.isalpha()
    if not any(one.is_plain for one in run):
        return None
    if goes_on and token.meanings in (("",), ("-",), ("'",)):  # `capital`, `hyphen`, `apostrophe`
        return _Letters(token.meanings[0] * token.text.isalpha(), at + 1, False)
    if not (token.text.isascii() and token.text.isalpha()):
        return None
    if token.meanings:
        is_scrap = len(token.text) == 2 and goes_on and after not in "aAI"
    else:
        is_scrap = len(token.text) <= MAX_LETTERS and (goes_on or len(run) > 2)
    return _Letters(token.text.upper(), at + 1, False) if is_scrap else None


def split_parts(tokens: Sequence[Token]) -> Iterator[Part]:
    """`Mike` and `Kay` are letters among other letters, and otherwise names."""
    at = 0
    while at < len(tokens):
        run, stop = list[_Letters](), at
        while stop < len(tokens) and (letter := _letter(tokens, stop) or _fragment(tokens, stop, run)):
            run.append(letter)
            stop = letter.stop
        plain = [one.is_plain for one in run]
        # `Mike M I K E`
        is_heard = len(run) > 2 and not plain[0] and all(plain[1:]) and not tokens[at].text.isupper()
        are_words = not any(plain) and written(tokens[at:stop]).isupper()  # `JO ANN LEE`
        if not is_heard and (sum(plain) > 1 or (len(run) > 2 and not are_words)):
            yield Part("".join(one.text for one in run), range(at, stop), True)
        elif run and run[0].stop > at + 1:
            yield Part(run[0].text, range(at, stop := run[0].stop), True)
        else:
            yield Part(tokens[at].text, range(at, stop := at + 1))
        at = stop


def cased(letters: str, heard: str) -> str:
    """In the case that the recogniser wrote the name in."""
    if letters.lower() == heard.lower():
        return heard
    return letters.lower() if heard.islower() else letters.upper() if heard.isupper() else letters.title()


def _laid_over(letters: str, words: Sequence[str]) -> list[str]:
    """The letters, parted where the words are."""
    kept, heard = [""], " ".join(words).upper()
    for tag, start, stop, first, last in Levenshtein.opcodes(heard, letters).as_list():
        kept[-1] += letters[first:last]
        kept += [""] * heard[start:stop].count(" ") * (tag != "equal")
    return [cased(part, word) for part, word in zip(kept, words, strict=False) if part]


def respell(words: list[str], letters: str, is_announced: bool) -> tuple[list[str], bool]:
    """The words with the letters in place of those that they spell, and whether that is a guess."""

    def likeness(span: tuple[int, int]) -> tuple[float, float, int]:
        heard = "".join(words[slice(*span)]).upper()
        whole = Indel.normalized_similarity(heard, letters)
        return max(whole, Indel.normalized_similarity(heard[: len(letters)], letters) - 0.2), whole, span[0]

    spans = [(start, stop) for stop in range(1, len(words) + 1) for start in range(stop)]
    start, stop = best = max(spans, key=likeness, default=(0, 0))
    if not words or (likeness(best)[0] < LIKE and not is_announced):
        return [*words, cased(letters, words[0]) if words else letters.title()], False
    heard = "".join(words[start:stop]).upper()
    if len(letters) < len(heard) - 2 + (len(letters) < 3):  # It was spelt in part, or the caller was cut off.
        ends = range(len(letters) + 2, 0, -1)
        end = min(ends, key=lambda end: (Levenshtein.distance(heard[:end], letters), abs(end - len(letters))))
        letters, is_guess = letters + heard[end:], not heard.startswith(letters)
    else:
        is_cut = heard != letters and heard.startswith(letters)
        least = _VERY_LIKE if not is_announced else LIKE if words[1:] else 0
        is_guess = is_cut or likeness(best)[1] < least
    return [*words[:start], *_laid_over(letters, words[start:stop]), *words[stop:]], is_guess
