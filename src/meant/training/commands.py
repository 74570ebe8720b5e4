"""Examples that are labelled as several commands, as negated or as ruling a value out.

Such a label does not say which words are the cues, so that is worked out here.
"""

import logging
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, permutations

from meant.data.examples import Example
from meant.lang.cues import Cues, Entries, every
from meant.text.tags import Cue, covered_words
from meant.text.words import Forms, split_words, word_forms

logger = logging.getLogger(__name__)

Marked = tuple[Example, list[int]]
"""An example with the cue of each word."""


def separate(examples: Sequence[Example], cues: Cues | None) -> tuple[list[Example], list[Marked]]:
    """The plain commands, and the examples that teach cues. Without cues, `a+b` is an intent of its own."""
    plain = [e for e in examples if not (e.commands or e.negated or e.excluded)]
    counts: dict[str | None, Counter[str]] = {}
    for example in plain:
        counts.setdefault(example.intent, Counter()).update(word_forms(example.text))
    marked = []
    for example in examples:
        found = None
        if example.negated or example.excluded:
            found = _mark(example, cues) if cues and not example.commands else None
        elif not example.commands:
            continue
        elif not cues:
            plain.append(replace(example, intent="+".join(example.commands), commands=()))
            continue
        elif len(word_forms(example.text)) >= len(example.commands):
            parts, found = _split(example, cues, counts)
            plain += parts
        if found:
            marked.append((example, found))
        else:
            logger.warning(f"{example.place}: the cue is not among this language's, so the row is left out")
    return plain, marked


def _phrases_in(forms: Forms, entries: Entries) -> list[range]:
    phrases = set(every(entries))
    spans = (range(a, b) for a in range(len(forms)) for b in range(a + 1, min(len(forms), a + 8) + 1))
    return [span for span in spans if forms[span.start : span.stop] in phrases]


def _mark(example: Example, cues: Cues) -> list[int] | None:
    words = split_words(example.text)
    found: list[int] = [Cue.KEEP] * len(words)
    for span in _phrases_in(word_forms(example.text), cues.negative_words):
        found[span.start : span.stop] = [Cue.NEGATION if example.negated else Cue.EXCLUSION] * len(span)
    for slot in example.excluded:
        for i in covered_words(words, slot.start, slot.end):
            found[i] = Cue.EXCLUDED
    return found if Cue.NEGATION in found or not example.negated else None


def _split(
    example: Example, cues: Cues, counts: dict[str | None, Counter[str]]
) -> tuple[list[Example], list[int]]:
    """Cut where naive Bayes best tells the intents apart, by preference at a join and never in a slot."""
    words, forms = split_words(example.text), word_forms(example.text)
    slots = [covered_words(words, slot.start, slot.end) for slot in example.slots]
    joins = [j for j in _phrases_in(forms, cues.joins) if not any(set(j) & set(slot) for slot in slots)]

    def likelihood(intent: str, word: str) -> float:
        own = counts.get(intent, Counter())
        return math.log((own[word] + 0.1) / (own.total() + 100))

    def best_cuts(order: Sequence[str]) -> tuple[float, list[range]]:
        # For each position at which the next command may start: the best score so far, and its cuts.
        paths: dict[int, tuple[float, list[range]]] = {0: (0.0, [])}
        for number, intent in enumerate(order, 1):
            gains = [likelihood(intent, w) - max(likelihood(other, w) for other in order) for w in forms]
            cuts = [*joins, *(range(i, i) for i in range(len(forms)))]
            options = [
                (score + sum(gains[start : cut.start]) + _cut_score(cut, slots), [*made, cut])
                for start, (score, made) in paths.items()
                for cut in (cuts if number < len(order) else [range(len(forms), len(forms))])
                if cut.start > start
            ]
            paths = {made[-1].stop: (score, made) for score, made in sorted(options, key=lambda o: o[0])}
        return paths[len(forms)]

    # Rasa's `a+b` does not promise the order of speech.
    orders = permutations(example.commands) if len(example.commands) <= 3 else [example.commands]
    (_, cuts), order = max(((best_cuts(order), order) for order in orders), key=lambda found: found[0][0])
    found: list[int] = [Cue.KEEP] * len(forms)
    for cut in cuts[:-1]:
        found[cut.start : cut.start + max(1, len(cut))] = [Cue.JOIN] * len(cut) or [Cue.START]
    parts = []
    for intent, (before, after) in zip(order, pairwise([range(0), *cuts]), strict=True):
        start, end = words[before.stop].start, words[after.start - 1].end
        inside = [s for s in example.slots if start <= s.start and s.end <= end]
        moved = tuple(replace(s, start=s.start - start, end=s.end - start) for s in inside)
        parts.append(
            replace(example, text=example.text[start:end], intent=intent, slots=moved, heard=(), commands=())
        )
    return parts, found


def _cut_score(cut: range, slots: Sequence[range]) -> float:
    return (
        -100.0
        if any(slot.start < cut.start < slot.stop for slot in slots)
        else 4.0 * bool(cut) + len(cut) / 2
    )
