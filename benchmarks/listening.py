"""`python -m benchmarks.listening MODEL --data DIR`: the time and the memory that a recording takes."""

import json
import os
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.measured import HERE, RESULTS, machine, markdown, save, saved

_EVERY = 5
# It uses only released names, so that any version of meant can run it.
_WORKER = """
import json, os, resource, sys, time
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
import meant
parser, recogniser = meant.load(sys.argv[1]), meant.Recogniser()
for path in sys.stdin:
    before = time.process_time()
    recogniser.parse(parser, path.strip())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    print(json.dumps({"seconds": time.process_time() - before, "peak": peak}), flush=True)
"""


def render(results: Path) -> str:
    content = saved(results / "listening.json")
    header = ["Whisper on", "Median recording, s", "Slowest, s", "First, with loading, s", "Peak memory, MB"]
    rows = [
        [name, f"{row['median']:.2f}", f"{row['slowest']:.2f}", f"{row['first']:.1f}", f"{row['peak']:.0f}"]
        for name, row in content.get("rows", {}).items()
    ]
    return markdown(header, rows)


def _start(source: Path, model: Path) -> subprocess.Popen[str]:
    return subprocess.Popen(
        [sys.executable, "-c", _WORKER, model],
        env=os.environ | {"PYTHONPATH": str(source), "OMP_NUM_THREADS": "1"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def main(
    model: Annotated[Path, typer.Argument(help="A model of the coffee orders, which both versions open.")],
    data: Annotated[Path, typer.Option(help="The folder that holds the corpora.")],
    torch: Annotated[Path | None, typer.Option(help="A checkout of d13df88, which uses torch.")] = None,
    results: Path = RESULTS,
) -> None:
    """Each version has a process on one core of a Linux machine. They take each recording in turn."""
    checkouts = {"ONNX Runtime": HERE.parent} | ({"torch": torch} if torch else {})
    workers = {name: _start(checkout / "src", model) for name, checkout in checkouts.items()}
    recordings = sorted((data / "coffee" / "audio").iterdir())[::_EVERY]
    calls = {name: [] for name in workers}
    for path in [recordings[0], *recordings]:
        for name, worker in workers.items():
            print(path, file=worker.stdin, flush=True)
            calls[name].append(json.loads(worker.stdout.readline()))
    rows = {}
    for name, worker in workers.items():
        worker.communicate()
        first, *rest = (call["seconds"] for call in calls[name])
        rows[name] = {"median": statistics.median(rest), "slowest": max(rest), "first": first}
        rows[name]["peak"] = calls[name][-1]["peak"] / 1e6
    save(results / "listening.json", {"machine": machine(), "rows": rows})
    print(render(results))


if __name__ == "__main__":
    typer.run(main)
