"""People's names, which may be spelt: `Shaw, S-H-A-W`, `S for sugar M Y`, `Catherine with a K`."""

import re
from collections.abc import Iterator, Sequence
from random import Random

import regex
from rapidfuzz.distance import Indel

from meant.reasons import Doubt
from meant.text.words import UNSPACED
from meant.values.letters import LIKE, cased, respell, split_parts
from meant.values.spelling import characters, say_characters
from meant.values.tokens import Token, written
from meant.values.value import Context, Value

_MAX_WORDS = 6
_UNSPACED_NAME = regex.compile(rf"(?:{UNSPACED}|·){{1,8}}", regex.VERSION1)
_ELIDED_NAME = re.compile(r"\w['’ʼ]\w{3,}")  # O'Brien
_SOUND_ALIKE = {"k": "ck|c", "c": "k", "y": "ie|i", "i": "y", "z": "s", "s": "z", "f": "ph", "v": "ph|b|w"}
_SOUND_ALIKE |= {"ph": "f|v", "b": "v", "j": "g", "g": "j", "w": "v"}
_SPELLING_DOUBT = Doubt("ambiguous", "the spelling and the name that was heard differ")


def is_name_word(token: Token) -> bool:
    if "particle" in token.meanings or _ELIDED_NAME.fullmatch(token.text):
        return True
    if not token.meanings or len(token.text) == 1:
        return token.text[0].isalpha() and (not token.is_numeral or token.text.isascii())
    # `Mike` is a letter too, and `Dot` a sign.
    is_character = any(one.isalpha() or token.text.istitle() for one in characters(token))
    return is_character and not token.is_numeral and ("word" not in token.meanings or len(token.text) > 3)


def _with_letter(words: list[str], letters: str) -> list[str]:
    """`Catherine with a K`, `Philip with a double L`, `Ann with an E`."""
    letters = letters.lower()
    if letters not in " ".join(words).lower():
        old = letters[0] if letters[0] * 2 == letters else _SOUND_ALIKE.get(letters, "$")
        for at in reversed(range(len(words))):
            if (word := re.sub(old, letters, words[at].lower(), count=1)) != words[at].lower():
                return [*words[:at], cased(word, words[at]), *words[at + 1 :]]
    return words


def read_name(tokens: Sequence[Token], _: Context) -> Value | None:
    if _UNSPACED_NAME.fullmatch(text := written(tokens)):
        return None if any("word" in token.meanings for token in tokens) else Value(text)
    words, heard, is_guess, link = list[str](), list[str](), False, ""
    parts = list(split_parts(tokens))
    for number, part in enumerate(parts):
        token = tokens[part.span.start]
        is_initials = not words and len(part.text) <= 2 and parts[number + 1 :] and len(part.span) <= 2
        if link == "with" and "2" in token.meanings:
            link = "twice"
            continue
        is_letter = part.text.isalpha() and (part.is_spelt or len(part.text) <= 2 + (link == "twice"))
        if link in ("with", "twice") and words and is_letter:
            changed = _with_letter(words, part.text[0] * 2 if link == "twice" else part.text)
            words, is_guess = changed, is_guess or changed != words
        elif part.is_spelt and is_initials:
            words += list(part.text)
        elif part.is_spelt and not heard:
            words.append(part.text.title())
        elif part.is_spelt:
            words, guess = respell(words, part.text, link == "spelt")
            is_guess |= guess
        elif is_name_word(token) and link not in ("with", "twice"):
            is_joined = words and (token.gap == "-" or link == "-")
            words.append(f"{words.pop()}-{part.text}" if is_joined else part.text)
            heard.append(part.text)
        elif links := [one for one in token.meanings if one in ("spelt", "with", "-", "introduce", "", " ")]:
            link = links[0].strip() or link
            continue
        else:
            return None
        link = ""
        if len(words) > _MAX_WORDS:
            return None
    if link or len("".join(words)) < 2:
        return None
    name, other = " ".join(words), " ".join(heard)
    return (
        Value(name, (other,) * (other not in ("", name)), doubt=_SPELLING_DOUBT) if is_guess else Value(name)
    )


def _is_link(token: Token) -> bool:
    return not {"spelt", "with"}.isdisjoint(token.meanings)


def name_around(tokens: Sequence[Token], span: range) -> range:
    """With the spelling that follows it or that it is part of, and the word that such a spelling is of."""
    start, stop = span.start, span.stop
    parts = list(split_parts(tokens))
    for before, part in zip([None, *parts], parts, strict=False):
        first = part.span.start
        is_linked = bool(first) and _is_link(tokens[first - 1])
        is_letters = part.is_spelt or (is_linked and len(part.text) == 1)
        if (is_letters and first - is_linked <= stop) or (first == stop and tokens[first].gap == "-"):
            if part.span.stop <= start:
                continue
            stop = max(stop, part.span.stop)
            if first <= start and part.is_spelt:
                start, word = first, first - is_linked - 1
                if before and word >= 0 and is_name_word(tokens[word]):
                    is_like = Indel.normalized_similarity(tokens[word].text.upper(), part.text) >= LIKE
                    start = word if is_like else start
    return range(start, stop)


def find_names(tokens: Sequence[Token]) -> Iterator[range]:
    """Those that are spelt, or that follow such words as `my name is`."""
    for part in split_parts(tokens):
        start = stop = part.span.stop
        if part.is_spelt and len(part.text) > 2:
            yield name_around(tokens, part.span)
        elif "introduce" in tokens[part.span.start].meanings:
            while stop < min(len(tokens), start + 2) and is_name_word(tokens[stop]):
                stop += 1
            if stop > start:
                yield name_around(tokens, range(start, stop))


def draw_word(rng: Random, names: Sequence[str]) -> str:
    """With no words to choose from, one is made of syllables."""
    if names:
        return rng.choice(names)
    syllables = (rng.choice("bdfghjklmnprstvz") + rng.choice("aeiou") for _ in range(rng.randint(2, 3)))
    return "".join(syllables) + rng.choice(["", "", "n", "r", "s", "l"])


def draw_name(context: Context, rng: Random, names: Sequence[str]) -> str:
    speech = context.language.speech
    if sets := speech.wordings("name_characters"):
        return rng.choice(sets[0]) + "".join(rng.choices(sets[1], k=rng.randint(1, 2)))
    words = [draw_word(rng, names).title() for _ in range(rng.choice([1, 1, 2, 2, 2]))]
    if rng.random() < 0.85:
        return " ".join(words)
    letters = rng.choice(" -").join(words[-1].upper())
    return rng.choice(speech.wordings("spelt_name")).format(name=" ".join(words), letters=letters)


def say_name(name: str, context: Context, spell: bool = False) -> str:
    """With its letters after it, if it has any."""
    if not spell or _UNSPACED_NAME.search(name):
        return name
    return ", ".join([name, *(say_characters(re.sub(r"['’]", "", word), context) for word in name.split())])
