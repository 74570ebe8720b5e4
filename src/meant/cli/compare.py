"""`meant compare`"""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

import meant
from meant.cli.display import show_table
from meant.cli.options import DataArgument, ForceOption, RecogniserOption
from meant.cli.reports import ReportOption, report_output
from meant.evaluation.caveats import Caveat
from meant.evaluation.compare import Comparison
from meant.evaluation.compare import compare as compare_models
from meant.evaluation.decisions import OUTCOMES, Verdict
from meant.evaluation.meanings import NO_WORDS, best_guess
from meant.evaluation.outcomes import MOVES
from meant.evaluation.report import render_comparison
from meant.evaluation.summary import SECTIONS, TITLES
from meant.pages.wording import counted
from meant.text.controls import printable

_SHOWN = 5


def compare(
    old: Annotated[Path, typer.Argument(help="The model folder in use.")],
    new: Annotated[Path, typer.Argument(help="The model folder that may replace it.")],
    data: DataArgument,
    as_json: Annotated[bool, typer.Option("--json", help="Print the comparison as JSON.")] = False,
    report: ReportOption = None,
    force: ForceOption = False,
    fail_if_worse: Annotated[
        bool, typer.Option("--fail-if-worse", help="Exit with 1 where the advice is not to ship.")
    ] = False,
    recogniser: RecogniserOption = None,
) -> None:
    """Say whether a new model is better than the old one, on examples that neither was trained on."""
    examples = meant.read_examples(*data)
    output = report and report_output(report, force, examples, old, new)
    parsers = meant.load(old), meant.load(new)
    comparison = compare_models(*parsers, examples, recogniser=meant.Recogniser(recogniser))
    if as_json:
        print(json.dumps(comparison.to_dict()))
    else:
        for name in comparison.sections:
            _show(comparison, name)
        print(_advice(comparison))
    if output:
        names = [path.resolve().name for path in (old, new)]
        if names[0] == names[1]:
            names = [str(old), str(new)]
        output.write(render_comparison(comparison, names[0], names[1], [path.name for path in data]))
    if fail_if_worse and comparison.outcome in ("worse", "unfair"):
        print(_advice(comparison) if as_json else comparison.advice, file=sys.stderr)
        raise typer.Exit(1)


def _advice(comparison: Comparison) -> str:
    lines = [comparison.advice]
    for finding in comparison.findings:
        lists = ", ".join(f"“{MOVES[move].title}”" for move in finding.moves)
        lines.append(f"  {Caveat(finding.text, finding.rows)}.{lists and f' See {lists}.'}")
    return "\n".join(map(printable, lines))


def _show(comparison: Comparison, section: str) -> None:
    table = comparison.sections[section]
    show_table(
        [f"{SECTIONS[section]}, {counted(len(table.pairs), 'answer')}", "old", "new"],
        ([OUTCOMES[outcome], *counts] for outcome, counts in table.tally().items()),
    )
    print()
    show_table(
        ["Per cent", "old", "new", "change (95% interval)", ""],
        (
            [
                TITLES[name],
                f"{old:.1f}",
                f"{new:.1f}",
                f"{by:+.1f} ({low:+.1f} to {high:+.1f})",
                outcome.replace("same", ""),
            ]
            for name, (old, new, by, (low, high), outcome) in comparison.changes[section].items()
        ),
    )
    worse = table.worse_intents()
    lines = [f"Intents that got worse: {len(worse):,}"] + [
        f"  {c.intent}: of {c.answers:,}, intent right {c.old:,} to {c.new:,}, "
        f"wholly right {c.old_wholly:,} to {c.new_wholly:,}, served {c.old_served:,} to {c.new_served:,}"
        for c in worse[:_SHOWN]
    ]
    for name, move in MOVES.items():
        if pairs := table.moved(name):
            said = (f'  "{new.result.text}": was {_answer(old)}; now {_answer(new)}' for old, new in pairs)
            lines += [f"{move.title}: {len(pairs):,}", *list(dict.fromkeys(said))[:_SHOWN]]
    print("", *map(printable, lines), "", sep="\n")


def _answer(verdict: Verdict) -> str:
    parts = {"commands": verdict.commands, "negation": verdict.negation, "slots": verdict.wholly_right}
    wrong = next((f" in its {part}" for part, right in parts.items() if verdict.intent and not right), "")
    outcome = OUTCOMES[verdict.outcome].lower().replace("wrong", f"wrong{wrong}")
    return f"{best_guess(verdict.result) or NO_WORDS} ({outcome})"
