"""The ablation of `default`, as one table from the saved runs on three corpora."""

from pathlib import Path

from benchmarks.measured import UNKNOWN, caption, markdown
from benchmarks.report import cell, saved_runs
from benchmarks.tables import load_table

PARTS = ("ablation-slurp", "ablation-restaurant8k", "ablation-sofmattress")


def render(results: Path) -> str:
    """A cell is empty where the corpus gives the mechanism nothing to do."""
    tables = [load_table(name) for name in PARTS]
    lines = {row.name: [row.title] for table in tables for row in table.rows}
    commits = []
    for table in tables:
        runs = {row.name: saved_runs(results, table, row) for row in table.rows}
        commits += [run.get("commit", UNKNOWN) for found in runs.values() for run in found]
        for name, line in lines.items():
            line += [cell(runs[name], score) if runs.get(name) else "" for score in table.columns.values()]
    header = ["Training", *(title for table in tables for title in table.columns)]
    return markdown(header, lines.values()) + caption(commits)
