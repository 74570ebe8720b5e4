"""`python -m benchmarks TABLE... --data DIR` runs what is not saved, and rewrites the tables in `docs/`."""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Annotated

import torch
import typer

from benchmarks.measured import DOCS, RESULTS, WORK
from benchmarks.report import render_table, write_docs
from benchmarks.runs import Runner
from benchmarks.tables import PAPERS, Table, load_tables, table_names
from meant import MeantError
from meant.cli.settings import SetOption, read_config

_NAMES = f"A paper ({', '.join(PAPERS)}), a config file, or a table: {', '.join(table_names())}."


def main(
    names: Annotated[list[str], typer.Argument(help=_NAMES)],
    data: Annotated[Path, typer.Option(help="The folder that holds the corpora.")],
    rows: Annotated[list[str] | None, typer.Option("--row", help="Run only this row.")] = None,
    seeds: Annotated[int | None, typer.Option(min=1, help="Run only this many of a row's seeds.")] = None,
    changes: SetOption = None,
    again: Annotated[bool, typer.Option("--again", help="Rerun what was run at another commit.")] = False,
    device: Annotated[str, typer.Option(help="cpu or cuda.")] = "cpu",
    jobs: Annotated[int, typer.Option(min=1, help="How many runs go on at once.")] = 1,
    results: Annotated[Path, typer.Option(help="Where runs are saved.")] = RESULTS,
    work: Annotated[Path, typer.Option(help="Where trained models are kept.")] = WORK,
) -> None:
    """Run the rows of tables that are not yet saved, and print the tables."""
    settings = read_config(None, changes).model_dump(exclude_unset=True)
    tables = [table.overruled(settings, seeds) for name in names for table in load_tables(name)]
    known = sorted({row.name for table in tables for row in table.rows})
    if unknown := set(rows or ()) - set(known):
        raise MeantError(f"no row {min(unknown)!r}; the rows are {', '.join(known)}")
    tables = _with_data(tables, data)
    runs = [
        (table, row, candidate, seed)
        for table in tables
        for row in table.rows
        if not rows or row.name in rows
        for candidate in table.candidates(row)
        for seed in table.seeds_of(row)
    ]
    run = Runner(data, results, work, device, again).run
    if jobs == 1:
        for one in runs:
            run(*one)
    else:
        threads = max(1, (os.cpu_count() or 1) // jobs)
        # By seed, so that the first runs do not all wait for one pre-training.
        with ProcessPoolExecutor(jobs, get_context("spawn"), torch.set_num_threads, (threads,)) as pool:
            list(pool.map(run, *zip(*sorted(runs, key=lambda one: one[-1]), strict=True)))
    for table in tables:
        print(f"{table.name}\n\n{render_table(results, table)}")
    if results == RESULTS:
        write_docs(results, DOCS)


def _with_data(tables: list[Table], data: Path) -> list[Table]:
    """The others are named before the long work begins, with what they lack."""
    ready = []
    for table in tables:
        if missing := [str(data / name) for name in table.files() if not (data / name).exists()]:
            print(
                f"{table.name} is left out, for want of {', '.join(missing)}. {table.source}", file=sys.stderr
            )
        else:
            ready.append(table)
    if not ready:
        raise MeantError(f"no table has its files under {data}")
    return ready


if __name__ == "__main__":
    try:
        typer.run(main)
    except MeantError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
