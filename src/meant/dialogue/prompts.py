"""What the line says: the built-in prompts of `lang/CODE/dialogue.toml`, and how a prompt is filled."""

import re
from collections.abc import Iterable, Mapping
from functools import cache

import regex

from meant.lang import read_part

DIALOGUE = "dialogue.toml"

_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")
# A speech synthesiser may read markup, and a terminal obeys control characters.
_NOT_TEXT = regex.compile(r"[\p{Cc}\p{Bidi_Control}<>]+")
_SPACED_IDEOGRAPHS = re.compile(r"(?<=[。？！]) ")


@cache
def built_in(language: str) -> Mapping[str, str]:
    return dict(read_part(language, DIALOGUE).get("prompts", {}))


@cache
def articles(language: str) -> tuple[str, ...]:
    return tuple(read_part(language, DIALOGUE).get("articles", ()))


def placeholders(prompt: str) -> list[str]:
    return list(dict.fromkeys(match[1] for match in _PLACEHOLDER.finditer(prompt) if match[1] is not None))


def has_stray_brace(prompt: str) -> bool:
    return not {"{", "}"}.isdisjoint(_PLACEHOLDER.sub("", prompt))


def fill(prompt: str, words: Mapping[str, str]) -> str:
    """In one pass, so that braces in a caller's words are no placeholders. `{{` is a brace."""
    return _PLACEHOLDER.sub(lambda match: match[0][0] if match[1] is None else words[match[1]], prompt)


def as_text(words: str) -> str:
    return _NOT_TEXT.sub(" ", words).strip()


def in_a_row(sentences: Iterable[str]) -> str:
    return _SPACED_IDEOGRAPHS.sub("", " ".join(filter(None, sentences)))
