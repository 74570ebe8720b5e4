"""Results and scores as people read them."""

import unicodedata
from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from meant.evaluation.calls import Calls
from meant.evaluation.evaluate import Evaluation
from meant.evaluation.summary import CALL_OUTCOMES, CAPTION, call_rows, score_rows
from meant.pages.wording import REASONS, REPLIES, counted, value_text
from meant.parse.result import Result
from meant.text.controls import printable

_COLOURS = {"accept": "green", "confirm": "yellow", "reject": "red"}
_RUNNER_UP_FROM = 0.05
_FAILURES_SHOWN = 2


def _console() -> Console:
    return Console(markup=False, emoji=False, highlight=False)


def show_result(result: Result) -> None:
    """For each command, its words with the slots marked, then the intent and the decision."""
    for command in result.commands or [result]:
        _show_command(command)
    if result.reply:
        print(f"  {REPLIES[result.reply]}.")


def _show_command(result: Result) -> None:
    sentence, position = Text(), result.start or 0
    for slot in sorted((*result.slots, *result.excluded), key=lambda slot: slot.start):
        label = ", ".join(part for part in (slot.name, slot.role, slot.group) if part)
        if slot.alternatives or slot.value != unicodedata.normalize("NFC", slot.text):
            label += f" = {' or '.join(map(value_text, (slot.value, *slot.alternatives)))}"
        label = f"not {label}" if slot in result.excluded else label
        sentence.append(printable(result.text[position : slot.start]))
        sentence.append(f"[{printable(slot.text)}]", "bold cyan").append(f"({printable(label)})", "dim")
        position = max(position, slot.end)
    sentence.append(printable(result.text[position : result.end]))

    verdict = Text("  ").append(printable(result.intent or "no intent"), "bold")
    verdict.append(", negated" * result.negated, "bold")
    verdict.append(f"  {result.confidence:.0%}  ").append(result.decision, _COLOURS[result.decision])
    others = [
        item for item in result.ranking if item.intent != result.intent and item.confidence >= _RUNNER_UP_FROM
    ]
    if others:
        verdict.append(
            printable(f"  (or {', '.join(f'{o.intent} {o.confidence:.0%}' for o in others)})"), "dim"
        )
    for line in _reasons(result):
        verdict.append(f"\n  {printable(line)}", "yellow")
    _console().print(sentence, verdict, sep="\n", soft_wrap=True)


def _reasons(result: Result) -> list[str]:
    """Each in words, with its slot and what is known of it."""
    lines = []
    for reason in result.reasons:
        slot = next((s for s in result.slots if (s.name, s.start) == (reason.slot, reason.start)), None)
        words = result.text[reason.start : reason.end] if reason.end else ""
        about = " ".join(filter(None, (reason.slot, words and f'"{words}"')))
        doubt = f" ({slot.doubt})" if slot and slot.doubt else ""
        lines.append(f"{REASONS[reason.code]}{about and ': '}{about}{doubt}.")
    return lines


def show_table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    table = Table(header[0], *(Column(title, no_wrap=True) for title in header[1:]), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(printable(str(cell)) for cell in row))
    _console().print(table)


def show_evaluation(evaluation: Evaluation) -> None:
    sections = evaluation.sections
    show_table(["", *sections], ([title, *cells] for title, cells in score_rows(evaluation).items()))
    print(CAPTION)
    for name, section in sections.items():
        if section.reasons:
            print()
            show_table(
                [f"Why answers were not accepted ({name})", "all", "right"],
                (
                    [REASONS[code], n, section.reasons_when_right.get(code, 0)]
                    for code, n in section.reasons.items()
                ),
            )
        if section.confusions:
            print(f"\nMost confused intents ({name}):")
        for expected, predicted, times in section.confusions[:5]:
            print(printable(f"{times:>5}  {expected} taken for {predicted or 'nothing'}"))
    if evaluation.dialogue:
        _show_calls(evaluation.dialogue)


def _show_calls(calls: Calls) -> None:
    header, *rows = call_rows(calls).items()
    print()
    show_table(header, rows)
    for call in calls.failures[:_FAILURES_SHOWN]:
        lines = [
            f"{CALL_OUTCOMES[call.outcome]}, from {call.place}:",
            *(f"  {line}" for line in call.transcript),
        ]
        print("", *map(printable, lines), sep="\n")
    if more := len(calls.failures[_FAILURES_SHOWN:]):
        print(f"\n--report lists the {counted(more, 'other call')} that failed.")
