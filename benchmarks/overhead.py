"""`python -m benchmarks.overhead --data DIR`: the parser beside its bare encoder, with no peers."""

from pathlib import Path
from statistics import mean
from typing import Annotated

import typer

import meant
from benchmarks.measured import RESULTS, WORK, once, saved
from benchmarks.report import saved_runs
from benchmarks.speed import Subject, compare, render_subjects
from benchmarks.tables import load_table

_TABLE = load_table("slurp-10shot")
_ROW = next(row for row in _TABLE.rows if row.name == "default")


def render(results: Path) -> str:
    training = mean(run["cpu_seconds"] for run in saved_runs(results, _TABLE, _ROW))
    return render_subjects(
        saved(results / "overhead.json").get("parsing", {}), {"training default": training}
    )


def main(
    data: Annotated[Path, typer.Option(help="The folder that holds the corpora.")],
    results: Path = RESULTS,
    work: Path = WORK,
) -> None:
    """Time the first seed's model of the table slurp-10shot, which must have run."""
    if not (model := work / _TABLE.model_key(_ROW.settings, 0)).exists():
        raise typer.BadParameter("run `python -m benchmarks slurp-10shot --row default` first")
    subjects = {"default": Subject("meant", model), "encoder": Subject("encoder", model / "encoder.onnx")}
    test = meant.read_examples(data / "slurp" / "asr-test.jsonl")
    once(results / "overhead.json", "parsing", lambda: compare(subjects, test))
    print(render(results))


if __name__ == "__main__":
    typer.run(main)
