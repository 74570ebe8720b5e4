"""Results and scores as people read them."""

import json
import unicodedata

from rich.console import Console
from rich.table import Table
from rich.text import Text

from meant.evaluation.evaluate import Evaluation
from meant.evaluation.summary import CAPTION, score_rows
from meant.parse.result import Result
from meant.text.controls import printable as printable

_COLOURS = {"accept": "green", "confirm": "yellow", "reject": "red"}
_RUNNER_UP_FROM = 0.05


def _console() -> Console:
    return Console(markup=False, emoji=False, highlight=False)


def show_result(result: Result) -> None:
    """For each command, its words with the slots marked, then the intent and the decision."""
    for command in result.commands or [result]:
        _show_command(command)


def _show_command(result: Result) -> None:
    sentence, position = Text(), result.start or 0
    for slot in sorted((*result.slots, *result.excluded), key=lambda slot: slot.start):
        label = ", ".join(part for part in (slot.name, slot.role, slot.group) if part)
        if slot.value != unicodedata.normalize("NFC", slot.text):
            label += f" = {json.dumps(slot.value, ensure_ascii=False)}"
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
    for slot in result.slots:
        if slot.doubt:
            verdict.append("\n  " + printable(f"{slot.name}: {slot.doubt}"), "yellow")
    _console().print(sentence, verdict, sep="\n", soft_wrap=True)


def show_evaluation(evaluation: Evaluation) -> None:
    sections = evaluation.sections
    table = Table("", *sections, box=None, caption=CAPTION, caption_justify="left")
    for row in score_rows(evaluation):
        table.add_row(*row)
    console = _console()
    console.print(table)
    for name, section in sections.items():
        if section.confusions:
            console.print(f"\nMost confused intents ({name}):")
        for expected, predicted, times in section.confusions[:5]:
            console.print(
                printable(f"{times:>5}  {expected} taken for {predicted or 'nothing'}"), soft_wrap=True
            )
