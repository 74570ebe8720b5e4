"""What is wrong, or doubtful, in a set of examples."""

import json
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import Any, NamedTuple

from meant.data.examples import Example
from meant.data.words import Forms, Word, split_words
from meant.errors import excerpt
from meant.sound.distance import sound_distance
from meant.sound.lexicon import Lexicon

FEW_EXAMPLES = 5

_LONGEST_VALUE = 8
_LONGEST_WORD = 20
# As `sound_distance` gives it, over the word that differs and its neighbours.
_ALIKE = 0.26
_MOST_RIVALS = 4


@dataclass(frozen=True)
class Finding:
    kind: str
    message: str
    examples: Sequence[Example]

    @property
    def is_error(self) -> bool:
        return self.kind in ("conflict", "spelling")

    def to_dict(self) -> dict[str, Any]:
        rows = [{"text": e.text, "intent": e.intent, "file": e.file, "line": e.line} for e in self.examples]
        level = "error" if self.is_error else "warning"
        return {"kind": self.kind, "level": level, "message": self.message, "examples": rows}


class _Row(NamedTuple):
    example: Example
    words: Sequence[Word]
    forms: Forms


def check(examples: Sequence[Example]) -> list[Finding]:
    """Errors first. Texts are the same if their words are, whatever their case and punctuation."""
    split = ((example, split_words(example.text)) for example in examples)
    rows = [_Row(example, words, tuple(word.form for word in words)) for example, words in split if words]
    findings = [*_repeats(rows), *case_twins(examples), *_thin(examples), *_bare(rows), *_sound_alike(rows)]
    return sorted(findings, key=lambda finding: (not finding.is_error, finding.kind))


def _grouped(rows: Iterable[_Row], key: Callable[[_Row], Hashable]) -> Iterator[list[_Row]]:
    groups: dict[Hashable, list[_Row]] = {}
    for row in rows:
        groups.setdefault(key(row), []).append(row)
    return (group for group in groups.values() if len(group) > 1)


def _repeats(rows: Sequence[_Row]) -> Iterator[Finding]:
    """A profile may rightly give one text two intents, so rows with other profiles are other rows."""
    for group in _grouped(rows, lambda row: (row.forms, json.dumps(row.example.profile, sort_keys=True))):
        examples = [row.example for row in group]
        text, intents = excerpt(examples[0].text), dict.fromkeys(e.intent for e in examples)
        if len(intents) > 1:
            yield Finding("conflict", f"{text} stands under {' and '.join(map(repr, intents))}", examples)
        if (files := len({e.file for e in examples})) > 1:
            yield Finding("shared", f"{text} stands in {files} files, which spoils a test", examples)
        for copies in _grouped(group, lambda row: (row.example.file, row.example.intent)):
            yield Finding("duplicate", f"{text} stands {len(copies)} times", [row.example for row in copies])


def case_twins(examples: Sequence[Example]) -> Iterator[Finding]:
    """`Greet` beside `greet` is more likely a slip than two labels, and only the user can say."""
    users: dict[tuple[str, str], list[Example]] = {}
    for example in examples:
        for label in [("intent", example.intent or ""), *(("slot", span.name) for span in example.slots)]:
            users.setdefault(label, []).append(example)
    usual: dict[tuple[str, str], str] = {}
    for (kind, name), found in sorted(users.items(), key=lambda item: -len(item[1])):
        if (twin := usual.setdefault((kind, name.casefold()), name)) != name:
            yield Finding(
                "spelling", f"the {kind} {name!r} is {twin!r} in other rows; spell it one way", found
            )


def _thin(examples: Sequence[Example]) -> Iterator[Finding]:
    counts = Counter(example.intent for example in examples)
    thin: dict[str, list[Example]] = {}
    for example in examples:
        if example.intent is not None and counts[example.intent] < FEW_EXAMPLES:
            thin.setdefault(example.intent, []).append(example)
    for intent, found in thin.items():
        yield Finding(
            "thin", f"{intent!r} has {len(found)} of the {FEW_EXAMPLES} examples that it needs", found
        )


def _bare(rows: Sequence[_Row]) -> Iterator[Finding]:
    marked: dict[Forms, tuple[str, Example]] = {}
    for example, words, _ in rows:
        for span in example.slots:
            value = tuple(word.form for word in words if word.start < span.end and span.start < word.end)
            marked.setdefault(value, (span.name, example))
    bare: dict[Forms, dict[int, Example]] = {}
    for number, (example, words, forms) in enumerate(rows):
        free = [not any(w.start < s.end and s.start < w.end for s in example.slots) for w in words]
        for start in range(len(forms)):
            for stop in range(start + 1, min(len(forms), start + _LONGEST_VALUE) + 1):
                if not free[stop - 1]:
                    break
                if forms[start:stop] in marked:
                    bare.setdefault(forms[start:stop], {})[number] = example
    for value, found in bare.items():
        slot, first = marked[value]
        message = f"{excerpt(' '.join(value))} is the slot {slot!r} in the first row, and bare in the rest"
        yield Finding("unmarked", message, [first, *found.values()])


def _sound_alike(rows: Sequence[_Row]) -> Iterator[Finding]:
    """Rows that differ in one word, by a sound or two, or only in where their words part.

    Such rows share a key, so not every pair is compared.
    """
    lexicon = Lexicon.by_spelling()
    sound = cache(lambda form: lexicon.word(form)[0])
    seen: dict[int, dict[str | None, _Row]] = {}
    reported = set()
    for row in {(row.forms, row.example.intent): row for row in reversed(rows)}.values():
        sounds = [sound(form) for form in row.forms]
        for position, key in _sound_keys(sounds):
            rivals = seen.setdefault(key, {})
            for other in rivals.values():
                pair = other.forms, row.forms
                if other.example.intent == row.example.intent or pair in reported or pair[0] == pair[1]:
                    continue
                around = slice(max(0, position - 1), position + 2)
                first, second = ("".join(sound(f)[:_LONGEST_WORD] for f in forms[around]) for forms in pair)
                if position < 0 or sound_distance(first, second) <= _ALIKE:
                    reported.add(pair)
                    texts = " and ".join(excerpt(one.example.text) for one in (row, other))
                    yield Finding("sound-alike", f"{texts} sound alike", [row.example, other.example])
            if len(rivals) < _MOST_RIVALS:
                rivals.setdefault(row.example.intent, row)


def _sound_keys(sounds: Sequence[str]) -> Iterator[tuple[int, int]]:
    yield -1, hash("".join(sounds))
    before, after = (
        list(accumulate(side, lambda total, word: hash((total, word)), initial=0))
        for side in (sounds, sounds[::-1])
    )
    for i, word in enumerate(sounds):
        if len(word) <= _LONGEST_WORD:
            # Without its first two sounds, `unlock` is `lock`.
            for rest in {word, word[2:] or word, *(word[:j] + word[j + 1 :] for j in range(len(word)))}:
                yield i, hash((before[i], rest, after[len(sounds) - 1 - i]))
