"""`meant evaluate`"""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

import meant
from meant.cli.display import show_evaluation
from meant.errors import MeantError
from meant.evaluation.metrics import METRICS

_NAMES = [
    f"{section}.{metric}"
    for section in ("text", "heard", "misheard")
    for metric in (*METRICS, "count", "accepted")
]


def evaluate(
    model: Annotated[Path, typer.Argument(help="A model folder.")],
    data: Annotated[list[Path], typer.Argument(help="Files or folders of examples.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the scores as JSON.")] = False,
    minimums: Annotated[
        list[str] | None,
        typer.Option("--min", metavar="METRIC=VALUE", help="Exit with 1 below this, as in heard.intent=80."),
    ] = None,
    mishear: Annotated[
        float | None,
        typer.Option(metavar="RATE", help="Also score the text with this share of words garbled."),
    ] = None,
) -> None:
    """Score a model on typed text and on what a recogniser heard."""
    floors = [_floor(minimum) for minimum in minimums or ()]
    examples = meant.read_examples(*data)
    if any(section == "heard" for section, _, _ in floors) and not any(example.heard for example in examples):
        raise MeantError("--min asks about `heard`, but no example has it")
    if any(section == "misheard" for section, _, _ in floors) and mishear is None:
        raise MeantError("--min asks about `misheard`, which needs --mishear")

    evaluation = meant.evaluate(meant.load(model), examples, mishear=mishear)
    if as_json:
        print(json.dumps(evaluation.to_dict()))
    else:
        show_evaluation(evaluation)

    misses = [
        f"{section}.{metric} is {value:g}, below the minimum of {floor:g}"
        for section, metric, floor in floors
        if (value := getattr(evaluation.sections[section], metric)) < floor
    ]
    if misses:
        print("\n".join(misses), file=sys.stderr)
        raise typer.Exit(1)


def _floor(minimum: str) -> tuple[str, str, float]:
    name, _, value = (part.strip() for part in minimum.partition("="))
    if name not in _NAMES:
        raise MeantError(f"--min: unknown metric {name!r}; the metrics are {', '.join(_NAMES)}")
    if not value.replace(".", "", 1).isdecimal():
        raise MeantError(f"--min: {minimum!r} needs a number, as in {name}=80")
    section, metric = name.split(".")
    return section, metric, float(value)
