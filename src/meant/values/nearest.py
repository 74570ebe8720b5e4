"""The listed code or name that is nearest to what several hypotheses heard."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel, Levenshtein

from meant.text.fields import SlotType
from meant.values.spelling import rough_spelling, without_lead
from meant.values.tokens import tokenise
from meant.values.typed import MAX_SPELT_TOKENS, read_tokens
from meant.values.value import Context

_SHORTLIST = 12
_MAX_KEY = 64
# Costs are in nats. On a phone line these characters' names sound alike, and a short one is easily lost.
_ALIKE = ("BCDEGPTVZ3", "MN", "FSX", "AHJK8", "IY59", "QU2", "O0", "LO", "RI", "V5")
_CONFUSED = {pair for group in _ALIKE for pair in permutations(group, 2)}
_SLIP, _CHANGE, _LOST, _ADDED = 2.5, 5.0, 3.5, 3.0


class Near(NamedTuple):
    key: int
    cost: float
    """Pooled over the hypotheses. A key that all of them are has none."""


def to_key(text: str) -> str:
    """Letters and digits alone, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text))).upper()


def heard_as(kind: SlotType | None, text: str, context: Context) -> str:
    """The value if the text has one, and otherwise what can be made of it."""
    tokens = tokenise(text, context.language, spelt=True)[:MAX_SPELT_TOKENS]
    has_form = kind != "code" or context.settings.pattern  # Without one, any word is read as letters.
    if kind and has_form and (found := read_tokens(kind, tokens, context)):
        return str(found.value)
    tokens = list(without_lead(tokens))
    return (
        rough_spelling(tokens, context.language)
        if kind in ("code", "phone")
        else " ".join(token.text for token in tokens)
    )


def _code_cost(heard: str, listed: str) -> float:
    costs = {"insert": _LOST, "delete": _ADDED, "replace": _CHANGE}
    return sum(
        _SLIP
        if op.tag == "replace" and (heard[op.src_pos], listed[op.dest_pos]) in _CONFUSED
        else costs[op.tag]
        for op in Levenshtein.editops(heard, listed)
    )


def nearest(
    heard: Mapping[str, float], keys: Sequence[str], sound: Callable[[str], str] | None, names: Sequence[str]
) -> list[Near]:
    """Nearest first. `heard` has each hypothesis with its weight. What is spelt has no `sound`."""
    said = [to_key(text)[:_MAX_KEY] for text in heard]
    weights = np.array(list(heard.values())) / sum(heard.values())
    rough = process.cdist(said, keys, scorer=Indel.distance, dtype=np.uint8, score_cutoff=_MAX_KEY)
    pooled = (rough - np.log(weights).astype(np.float32)[:, None]).min(axis=0)
    short = (
        np.argpartition(pooled, _SHORTLIST)[:_SHORTLIST] if len(keys) > _SHORTLIST else np.arange(len(keys))
    )
    if sound:
        sounds = process.cdist(
            list(map(sound, heard)), [sound(names[i]) for i in short], scorer=Indel.distance
        )
        costs = rough[:, short] + sounds.astype(
            float
        )  # One for each letter or sound that is missing or added.
    else:
        costs = np.array([[_code_cost(one, keys[i]) for i in short] for one in said])
    totals = -np.logaddexp.reduce(np.log(weights)[:, None] - costs, axis=0)
    return sorted(
        (Near(int(i), float(cost)) for i, cost in zip(short, totals, strict=True)), key=lambda n: n.cost
    )
