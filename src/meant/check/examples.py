"""What is wrong, or doubtful, in a set of examples."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import Any, NamedTuple

from meant.data.examples import Dataset, Example
from meant.errors import excerpt
from meant.lang.vocabulary import load_language
from meant.sound.distance import sound_distance
from meant.sound.lexicon import Lexicon
from meant.text.fields import SlotType
from meant.text.words import Forms, Word, split_words
from meant.values.dates import ANY_TIME
from meant.values.typed import NO_SETTINGS, read_text, unreadable
from meant.values.value import Context

FEW_EXAMPLES = 5

# The narrowest first: "ten minutes" is also a number with a unit, and "nine" a time.
_SUGGESTED: tuple[SlotType, ...] = (
    "duration",
    "number",
    "ordinal",
    "date",
    "time",
    "datetime",
    "phone",
    "code",
)
_CONTEXT_FROM = 3
_MAX_NAMED = 6
_LONGEST_VALUE = 8
_LONGEST_WORD = 20
# As `sound_distance` gives it, over the word that differs and its neighbours.
_ALIKE = 0.26
_MAX_RIVALS = 4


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


def check(
    examples: Sequence[Example], settled: Collection[str] = (), language: str | None = None
) -> list[Finding]:
    """Errors first. Texts are the same if their words are, whatever their case and punctuation.

    The `settled` slots have a type or a list in the config, and `language` overrules the data's.
    """
    data = Dataset(examples)
    split = {text: split_words(text) for text in {example.text for example in examples}}
    forms = {text: tuple(word.form for word in words) for text, words in split.items()}
    rows = [
        _Row(example, split[example.text], forms[example.text]) for example in examples if forms[example.text]
    ]
    findings = [*_repeats(rows), *_bare(rows), *_sound_alike(rows)]
    findings += [*case_twins(examples), *_near_twins(examples), *_thin(examples)]
    findings += _untyped(data, {*settled, *data.slot_types, *data.lists}, language or data.language or "en")
    return sorted(findings, key=lambda finding: (not finding.is_error, finding.kind))


def _grouped(rows: Iterable[_Row], key: Callable[[_Row], Hashable]) -> Iterator[list[_Row]]:
    groups: dict[Hashable, list[_Row]] = {}
    for row in rows:
        groups.setdefault(key(row), []).append(row)
    return (group for group in groups.values() if len(group) > 1)


def _meaning(example: Example) -> tuple[tuple[str | None, ...], bool]:
    return example.commands or (example.intent,), example.negated


def _named(meanings: Iterable[tuple[tuple[str | None, ...], bool]]) -> str:
    names = ["negated " * negated + "+".join(map(repr, intents)) for intents, negated in meanings]
    more = [f"{len(names) - _MAX_NAMED:,} more"] * (len(names) > _MAX_NAMED)
    return " and ".join(names[:_MAX_NAMED] + more)


def _repeats(rows: Sequence[_Row]) -> Iterator[Finding]:
    """A profile or `expect` may rightly give one text two intents, so those tell rows apart too."""

    def request(row: _Row) -> Hashable:
        profile = row.example.profile
        return row.forms, json.dumps(profile, sort_keys=True) if profile else "", row.example.expect

    clashes: dict[frozenset[Any], list[list[Example]]] = {}
    for group in _grouped(rows, request):
        examples = [row.example for row in group]
        text = excerpt(examples[0].text)
        if len(meanings := frozenset(map(_meaning, examples))) > 1:
            clashes.setdefault(meanings, []).append(examples)
        if (files := len({e.file for e in examples})) > 1:
            yield Finding("shared", f"{text} stands in {files} files, which spoils a test", examples)
        for copies in _grouped(group, lambda row: (row.example.file, _meaning(row.example))):
            yield Finding("duplicate", f"{text} stands {len(copies)} times", [row.example for row in copies])
    yield from _conflicts(rows, clashes)


def _conflicts(
    rows: Sequence[_Row], clashes: Mapping[frozenset[Any], list[list[Example]]]
) -> Iterator[Finding]:
    """Intents that share most of their phrases, as `order_yes` and `refund_yes` do, are meant to."""
    shared: Counter[Any] = Counter()
    for meanings, groups in clashes.items():
        shared.update(dict.fromkeys(meanings, len(groups)))
    phrases = Counter(meaning for meaning, _ in {(_meaning(row.example), row.forms) for row in rows})
    for meanings, groups in clashes.items():
        names = _named(dict.fromkeys(map(_meaning, groups[0])))
        plain = all(intents[0] and not intents[1:] and not negated for intents, negated in meanings)
        if plain and all(shared[one] >= max(_CONTEXT_FROM, phrases[one] / 2) for one in meanings):
            yield Finding(
                "context",
                f"{names} share {excerpt(groups[0][0].text)} and other phrases, {len(groups):,} in all; "
                "only a request's `intents` or `expect` can choose between them",
                [example for group in groups for example in group],
            )
            continue
        hint = "; keep one, unless each request's `intents` or `expect` chooses between them" * plain
        for group in groups:
            yield Finding("conflict", f"{excerpt(group[0].text)} stands under {names}{hint}", group)


def _twins(
    examples: Sequence[Example], key: Callable[[str], str]
) -> Iterator[tuple[str, str, str, list[Example]]]:
    """Each label that has the key of a commoner one: its kind, its name, that other name, and its rows."""
    users: dict[tuple[str, str], list[Example]] = {}
    for example in examples:
        intents = [("intent", name or "") for name in _meaning(example)[0]]
        for label in dict.fromkeys(
            [*intents, *(("slot", s.name) for s in (*example.slots, *example.excluded))]
        ):
            users.setdefault(label, []).append(example)
    usual: dict[tuple[str, str], str] = {}
    for (kind, name), found in sorted(users.items(), key=lambda item: -len(item[1])):
        if (twin := usual.setdefault((kind, key(name)), name)) != name:
            yield kind, name, twin, found


def case_twins(examples: Sequence[Example]) -> Iterator[Finding]:
    """`Greet` beside `greet` is more likely a slip than two labels, and only the user can say."""
    for kind, name, twin, found in _twins(examples, str.casefold):
        yield Finding("spelling", f"the {kind} {name!r} is {twin!r} in other rows; spell it one way", found)


def _near_twins(examples: Sequence[Example]) -> Iterator[Finding]:
    def letters(name: str) -> str:
        return "".join(re.split(r"[\s_.-]", unicodedata.normalize("NFKC", name).casefold())) or name

    for kind, name, twin, found in _twins(examples, letters):
        if name.casefold() != twin.casefold():
            yield Finding(
                "near-label", f"the {kind} {name!r} is another label than {twin!r} in other rows", found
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


def _untyped(examples: Sequence[Example], settled: Collection[str], language: str) -> Iterator[Finding]:
    said: dict[str, dict[str, Example]] = {}
    for example in examples:
        for span in example.slots:
            if span.name not in settled and example.text:
                said.setdefault(span.name, {}).setdefault(example.text[span.start : span.end], example)

    def reads_as(kind: SlotType, text: str) -> bool:
        if not (found := read_text(kind, text, context)):
            return False
        if kind == "code":  # Words spell a code too, but are more often a name.
            return any(map(str.isdigit, code := str(found.value))) and not re.search(r"[^\W\d]{5}", code)
        # Neither 007 nor "5 Elm Street" is an amount.
        return kind not in ("number", "ordinal") or not (
            re.match(r"0[0-9]", text) or " " in (found.unit or "")
        )

    context = Context(load_language(language), NO_SETTINGS, ANY_TIME)
    kinds = [kind for kind in _SUGGESTED if not unreadable(kind, language)]
    for slot, texts in said.items():
        fitting = (kind for kind in kinds if all(reads_as(kind, text) for text in texts))
        if len(texts) > 1 and (kind := next(fitting, None)):
            message = f"every example of slot {slot!r} reads as the type {kind}; to get values and not text, "
            yield Finding(
                "type", message + f"train with --set slots.{slot}.type={kind}", list(texts.values())
            )


def _bare(rows: Sequence[_Row]) -> Iterator[Finding]:
    marked: dict[Forms, tuple[str, Example]] = {}
    for example, words, _ in rows:
        for span in example.slots:
            value = tuple(word.form for word in words if word.start < span.end and span.start < word.end)
            marked.setdefault(value, (span.name, example))
    bare: dict[Forms, dict[int, Example]] = {}
    for number, (example, words, forms) in enumerate(rows):
        spans = (*example.slots, *example.excluded)
        free = [not any(w.start < s.end and s.start < w.end for s in spans) for w in words]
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
    compared: Counter[Forms] = Counter()
    for row in {(row.forms, row.example.intent): row for row in reversed(rows)}.values():
        compared[row.forms] += 1
        if compared[row.forms] > _MAX_RIVALS:
            continue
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
            if len(rivals) < _MAX_RIVALS:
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
