"""Many requests, a stage at a time.

Only the encoder runs without Python's lock, so only it gains from threads. It also empties the processor's
caches, and the Python around it is faster when it need not refill them for each request.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def usable_cores() -> int:
    """A container or `taskset` may leave a process fewer cores than the machine has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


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
