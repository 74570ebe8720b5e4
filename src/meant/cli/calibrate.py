"""`meant calibrate`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

import meant
from meant.cli.display import printable
from meant.cli.options import ModelArgument
from meant.errors import BudgetNotMet
from meant.evaluation.evaluate import answer, summarise


def calibrate(
    model: ModelArgument,
    data: Annotated[list[Path], typer.Argument(help="Examples that the model was not trained on.")],
    output: Annotated[Path, typer.Option(help="The model folder to write.")],
    max_error: Annotated[float, typer.Option(help="The share of accepted intents that may be wrong.")] = 0.05,
    overall: Annotated[
        bool, typer.Option("--overall", help="Count a wrong or missed slot as an error too.")
    ] = False,
) -> None:
    """Set the confidence from which a model accepts, so that it keeps to an error budget."""
    examples = meant.read_examples(*data)
    try:
        parser = meant.calibrate(meant.load(model), examples, output, max_error=max_error, overall=overall)
    except BudgetNotMet as error:
        print(f"Nothing written: {error}.", file=sys.stderr)
        raise typer.Exit(1) from None
    scores = summarise(*answer(parser, examples)).sections
    threshold, covered = f"a confidence of {parser.manifest.accept_from:g}", "intents"
    if overall:
        threshold, covered = f"an overall confidence of {parser.manifest.overall_from:g}", "results"
    print(
        f"Saved {printable(str(output))}. It accepts from {threshold}: "
        f"{scores.get('heard', scores['text']).accepted:.1f}% of this data.\n"
        f"With 90% probability, at most {100 * max_error:g}% of accepted {covered} are wrong, on new "
        f"sentences like these. This covers intents{' and slots' if overall else ', not slots'}."
    )
