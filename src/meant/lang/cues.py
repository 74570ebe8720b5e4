"""How a language negates, corrects, joins and pads a command. Only training reads it."""

import random
import re
import tomllib
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, TypeAdapter, ValidationError

from meant.errors import MeantError, describe, excerpt
from meant.lang import languages, read_part
from meant.text.fields import check_text
from meant.text.reading import read_text
from meant.text.words import Forms, find_phrases, word_forms

CUES = "cues.toml"
MAX_WORDINGS = 5000
FILLERS = ("fillers", "openers", "lead_ins", "remarks", "circumstances", "links", "closers", "affirmations")
"""The kinds of cue that add nothing to a command."""

_CHOICE = re.compile(r"\(([^()]*)\)")
_SYMBOL = re.compile(r"(<old>|<new>|[\[\]*_>])")

Template = tuple[str, ...]
"""Words and symbols, such as `("[", "do", "not", "]", "*")`."""


def _wordings(entry: str) -> list[Template]:
    """`(a|b|)` stands for a, b or nothing."""
    texts = [check_text(entry)]
    while _CHOICE.search(texts[0]):
        parts = (_CHOICE.split(text, maxsplit=1) for text in texts)
        texts = list(
            dict.fromkeys(a + option + b for a, options, b in parts for option in options.split("|"))
        )
        if len(texts) > MAX_WORDINGS:
            raise ValueError(f"{excerpt(entry)} is past the limit of {MAX_WORDINGS:,} wordings")
    if any(mark in texts[0] for mark in "(|)"):
        raise ValueError(f"{excerpt(entry)} has a bracket that is not closed, or a | outside brackets")
    split = (enumerate(_SYMBOL.split(text)) for text in texts)
    return [
        tuple(item for i, part in one for item in ([part] if i % 2 else word_forms(part))) for one in split
    ]


def _entries(form: str, example: str) -> BeforeValidator:
    """`form` is a pattern for an entry's symbols, without its words."""

    def read(entries: object) -> list[list[Template]]:
        if not isinstance(entries, list) or not all(isinstance(entry, str) for entry in entries):
            raise ValueError(f'should be a list of strings, such as ["{example}"]')
        found = list(map(_wordings, entries))
        for entry, wordings in zip(entries, found, strict=True):
            for wording in wordings:
                symbols = "".join(filter(_SYMBOL.fullmatch, wording))
                sides = [re.sub(r"[^*_]", "", side) for side in symbols.split(">")]
                if not (wording and re.fullmatch(form, symbols) and len(set(sides)) == 1):
                    raise ValueError(f"{excerpt(entry)} should have the form of {example!r}")
        return found

    return BeforeValidator(read)


Entries = Sequence[Sequence[Template]]
Phrases = Annotated[Entries, _entries("", "by the way")]
Rules = Annotated[Entries, _entries(r"[*_]{1,4}>[*_]*(\[\][*_]*)+", "i want * > i [don't] want *")]
_OLD = r"(\[\]|<new>)*<old>(\[\]|<new>)*"
_ONE_OLD = r"(\[\])?<old>(\[\])?"
_MODIFIERS = TypeAdapter[Entries](Annotated[Entries, _entries(r"\*", "before *")])


