"""`--report`, of `evaluate` and `compare`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from meant.data.examples import Example
from meant.errors import MeantError
from meant.evaluation.report import is_report
from meant.text.output import Output

ReportOption = Annotated[Path | None, typer.Option(metavar="FILE", help="Also write an HTML report.")]


def report_output(path: Path, force: bool, examples: Iterable[Example], *models: Path) -> Output:
    """A report replaces an earlier one, and with `force` anything but an input."""
    if model := next((model for model in models if path.resolve().is_relative_to(model.resolve())), None):
        raise MeantError(f"{path}: is in the model's folder {model}, which is kept; choose another output")
    inputs = [name for example in examples for name in (example.file, example.audio)]
    return Output(path, force=force, replaces=is_report, inputs=inputs)
