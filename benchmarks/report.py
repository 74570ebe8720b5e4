"""Writing the tables in `docs/` from the saved runs."""

import re
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from statistics import mean, stdev
from typing import Any

from benchmarks.measured import DOCS, RESULTS, UNKNOWN, caption, commits, markdown, read
from benchmarks.pairs import draw_pairs
from benchmarks.runs import figure, result_path
from benchmarks.scoring import paired_bootstrap
from benchmarks.tables import Row, Table, load_table
from meant import MeantError

Run = dict[str, Any]

_DIGITS = {"calibration_error": 3, "overall_calibration_error": 3, "auroc": 3, "misheard": 0, "unlisted": 0}
_BLOCK = re.compile(r"(<!-- (table|pairs|measured) (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)


def _commit(run: Run) -> str:
    return run.get("commit", UNKNOWN)


def saved_runs(results: Path, table: Table, row: Row) -> list[Run]:
    """The row's runs at the point of the grid that is best on dev. Test scores play no part in the choice."""
    points = []
    for settings in table.candidates(row):
        paths = [result_path(results, table, row, settings, seed) for seed in table.seeds_of(row)]
        if runs := list(filter(None, map(read, paths))):
            points.append(runs)
    if len(found := sorted({_commit(run) for runs in points for run in runs})) > 1:
        raise MeantError(
            f"{table.name}: the runs of `{row.name}` are from the commits {' and '.join(found)}, so they are "
            "not averaged; --again brings them to the present one"
        )
    if len(points) < 2:
        return points[0] if points else []
    return max(points, key=lambda runs: mean(figure(run, f"dev.{table.choose_by}") for run in runs))


def cell(runs: Sequence[Run], name: str) -> str:
    """The mean and standard deviation over seeds; for one seed, the 95% interval over test sentences."""
    if not (values := [value for run in runs if (value := figure(run, name)) is not None]):
        return ""
    section, metric = name.split(".", 1)
    digits = _DIGITS.get(name.rsplit(".")[-1], 1)
    if len(values) > 1:
        return f"{mean(values):.{digits}f} ± {stdev(values):.{digits}f}"
    if interval := runs[0]["test"].get(section, {}).get("intervals", {}).get(metric):
        return f"{values[0]:.1f} ({interval[0]:.1f} to {interval[1]:.1f})"
    return f"{values[0]:.{digits}f}"


def _gain(runs: Sequence[Run], others: Sequence[Run], table: Table) -> str:
    tallies = [[run["tally"] for run in row] for row in (runs, others)]
    counts = [run["test"].get("heard", run["test"]["text"])["count"] for run in runs]
    if table.folds:  # Each fold has sentences of its own.
        if not len(runs) == len(others) == table.folds:
            return ""
        tallies, counts = [["".join(row)] for row in tallies], [sum(counts)]
    return "{:+.1f} ({:+.1f} to {:+.1f})".format(*paired_bootstrap(*tallies, recordings=counts[0]))


def render_table(results: Path, table: Table) -> str:
    """Of the rows that were run. Where their commits differ, each names its own."""
    runs = {row.name: found for row in table.rows if (found := saved_runs(results, table, row))}
    marks = {name: _commit(found[0]) for name, found in runs.items()}
    mixed, lines = len(set(marks.values())) > 1, []
    for row in (row for row in table.rows if row.name in runs):
        found = runs[row.name]
        cells = [cell(found, name) for name in table.columns.values()]
        gain = _gain(found, runs[row.against], table) if row.against in runs else ""
        rest = gain and f"{gain} over `{row.against}`", row.paper, marks[row.name] * mixed
        lines.append([f"`{row.name}`", row.title, str(len(found)), *cells, *rest])
    count = "Folds" if table.folds else "Seeds"
    header = ["Row", "Model", count, *table.columns, "Gain in intent", "Paper", "Commit"]
    return markdown(header, lines) + ("" if mixed else caption(marks.values()))


def render_pairs(results: Path, table: Table, docs: Path) -> str:
    runs = [run for row in table.rows if row.pairs for run in saved_runs(results, table, row)]
    stages = next((run["pairs"] for run in runs if "pairs" in run), None)
    if stages is None:
        return "Not run.\n"
    picture = f"pairs-{table.name}.png"
    draw_pairs(stages, docs / picture)
    lines = [
        [
            stage,
            str(s["count"]),
            f"{s['within']:.3f}",
            f"{s['between']:.3f}",
            f"{s['within'] / s['between']:.2f}",
        ]
        for stage, s in stages.items()
    ]
    numbers = markdown(["Stage", "Pairs", "Within a pair", "Between sentences", "Ratio"], lines)
    return f"![Typed sentences and their transcripts in two principal components]({picture})\n\n{numbers}"


def rewrite(text: str, results: Path, docs: Path) -> str:
    """A page with what stands between `<!-- table NAME -->` and `<!-- end -->` made anew.

    `<!-- measured MODULE -->` is made by that module's `render`, and `MODULE.NAME` by another function.
    """

    def block(match: re.Match[str]) -> str:
        start, kind, name, end = match.groups()
        if kind == "measured":
            module, _, function = name.partition(".")
            render = getattr(import_module(f"benchmarks.{module}"), function or "render")
            return start + render(results) + caption(commits(results / f"{module}.json").values()) + end
        table = load_table(name)
        return (
            start
            + (render_table(results, table) if kind == "table" else render_pairs(results, table, docs))
            + end
        )

    return _BLOCK.sub(block, text)


def write_docs(results: Path, docs: Path) -> None:
    for page in docs.glob("*.md"):
        text = page.read_text(encoding="utf-8")
        if (new := rewrite(text, results, docs)) != text:
            page.write_text(new, encoding="utf-8")


if __name__ == "__main__":
    write_docs(RESULTS, DOCS)
