"""Many requests, a stage at a time.

Only the encoder runs without Python's lock, so only it gains from threads. It also empties the processor's
caches, and the Python around it is faster when it need not refill them for each request.
"""

import math
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def usable_cores() -> int:
    """`taskset`, or a container's CPU quota, may leave a process fewer cores than the machine has."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([cores, *cpu_quotas()])


def cpu_quotas(root: Path = Path("/")) -> Iterator[int]:
    """In whole cores, for this process's Linux control group and each one above it."""
    try:
        groups = (root / "proc/self/cgroup").read_text(errors="surrogateescape").splitlines()
    except OSError:
        return
    for _, controllers, name in (line.split(":", 2) for line in groups):
        if not controllers:
            mount, files = "sys/fs/cgroup", ["cpu.max"]
        elif "cpu" in controllers.split(","):
            mount, files = "sys/fs/cgroup/cpu", ["cpu.cfs_quota_us", "cpu.cfs_period_us"]
        else:
            continue
        group = Path(name.lstrip("/"))
        for level in group, *group.parents:  # A container may have only its own group, as the topmost.
            with suppress(OSError, ValueError):  # No limit is written as `max`, or as -1.
                text = " ".join((root / mount / level / file).read_text() for file in files)
                quota, period = map(int, text.split())
                if quota > 0:
                    yield math.ceil(quota / period)


def in_chunks(items: Iterable[Item], size: Callable[[Item], int], full: int) -> Iterator[list[Item]]:
    """Each chunk ends with the item that brings its size to `full`."""
    chunk, total = [], 0
    for item in items:
        chunk.append(item)
        if (total := total + size(item)) >= full:
            yield chunk
            chunk, total = [], 0
    if chunk:
        yield chunk


def on_threads(work: Callable[[Item], Outcome], items: Sequence[Item], threads: int) -> list[Outcome]:
    threads = min(threads, len(items))
    if threads < 2:
        return list(map(work, items))
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, items))
