"""`python -m benchmarks.gate DATA` prints how much is served, and how much of what is accepted is wrong.

It runs what is not saved. Check any change to training or to the decision with `--again`.
"""

from pathlib import Path
from statistics import mean, stdev
from typing import Annotated

import typer

from benchmarks.measured import DOCS, RESULTS, WORK, caption, markdown
from benchmarks.report import saved_runs, write_docs
from benchmarks.runs import Runner, figure
from benchmarks.tables import load_table

# Each line is the mean of its tables, seed by seed.
_CORPORA = {
    "MInDS-14, five languages": [f"minds14-{code}" for code in ("en", "de", "fr", "ru", "zh")],
    "NatCS insurance, 17% out of scope": ["natcs"],
    "`sofmattress`, 42% out of scope": ["sofmattress"],
    "`curekart`, 54% out of scope": ["curekart"],
    "SLURP transcripts, all examples": ["slurp"],
    "SLURP transcripts, ten an intent": ["slurp-10shot"],
}
_ROWS, _FIGURES = ("default", "logs"), ("served", "accepted_overall_error")
TABLES = [name for names in _CORPORA.values() for name in names]


def _by_seed(results: Path, names: list[str], row_name: str) -> list[tuple[dict, ...]]:
    tables = map(load_table, names)
    each = [saved_runs(results, t, row) for t in tables for row in t.rows if row.name == row_name]
    return list(zip(*each, strict=False))


def _cell(seeds: list[tuple[dict, ...]], name: str) -> str:
    section = "heard" if seeds and "heard" in seeds[0][0]["test"] else "text"
    values = [mean(figure(run, f"{section}.{name}") for run in runs) for runs in seeds]
    return f"{mean(values):.1f}" + (f" ± {stdev(values):.1f}" if values[1:] else "") if values else ""


def render(results: Path) -> str:
    lines, commits = [], []
    for title, names in _CORPORA.items():
        rows = [_by_seed(results, names, row) for row in _ROWS]
        lines.append([title, str(len(rows[0])), *(_cell(seeds, name) for seeds in rows for name in _FIGURES)])
        commits += [run["commit"] for seeds in rows for runs in seeds for run in runs]
    header = ["Requests", "Seeds", "Served", "Wrong", "Served, with logs", "Wrong, with logs"]
    return markdown(header, lines) + caption(commits)


def main(
    data: Annotated[Path, typer.Argument(help="The folder that holds the corpora.")],
    again: Annotated[bool, typer.Option("--again", help="Rerun what was run at another commit.")] = False,
    device: Annotated[str, typer.Option(help="cpu or cuda.")] = "cpu",
) -> None:
    runner = Runner(data, RESULTS, WORK, device, again)
    for table in map(load_table, TABLES):
        for row in (row for row in table.rows if row.name in _ROWS):
            for seed in table.seeds_of(row):
                runner.run(table, row, *table.candidates(row), seed)
    print(render(RESULTS))
    write_docs(RESULTS, DOCS)


if __name__ == "__main__":
    typer.run(main)
