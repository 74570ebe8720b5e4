"""`meant calibrate`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

import meant
from meant.cli.options import ForceOption, ModelArgument
from meant.errors import BudgetNotMet
from meant.evaluation.requests import requests_for
from meant.text.controls import printable


def calibrate(
    model: ModelArgument,
    output: Annotated[Path, typer.Option(help="The model folder to write.")],
    data: Annotated[
        list[Path] | None, typer.Argument(help="Examples that the model was not trained on.")
    ] = None,
    logs: Annotated[
        bool, typer.Option("--logs", help="The files are unlabelled requests, such as the server's log.")
    ] = False,
    max_error: Annotated[
        float | None, typer.Option(help="An error budget: the share of accepted results that may be wrong.")
    ] = None,
    overall: Annotated[
        bool | None,
        typer.Option(
            "--overall/--intents-only", help="Whether a wrong or missed slot counts. By default it does."
        ),
    ] = None,
    force: ForceOption = False,
) -> None:
    """Fit a model's confidence to your own traffic, and maybe set it to an error budget."""
    examples = meant.read_examples(*data) if data and not logs else None
    try:
        parser = meant.calibrate(
            meant.load(model),
            examples,
            output,
            max_error=max_error,
            overall=overall,
            logs=data if logs else None,
            force=force,
        )
    except BudgetNotMet as error:
        print(f"Nothing written: {error}.", file=sys.stderr)
        raise typer.Exit(1) from None
    manifest, selector = parser.model.manifest, parser.model.selector
    fitted = f"to traffic of which {selector.out_of_scope_share:.0%} is out of scope"
    if logs:
        fitted = f"to these logs, which add {selector.level:+.1f} to its log odds"
    print(f"Saved {printable(str(output))}, with its confidence set {fitted}.")
    if examples:
        results = parser.parse_many(request for _, request in requests_for(parser, examples.for_split("dev")))
        accepted = sum(result.decision == "accept" for result in results) / len(results)
        of = (
            f"an overall confidence of {manifest.overall_from:g}"
            if manifest.overall_from
            else f"a confidence of {manifest.accept_from:g}"
        )
        print(f"It accepts from {of}: {accepted:.1%} of this data.")
    if (budget := manifest.budget) and budget.max_error:
        covered = "intents and slots" if budget.overall else "intents, not slots"
        print(
            f"With 90% probability, at most {100 * budget.max_error:g}% of accepted results are wrong, on "
            f"new sentences like these. This covers {covered}."
        )
    else:
        print("It has no error budget; --max-error sets one.")
