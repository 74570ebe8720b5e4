"""`python -m benchmarks TABLE... --data DIR` runs what is not saved, and rewrites the tables in `docs/`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.measured import DOCS, RESULTS, WORK
from benchmarks.report import render_table, write_docs
from benchmarks.runs import Runner, result_path
from benchmarks.tables import load_table, table_names
from meant import MeantError


def main(
    names: Annotated[list[str], typer.Argument(help=f"Config files, or: {', '.join(table_names())}.")],
    data: Annotated[Path, typer.Option(help="The folder that holds the corpora.")],
    rows: Annotated[list[str] | None, typer.Option("--row", help="Run only this row.")] = None,
    again: Annotated[bool, typer.Option("--again", help="Discard these rows' saved runs first.")] = False,
    device: Annotated[str, typer.Option(help="cpu or cuda.")] = "cpu",
    results: Annotated[Path, typer.Option(help="Where runs are saved.")] = RESULTS,
    work: Annotated[Path, typer.Option(help="Where trained models are kept.")] = WORK,
) -> None:
    """Run the rows of tables that are not yet saved, and print the tables."""
    tables = [load_table(name) for name in names]
    known = sorted({row.name for table in tables for row in table.rows})
    if unknown := set(rows or ()) - set(known):
        raise MeantError(f"no row {min(unknown)!r}; the rows are {', '.join(known)}")
    runner = Runner(data, results, work, device)
    runs = [
        (table, row, settings, seed)
        for table in tables
        for row in table.rows
        if not rows or row.name in rows
        for settings in table.candidates(row)
        for seed in table.seeds_of(row)
    ]
    # All are discarded first, so that a model that several tables share is trained once.
    for table, row, settings, seed in runs if again else ():
        result_path(results, table, row, settings, seed).unlink(missing_ok=True)
        runner.forget(table, settings, seed)
    for run in runs:
        runner.run(*run)
    for table in tables:
        print(render_table(results, table))
    if results == RESULTS:
        write_docs(results, DOCS)


if __name__ == "__main__":
    try:
        typer.run(main)
    except MeantError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
