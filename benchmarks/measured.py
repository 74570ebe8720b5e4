"""Saving the figures of the benchmarks that are not tables of trained rows, and printing them."""

import json
import os
import platform
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
RESULTS, WORK, DOCS = HERE / "results", HERE / "work", HERE.parent / "docs"


def machine() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return f"{names[0] if names else platform.machine()}, {os.cpu_count()} cores"


def save(path: Path, content: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in content.items())
    path.with_suffix(".part").write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")
    path.with_suffix(".part").replace(path)


def saved(path: Path) -> dict[str, Any]:
    return json.loads(path.read_bytes()) if path.exists() else {}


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
