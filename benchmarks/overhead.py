"""`python -m benchmarks.overhead --data DIR`: the time that the training on how people talk adds."""

from pathlib import Path
from statistics import mean
from typing import Annotated

import typer

import meant
from benchmarks.measured import RESULTS, WORK, markdown, once, saved
from benchmarks.report import saved_runs
from benchmarks.speed import Subject, compare
from benchmarks.tables import load_table

_TABLE = load_table("ablation-slurp")
_ROWS = [row for row in _TABLE.rows if row.name in ("default", "clean")]


def render(results: Path) -> str:
    parsing = saved(results / "overhead.json").get("parsing", {})
    lines = [
        [
            row.title,
            *(f"{parsing[row.name][key]:.2f}" for key in ("median", "slow")),
            f"{mean(run['cpu_seconds'] for run in saved_runs(results, _TABLE, row)):.0f}",
        ]
        for row in _ROWS
        if row.name in parsing
    ]
    return markdown(["Model", "Median, ms", "99th, ms", "Training on one core, s"], lines)


def main(
    data: Annotated[Path, typer.Option(help="The folder that holds the corpora.")],
    results: Path = RESULTS,
    work: Path = WORK,
) -> None:
    """Time the first seed's models of the table ablation-slurp, which must have run."""
    subjects = {row.name: Subject("meant", work / _TABLE.model_key(row.settings, 0)) for row in _ROWS}
    if not all(subject.model.exists() for subject in subjects.values()):
        raise typer.BadParameter("run `python -m benchmarks ablation-slurp --row default --row clean` first")
    test = meant.read_examples(data / "slurp" / "asr-test.jsonl")
    once(results / "overhead.json", "parsing", lambda: compare(subjects, test))
    print(render(results))


if __name__ == "__main__":
    typer.run(main)
