"""A language's wordings for saying and drawing values, from its `speech.toml`. English's explains them."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from random import Random
from string import Formatter
from typing import Any

from meant.lang import read_part

SPEECH = "speech.toml"

_OPTIONAL = re.compile(r"\[(.*)\]")
# A language with no file has digits and signs.
_NEUTRAL: dict[str, Any] = {
    "space": " ",
    "say": {
        **{"nth": "{n:d}", "minus": "-{n}", "explained": "{letter}", "double": "{digit} {digit}"},
        **{"amount_from": "≥ {start}", "amount_to": "≤ {end}", "amount_between": "{start}-{end}"},
    },
    "draw": {
        **{"decimal": ["{whole:d}{mark}{part:d}"], "amount": ["{start}-{end}"], "year": ["{y}"]},
        **{"spelt_name": ["{name} {letters}"], "zero": ["{n}"], "ordinal": ["{n:nth}"]},
    },
}


class _Filler(Formatter):
    def __init__(self, speech: "Speech", in_words: bool) -> None:
        self._speech, self._in_words = speech, in_words

    def format_field(self, value: Any, format_spec: str) -> str:
        speech = self._speech
        if format_spec == "nth":
            return speech.ordinal(value) if self._in_words else speech.say("nth", n=value)
        if isinstance(value, int) and not format_spec and self._in_words:
            return speech.cardinal(value)
        return format(value, format_spec)


class Speech:
    def __init__(self, content: Mapping[str, Any]) -> None:
        self.space: str = content.get("space", _NEUTRAL["space"])
        self._say: Mapping[str, Any] = _NEUTRAL["say"] | content.get("say", {})
        self._draw: Mapping[str, Sequence[str]] = _NEUTRAL["draw"] | content.get("draw", {})
        self._cardinals = {int(number): rule for number, rule in content.get("cardinals", {}).items()}
        self._ordinals = {int(number): rule for number, rule in content.get("ordinals", {}).items()}
        self._respellings = [(re.compile(old), new) for old, new in content.get("respell", {}).items()]

    def cardinal(self, number: int) -> str:
        return self._by_rule(self._cardinals, number) if self._cardinals else str(number)

    def ordinal(self, number: int) -> str:
        return self._by_rule(self._ordinals, number) if self._ordinals else self.say("nth", n=number)

    def _by_rule(self, rules: Mapping[int, str], number: int) -> str:
        base = max(b for b, rule in rules.items() if b == number or (b < number and ">" in rule))
        rule, power = rules[base], 10 ** (len(str(base)) - 1)
        rest = number % power if "<" in rule else number - base // power * power
        rule = _OPTIONAL.sub(r"\1" if rest else "", rule)
        if "<" in rule:
            rule = rule.replace("<", self.cardinal(number // power))
        if ">>" in rule:
            return rule.replace(">>", self.cardinal(rest))
        return rule.replace(">", self._by_rule(rules, rest)) if ">" in rule else rule

    def entry(self, key: str, default: Any = None) -> Any:
        """A list or table under `[say]`, such as the months."""
        return self._say.get(key, default)

    def say(self, key: str, **fields: Any) -> str:
        return self.fill(self._say[key], False, **fields)

    def wordings(self, key: str) -> Sequence[str]:
        return self._draw.get(key, ())

    def draw(self, key: str, rng: Random, **fields: Any) -> str:
        """Any of the wordings. Recognisers write numbers in words or in digits, so each is as likely."""
        return self.fill(rng.choice(self._draw[key]), rng.random() < 0.5, **fields)

    def fill(self, wording: str, in_words: bool, **fields: Any) -> str:
        text = _Filler(self, in_words).format(wording, **fields)
        for old, new in self._respellings:
            text = old.sub(new, text)
        return text


@lru_cache(64)
def load_speech(code: str) -> Speech:
    return Speech(read_part(code, SPEECH))
