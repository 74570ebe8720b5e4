"""Sentences as the reports list them."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from meant.evaluation.decisions import Verdict
from meant.evaluation.meanings import best_guess
from meant.evaluation.outcomes import Pair
from meant.text.alignment import align
from meant.text.words import word_forms

MAX_LISTED = 300


class Row(NamedTuple):
    verdicts: Sequence[Verdict]
    """Each model's."""
    recordings: int


def listed(answers: Sequence[Verdict | Pair]) -> list[Row]:
    """Recordings of a sentence that were heard and answered alike share a row."""
    rows: dict[Hashable, Row] = {}
    for answer in answers:
        verdicts = answer if isinstance(answer, Pair) else [answer]
        key = id(verdicts[0].example), *((v.result.text, best_guess(v.result), v.outcome) for v in verdicts)
        rows[key] = Row(verdicts, 1 + rows[key].recordings if key in rows else 1)
    return list(rows.values())


def aligned(verdict: Verdict) -> list[tuple[str, str]]:
    """What was said beside what was heard, word by word. Empty where there is nothing to tell apart."""
    typed, transcript = verdict.example.text, verdict.result.text
    if typed in ("", transcript):
        return []
    said, heard = word_forms(typed), word_forms(transcript)
    return [("·" if i is None else said[i], "·" if j is None else heard[j]) for i, j in align(said, heard)]
