"""`python -m benchmarks.listening MODEL --data DIR`: the time and the memory that a recording takes."""

import os
import resource
import statistics
import time
from pathlib import Path
from typing import Annotated

import typer

import meant
from benchmarks.measured import RESULTS, machine, markdown, save, saved

_EVERY = 5


def render(results: Path) -> str:
    content = saved(results / "listening.json")
    header = ["Whisper on", "Median recording, s", "Slowest, s", "First, with loading, s", "Peak memory, MB"]
    rows = [
        [name, f"{row['median']:.2f}", f"{row['slowest']:.2f}", f"{row['first']:.1f}", f"{row['peak']:.0f}"]
        for name, row in content.get("rows", {}).items()
    ]
    return markdown(header, rows)


def main(
    model: Annotated[Path, typer.Argument(help="A model of the coffee orders.")],
    data: Annotated[Path, typer.Option(help="The folder that holds the corpora.")],
    results: Path = RESULTS,
) -> None:
    """On one core of a Linux machine."""
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    parser, recogniser, seconds = meant.load(model), meant.Recogniser(), []
    recordings = sorted((data / "coffee" / "audio").iterdir())[::_EVERY]
    for path in [recordings[0], *recordings]:
        before = time.process_time()
        recogniser.parse(parser, path)
        seconds.append(time.process_time() - before)
    first, *rest = seconds
    row = {"median": statistics.median(rest), "slowest": max(rest), "first": first}
    row["peak"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    save(results / "listening.json", {"machine": machine(), "rows": {"ONNX Runtime": row}})
    print(render(results))


if __name__ == "__main__":
    typer.run(main)