class Cues(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    language: str = ""
    common_words: str = ""
    negative_words: Phrases = ()
    guard_words: Phrases = ()
    conditions: Phrases = ()
    hedges: Phrases = ()
    unfinished: Phrases = ()
    guard_exceptions: Phrases = ()
    question_words: Phrases = ()
    hesitations: Phrases = ()
    fillers: Phrases = ()
    openers: Phrases = ()
    lead_ins: Phrases = ()
    remarks: Phrases = ()
    circumstances: Phrases = ()
    links: Phrases = ()
    closers: Phrases = ()
    corrections: Phrases = ()
    restarts: Phrases = ()
    joins: Phrases = ()
    conjunctions: Phrases = ()
    negations: Rules = ()
    denials: Rules = ()
    affirmations: Rules = ()
    questions: Rules = ()
    exclusions: Annotated[Entries, _entries(_OLD, "[not] <old> <new>")] = ()
    exceptions: Annotated[Entries, _entries(_ONE_OLD, "[but not] <old>")] = ()
    refusals: Annotated[Entries, _entries(f"{_ONE_OLD}|<new>", "[i'm away] <old>")] = ()
    restrictions: Annotated[Entries, _entries(r"\[\]\*?|\*\[\]", "at [sunset]")] = ()
    answers: Annotated[Entries, _entries(r"\*", "how about *")] = ()
    background: Phrases = ()
    things: Phrases = ()

    def negated_in(self, forms: Forms) -> list[Forms]:
        """For each negative word in a sentence, up to three words that follow it."""
        return [forms[stop : stop + 3] for _, stop in find_phrases(forms, every(self.negative_words))]

    def harmless_negatives(self) -> dict[str, tuple[str, ...]]:
        """For the last word of each negative, the words that follow it in fillers and never in a negation."""

        def pairs_in(*kinds: str) -> set[tuple[str, str]]:
            wordings = (wording for kind in kinds for wording in every(getattr(self, kind)))
            return {pair for one in wordings for pair in pairwise(w for w in one if w not in "[]")}

        pairs = pairs_in(*FILLERS) - pairs_in("negations")
        lasts = sorted({wording[-1] for wording in every(self.negative_words)})
        return {last: tuple(sorted(after for word, after in pairs if word == last)) for last in lasts}

    def harmless_guards(self) -> tuple[Forms, ...]:
        """The exceptions, and what stands around a guard word of any kind in a filler: "if you can"."""
        guarded = every([*self.guard_words, *self.conditions, *self.hedges])
        fillers = (wording for kind in FILLERS for wording in every(getattr(self, kind)))
        polite = {one[max(0, a - 2) : b + 3] for one in fillers for a, b in find_phrases(one, guarded)}
        return tuple(sorted(polite.union(every(self.guard_exceptions))))

    def negators(self) -> tuple[Forms, ...]:
        """The negative words, but for one such as "no", which also leads into what is meant."""
        return tuple(sorted(set(every(self.negative_words)).difference(every(self.corrections))))

    def words(self, *kinds: str) -> frozenset[str]:
        """Those of these kinds of cue; by default, of all."""
        entries = (getattr(self, kind) for kind in kinds or KINDS)
        return frozenset(word for found in entries for wording in every(found) for word in wording)


KINDS = tuple(key for key in Cues.model_fields if key not in ("language", "common_words"))


def draw(entries: Entries, rng: random.Random) -> Template:
    """Each entry is as likely, however many wordings it has."""
    return rng.choice(rng.choice(entries)) if entries else ()


def every(entries: Entries) -> list[Template]:
    return [wording for entry in entries for wording in entry]


def read_cues(language: str | None, own: str | None = None) -> Cues | None:
    """A language's cues, with those of the user's `own` file added. `None` where there are neither."""
    parts = [Cues.model_validate(content)] if (content := read_part(language or "", CUES)) else []
    parts += [_read_own(Path(own))] if own else []
    found: dict[str, list[object]] = {}
    for cues in parts:
        for key in cues.model_fields_set.intersection(KINDS):
            found.setdefault(key, []).extend(getattr(cues, key))
    return Cues(language=language or "").model_copy(update=found) if parts else None


def _read_own(path: Path) -> Cues:
    try:
        return Cues.model_validate(_migrated(tomllib.loads(read_text(path))))
    except ValidationError as error:
        raise MeantError(f"{path}: {describe(error, KINDS)}") from None
    except (ValueError, RecursionError) as error:
        raise MeantError(f"{path}: {error}") from None


def _migrated(content: dict[str, Any]) -> dict[str, Any]:
    """A file for the previous release has modifiers, such as `before *`, which are restrictions now."""
    for key in ("time_modifiers", "amount_modifiers"):
        for wording in every(_MODIFIERS.validate_python(content.pop(key, []))):
            before, after = " ".join(wording).split("*")
            restriction = f"[{before}] *" if before else f"* [{after}]"
            content["restrictions"] = [*content.get("restrictions", ()), restriction]
    return content


def guess_language(words: Counter[str]) -> str | None:
    """The language whose commonest words make up most of these, if they make up a sixth."""
    common = {name: read_part(name, CUES)["common_words"].split() for name in languages(CUES)}
    hits = {name: sum(words[word] for word in found) for name, found in common.items()}
    best = max(hits, key=lambda name: (hits[name], name == "en"))
    return best if 6 * hits[best] >= words.total() else None
