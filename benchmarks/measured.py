"""Saving the figures of the benchmarks that are not tables of trained rows, and printing them."""

import hashlib
import json
import os
import platform
import subprocess
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
RESULTS, WORK, DOCS = HERE / "results", HERE / "work", HERE.parent / "docs"
UNKNOWN = "unrecorded"
_CODE = ("--", "src", "benchmarks/*.py")


def machine() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return f"{names[0] if names else platform.machine()}, {os.cpu_count()} cores"


@cache
def commit() -> str:
    """The last that changed the code. After a `+` stands a mark of the changes that are not committed.

    A copy of the source without its history can name its commit in `MEANT_COMMIT`.
    """

    def git(*arguments: str) -> bytes:
        return subprocess.run(["git", *arguments], cwd=HERE.parent, capture_output=True, check=True).stdout

    try:
        head, changes = git("log", "-1", "--format=%h", *_CODE), git("diff", "HEAD", *_CODE)
    except (OSError, subprocess.CalledProcessError):
        return os.environ.get("MEANT_COMMIT", UNKNOWN)
    return head.decode().strip() + (f"+{hashlib.sha256(changes).hexdigest()[:4]}" if changes else "")


def caption(commits: Iterable[str]) -> str:
    """The line under a table that names its commits."""
    names = sorted(set(commits))
    if names in ([], [UNKNOWN]):
        return ""
    return f"\n{'Commit' if len(names) == 1 else 'These figures mix the commits'} {', '.join(names)}.\n"


def write(path: Path, content: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in content.items())
    path.with_suffix(".part").write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")
    path.with_suffix(".part").replace(path)


def read(path: Path) -> dict[str, Any]:
    return json.loads(path.read_bytes()) if path.exists() else {}


def save(path: Path, content: dict[str, Any]) -> None:
    """Each entry that is new or has changed is marked with the present commit."""
    old, marks = saved(path), commits(path)
    changed = {key for key in content if json.dumps(old.get(key)) != json.dumps(content[key])}
    marks = {key: commit() if key in changed else marks[key] for key in content if key != "machine"}
    write(path, {**content, "commits": marks})


def saved(path: Path) -> dict[str, Any]:
    return {key: value for key, value in read(path).items() if key != "commits"}


def commits(path: Path) -> dict[str, str]:
    marks = read(path).get("commits", {})
    return {key: marks.get(key, UNKNOWN) for key in saved(path) if key != "machine"}


def once(path: Path, key: str, measure: Callable[[], Any]) -> Any:
    """What is saved under `key`, measured first if it is not there."""
    if key not in saved(path):
        found = measure()
        save(path, {**saved(path), "machine": machine(), key: found})
    return saved(path)[key]


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A column that is empty in every row is left out."""
    columns = [column for column in zip(header, *rows, strict=True) if any(column[1:])]
    if not columns:
        return "Not run.\n"
    head, *body = zip(*columns, strict=True)
    return "".join(f"| {' | '.join(line)} |\n" for line in (head, ["---"] * len(head), *body))
