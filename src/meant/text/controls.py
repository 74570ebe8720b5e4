"""Control characters and direction marks, by which users' text could steer what shows it."""

import regex

_CONTROLS = regex.compile(r"[\p{Cc}\p{Bidi_Control}]")


def printable(text: str) -> str:
    """The text with those characters spelt out."""
    return _CONTROLS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
