"""Results and scores as people read them."""

import json
import unicodedata

import regex
from rich.console import Console
from rich.table import Table
from rich.text import Text

from meant.evaluation.evaluate import Evaluation, Section
from meant.runtime.result import Result

_CONTROLS = regex.compile(r"[\p{Cc}\u202a-\u202e\u2066-\u2069]")
_COLOURS = {"accept": "green", "confirm": "yellow", "reject": "red"}
_TITLES = {"intent": "Intent accuracy", "slot_f1": "Slot F1", "slu_f1": "SLU-F1", "overall": "Overall"}
_DECISIONS = {
    "accepted": "Accepted",
    "confirmed": "To confirm",
    "rejected": "Rejected",
    "accepted_error": "Error among accepted",
}
_RUNNER_UP_FROM = 0.05


def printable(text: str) -> str:
    """Users' text with its control characters spelt out, so that it cannot steer a terminal."""
    return _CONTROLS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def _console() -> Console:
    return Console(markup=False, emoji=False, highlight=False)


def show_result(result: Result) -> None:
    """The sentence with its slots marked, then the intent and the decision."""
    sentence, position = Text(), 0
    for slot in result.slots:
        label = ", ".join(part for part in (slot.name, slot.role, slot.group) if part)
        if slot.value != unicodedata.normalize("NFC", slot.text):
            label += f" = {json.dumps(slot.value, ensure_ascii=False)}"
        sentence.append(printable(result.text[position : slot.start]))
        sentence.append(f"[{printable(slot.text)}]", "bold cyan").append(f"({printable(label)})", "dim")
        position = slot.end
    sentence.append(printable(result.text[position:]))

    verdict = Text("  ").append(printable(result.intent or "no intent"), "bold")
    verdict.append(f"  {result.confidence:.0%}  ").append(result.decision, _COLOURS[result.decision])
    others = [
        item for item in result.ranking if item.intent != result.intent and item.confidence >= _RUNNER_UP_FROM
    ]
    if others:
        verdict.append(
            printable(f"  (or {', '.join(f'{o.intent} {o.confidence:.0%}' for o in others)})"), "dim"
        )
    _console().print(sentence, verdict, sep="\n", soft_wrap=True)


def show_evaluation(evaluation: Evaluation) -> None:
    sections = evaluation.sections
    table = Table("", *sections, box=None, caption="Per cent, with 95% intervals.", caption_justify="left")
    table.add_row("Count", *(f"{section.count:,}" for section in sections.values()))
    for metric, title in _TITLES.items():
        if evaluation.text.count and (evaluation.text.slot_count or not metric.endswith("f1")):
            table.add_row(title, *(_with_interval(section, metric) for section in sections.values()))
    if len(sections) > 1:
        table.add_row(
            "Word error rate", *("" if s.wer is None else f"{s.wer:.1f}" for s in sections.values())
        )
    for name, title in _DECISIONS.items():
        table.add_row(title, *(f"{getattr(section, name):.1f}" for section in sections.values()))
    table.add_row("Calibration error", *(f"{100 * s.calibration_error:.1f}" for s in sections.values()))
    if evaluation.text.out_of_scope:
        outside = (section.out_of_scope for section in sections.values())
        table.add_row(
            "Out of scope, rejected", *(f"{o.rejected:.1f} of {o.count:,}" if o else "" for o in outside)
        )
    console = _console()
    console.print(table)
    for name, section in sections.items():
        if section.confusions:
            console.print(f"\nMost confused intents ({name}):")
        for expected, predicted, times in section.confusions[:5]:
            console.print(
                printable(f"{times:>5}  {expected} taken for {predicted or 'nothing'}"), soft_wrap=True
            )


def _with_interval(section: Section, metric: str) -> str:
    low, high = section.intervals[metric]
    return f"{getattr(section, metric):.1f} ({low:.1f} to {high:.1f})"
