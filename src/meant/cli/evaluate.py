"""`meant evaluate`"""

import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

import meant
from meant.cli.display import show_evaluation
from meant.cli.options import DataArgument, ForceOption, ModelArgument, RecogniserOption
from meant.cli.reports import ReportOption, report_output
from meant.errors import MeantError
from meant.evaluation.calls import play_calls
from meant.evaluation.evaluate import Evaluation
from meant.evaluation.metrics import METRICS
from meant.evaluation.report import render_report

_SECTIONS = ("text", "heard", "misheard", "audio")
_METRICS = (
    "served",
    *METRICS,
    "value_accuracy",
    "wholly_right",
    "count",
    "accepted",
    "labelled_right",
    "out_of_scope.rejected",
    *(f"{kind}.{key}" for kind in ("negated", "excluded", "commands") for key in ("found", "wholly_right")),
)


def evaluate(
    model: ModelArgument,
    data: DataArgument,
    as_json: Annotated[bool, typer.Option("--json", help="Print the scores as JSON.")] = False,
    minimums: Annotated[
        list[str] | None,
        typer.Option("--min", metavar="METRIC=VALUE", help="Exit with 1 below this, as in heard.intent=80."),
    ] = None,
    mishear: Annotated[
        float | None,
        typer.Option(metavar="RATE", help="Also score the text with this share of words garbled."),
    ] = None,
    dialogue: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also play a call from each row through this dialogue."),
    ] = None,
    report: ReportOption = None,
    force: ForceOption = False,
    recogniser: RecogniserOption = None,
) -> None:
    """Score a model on typed text, on what a recogniser heard, and on recordings."""
    floors = [_floor(minimum) for minimum in minimums or ()]
    examples = meant.read_examples(*data).for_split("test")
    options = {"misheard": ("--mishear", mishear), "dialogue": ("--dialogue", dialogue)}
    for section, _, _ in floors:
        if section in options and options[section][1] is None:
            raise MeantError(f"--min asks about `{section}`, which needs {options[section][0]}")
        if section not in options and not any(getattr(example, section) for example in examples):
            raise MeantError(f"--min asks about `{section}`, but no example has it")
    output = report and report_output(report, force, examples, model)

    parser = meant.load(model)
    calls = play_calls(meant.Dialogue(parser, dialogue), examples) if dialogue else None
    evaluation = meant.evaluate(parser, examples, mishear=mishear, recogniser=meant.Recogniser(recogniser))
    evaluation = replace(evaluation, dialogue=calls)
    if as_json:
        print(json.dumps(evaluation.to_dict()))
    else:
        show_evaluation(evaluation)
    if output:
        output.write(render_report(evaluation, model.resolve().name, [path.name for path in data]))

    misses = [
        f"{section}.{metric} is {value:g}, below the minimum of {floor:g}"
        for section, metric, floor in floors
        if (value := _score(evaluation, section, metric)) < floor
    ]
    if misses:
        print("\n".join(misses), file=sys.stderr)
        raise typer.Exit(1)


def _score(evaluation: Evaluation, section: str, metric: str) -> float:
    found: Any = evaluation
    for key in (section, *metric.split(".")):
        if (found := getattr(found, key)) is None:
            raise MeantError(f"--min asks about {section}.{metric}, but no example has what that scores")
    return float(found)


def _floor(minimum: str) -> tuple[str, str, float]:
    name, _, value = (part.strip() for part in minimum.partition("="))
    section, _, metric = name.partition(".")
    if (section not in _SECTIONS or metric not in _METRICS) and name != "dialogue.done":
        raise MeantError(
            f"--min: unknown metric {name!r}; name a section and a metric, as in heard.intent. "
            f"The sections are {', '.join(_SECTIONS)}; the metrics are {', '.join(_METRICS)}. "
            "There is also dialogue.done"
        )
    if not value.replace(".", "", 1).isdecimal():
        raise MeantError(f"--min: {minimum!r} needs a number, as in {name}=80")
    return section, metric, float(value)
