"""Numbers and ordinals, in words or digits. Text that is only partly understood gives `None`."""

import math
import unicodedata

import regex
from text_to_num import alpha2digit

from meant.data.words import Forms

Number = int | float

_UNIT = regex.compile(
    r" (?:%|percent|per cent|pour cent|prozent|por ciento|por cento|per cento|procent|°|degrees?)$"
)
_SIGN = regex.compile(r"(?:minus|negative|moins|menos|meno|min) ")
_PLAIN = {
    ".": regex.compile(r"-?(?:(?:\d{1,15}|[1-9]\d{0,2}(?:,\d{3}){1,4})(?:\.\d{1,15})?|\.\d{1,15})"),
    ",": regex.compile(r"-?(?:\d{1,15}|[1-9]\d{0,2}(?:\.\d{3}){1,4})(?:,\d{1,15})?"),
}
_SCALES = {"hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9, "dozen": 12}
_SCALED = regex.compile(rf"(.+) ({'|'.join(_SCALES)})")
_PARTS = {"half": 2, "halves": 2, "third": 3, "thirds": 3, "quarter": 4, "quarters": 4}
_FRACTION = regex.compile(rf"(?:(.+) and )?(?:(an?|one|two|three) )?({'|'.join(_PARTS)})(?: of)?(?: an?)?")
_ARTICLE = regex.compile(r"^(?:the|le|la|l|der|die|das|den|el|il|o|de|het) ")
_ORDINAL = regex.compile(r"(\d{1,15}) ?(?:st|nd|rd|th|[eè]me|e|[eè]re?|[ºªoa.]|\.?ᵉʳ)?")


def to_digits(text: str, language: str) -> str:
    """`nine thirty` is `9 30`, and `twenty first` is `21st`."""
    language = language.partition("-")[0]
    return (
        str(alpha2digit(text, language, 0))
        if language in ("en", "da", "de", "es", "fr", "it", "nl", "pt")
        else text
    )


def _tidy(number: float) -> Number:
    return int(number) if math.isclose(number, round(number), rel_tol=0, abs_tol=1e-9) else number


def read_number(forms: Forms, language: str = "en") -> Number | None:
    """A per cent or degree sign, or the word for it, may follow."""
    text = _UNIT.sub("", " ".join(forms))
    sign = _SIGN.match(text)
    text = text[sign.end() :] if sign else text
    number = _english(text) if language == "en" else _digits(to_digits(text, language), ",")
    if number is None or (sign and number < 0):
        return None
    return _tidy(-number if sign else number)


def _digits(text: str, point: str) -> float | None:
    if not _PLAIN[point].fullmatch(text):
        return None
    return float(text.replace("," if point == "." else ".", "").replace(point, "."))


def _english(text: str) -> float | None:
    if regex.search(r"\b(hundred|thousand|million|billion) \1\b", text):  # text2num would add them.
        return None
    if fraction := _FRACTION.fullmatch(text):
        if fraction[3] == "third" and not fraction[2]:
            return None
        whole = _simple(fraction[1]) if fraction[1] else 0.0
        part = {"two": 2, "three": 3}.get(fraction[2] or "", 1) / _PARTS[fraction[3]]
        return None if whole is None else whole + math.copysign(part, whole)
    if (number := _simple(text)) is None and (scaled := _SCALED.fullmatch(text)):  # 2.5 million, half a dozen
        count = None if _SCALED.fullmatch(scaled[1]) else _english(scaled[1])
        return None if count is None else count * _SCALES[scaled[2]]
    return number


def _simple(text: str) -> float | None:
    text = regex.sub(r"^point ", "zero point ", regex.sub(r"^an?\b", "one", text))
    return _digits(to_digits(text, "en"), ".")


def read_ordinal(forms: Forms, language: str = "en") -> int | None:
    """`the twenty first`, `21st` and `21` are all 21."""
    text = _ARTICLE.sub("", " ".join(forms))
    text = text.removesuffix(" one") if regex.search(r"(?:st|nd|rd|th) one$", text) else text
    match = _ORDINAL.fullmatch(unicodedata.normalize("NFKC", to_digits(text, language)).replace(".er", "er"))
    return int(match[1]) if match else None
