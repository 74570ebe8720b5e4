"""`meant compare`"""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table

import meant
from meant.cli.files import check_output, write_file
from meant.cli.options import DataArgument, RecogniserOption
from meant.evaluation.compare import Changes
from meant.evaluation.compare import compare as compare_models
from meant.evaluation.compare_report import (
    CAPTION,
    HEADER,
    advice,
    metric_rows,
    render_comparison,
    sentence_lists,
)
from meant.evaluation.decisions import Verdict
from meant.evaluation.markup import counted
from meant.evaluation.meanings import best_guess
from meant.evaluation.sentences import NO_WORDS, OUT_OF_SCOPE
from meant.text.controls import printable

_SHOWN = 5


def compare(
    old: Annotated[Path, typer.Argument(help="The model folder in use.")],
    new: Annotated[Path, typer.Argument(help="The model folder that may replace it.")],
    data: DataArgument,
    as_json: Annotated[bool, typer.Option("--json", help="Print the comparison as JSON.")] = False,
    report: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write an HTML report.")] = None,
    fail_if_worse: Annotated[
        bool, typer.Option("--fail-if-worse", help="Exit with 1 if a score is worse beyond chance.")
    ] = False,
    recogniser: RecogniserOption = None,
) -> None:
    """Say whether a new model is better than the old one, on examples that neither was trained on."""
    examples = meant.read_examples(*data)
    if report:
        check_output(report, examples)
    parsers = meant.load(old), meant.load(new)
    comparison = compare_models(*parsers, examples, recogniser=meant.Recogniser(recogniser))
    if as_json:
        print(json.dumps(comparison.to_dict()))
    else:
        for name, changes in comparison.sections.items():
            _show(name, changes)
        print(CAPTION, advice(comparison), sep="\n\n")
    if report:
        names = [path.resolve().name for path in (old, new)]
        if names[0] == names[1]:
            names = [str(old), str(new)]
        write_file(report, render_comparison(comparison, *names))
    if fail_if_worse and comparison.outcome == "worse":
        print(f"Worse beyond chance: {', '.join(comparison.metrics_that_are('worse'))}", file=sys.stderr)
        raise typer.Exit(1)


def _show(section: str, changes: Changes) -> None:
    table = Table(f"{section}, {counted(changes.count, 'answer')}", *HEADER, box=None, pad_edge=False)
    for row in metric_rows(changes):
        table.add_row(*row)
    Console(markup=False, highlight=False).print(table)
    lines = [f"Intents that got worse: {len(changes.worse_intents):,}"] + [
        f"  {c.intent or OUT_OF_SCOPE}: of {c.answers:,}, intent right {c.old:,} to {c.new:,}, "
        f"wholly right {c.old_wholly:,} to {c.new_wholly:,}"
        for c in changes.worse_intents[:_SHOWN]
    ]
    for title, pairs in sentence_lists(changes).items():
        lines.append(f"{title}: {len(pairs):,}")
        said = (f'  "{new.result.text}": was {_answer(old)}; now {_answer(new)}' for old, new in pairs)
        lines += list(dict.fromkeys(said))[:_SHOWN]
    print("", *map(printable, lines), "", sep="\n")


def _answer(verdict: Verdict) -> str:
    parts = {
        "intent": verdict.intent,
        "commands": verdict.commands,
        "negation": verdict.negation,
        "slots": verdict.slots.is_exact and verdict.excluded.is_exact,
    }
    wrong = next((f", wrong {part}" for part, right in parts.items() if not right), "")
    if verdict.example.intent is None:
        wrong = "" if verdict.rejected else ", but out of scope"
    return f"{best_guess(verdict.result) or NO_WORDS} ({verdict.result.decision}{wrong})"
