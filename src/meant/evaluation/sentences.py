"""Sentences as the reports list them: what was said, what was expected and what was found."""

import json
from collections.abc import Callable, Hashable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from meant.data.examples import SlotLabel
from meant.evaluation.decisions import Verdict
from meant.evaluation.markup import counted, long_table, note, quoted, text
from meant.evaluation.meanings import best_guess, label_text
from meant.text.alignment import align
from meant.text.words import word_forms

MAX_LISTED = 300
NO_WORDS, OUT_OF_SCOPE = "(no words)", "(out of scope)"

Item = TypeVar("Item")


def sentence_table(verdicts: Sequence[Verdict], limit: int = MAX_LISTED) -> str:
    return list_answers(
        verdicts, lambda v: [v], ["Expected", "Found"], lambda v: [expected_cell(v), found_cell(v)], limit
    )


def list_answers(
    items: Sequence[Item],
    verdicts_of: Callable[[Item], Sequence[Verdict]],
    header: Sequence[str],
    cells: Callable[[Item], Iterable[str]],
    limit: int = MAX_LISTED,
) -> str:
    """Recordings of a sentence that were heard and answered alike share a row, which counts them."""
    alike: dict[Hashable, list[Item]] = {}
    for item in items:
        answers = [(v.result.text, best_guess(v.result), v.result.decision) for v in verdicts_of(item)]
        alike.setdefault((id(verdicts_of(item)[0].example), *answers), []).append(item)
    listed = list(alike.values())[:limit]
    rows = [[_sentence_cell(verdicts_of(same[0])[-1], len(same)), *cells(same[0])] for same in listed]
    left_out = len(items) - sum(map(len, listed))
    return long_table(["Sentence", *header], rows, "sentences stacked") + (
        note(f"Not listed: {counted(left_out, 'more answer')}.") if left_out else ""
    )


def _sentence_cell(verdict: Verdict, times: int) -> str:
    example = verdict.example
    place = quoted(f"{Path(example.file).name}:{example.line}") if example.file else ""
    repeats = f" · {times:,} recordings" if times > 1 else ""
    return f"{_aligned(example.text, verdict.result.text)}<small>{place}{repeats}</small>"


def _aligned(typed: str, transcript: str) -> str:
    """What was said above what was heard, word by word."""
    if typed in ("", transcript):
        return f'<div dir="auto">{text(transcript)}</div>'
    said, heard, pairs = word_forms(typed), word_forms(transcript), []
    for i, j in align(said, heard):
        top, bottom = "·" if i is None else text(said[i]), "·" if j is None else text(heard[j])
        first, second = ("span", "span") if top == bottom else ("del", "ins")
        pairs.append(f'<span class="pair"><{first}>{top}</{first}><{second}>{bottom}</{second}></span>')
    return f'<div dir="auto">{"".join(pairs)}</div>'


def _slot(label: SlotLabel, words: str, value: str | None, is_excluded: bool) -> str:
    shown = " → ".join(quoted(part) for part in (words, value) if part)
    return f"<br>{quoted(label_text(label))} {'is not' if is_excluded else '='} {shown}"


def _json(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _intents(names: Iterable[str], negated: bool) -> str:
    return ", then ".join(f"<b>{quoted(name)}</b>" for name in names) + (", negated" if negated else "")


def expected_cell(verdict: Verdict) -> str:
    """With the slots that were missed."""
    example = verdict.example
    return _intents(example.commands or [example.intent or OUT_OF_SCOPE], example.negated) + "".join(
        _slot(
            span.label,
            words := example.text[span.start : span.end],
            None if span.value in (None, words) else _json(span.value),
            match is verdict.excluded,
        )
        for match in (verdict.slots, verdict.excluded)
        for span in match.missed
    )


def found_cell(verdict: Verdict) -> str:
    """With the decision, and the slots that match no labelled one."""
    result = verdict.result
    parts = result.commands or (result,)
    slots = "".join(
        _slot(
            SlotLabel(slot.name, slot.role, slot.group),
            slot.text,
            None if slot.value == slot.text else _json(slot.value),
            match is verdict.excluded,
        )
        for match in (verdict.slots, verdict.excluded)
        for slot in match.extra
    )
    intents = _intents((best_guess(part) or NO_WORDS for part in parts), any(part.negated for part in parts))
    return (
        f'{intents} <span class="{result.decision}">{result.decision} {result.confidence:.0%}</span>{slots}'
    )
