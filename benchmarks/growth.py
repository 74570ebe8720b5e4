"""`python -m benchmarks.growth --data DIR --model TINY`: time and memory at ten times the usual size."""

import json
import os
import random
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, NamedTuple

import typer

import meant
from benchmarks.measured import RESULTS, markdown, once, saved
from benchmarks.subject import peak_megabytes
from meant.cli import main as command


class Given(NamedTuple):
    examples: meant.Dataset
    model: Path
    scratch: Path
    rng: random.Random


def _train(examples: list[meant.Example], given: Given) -> Callable[[], object]:
    """One epoch of the BiLSTM, so that an encoder's fixed cost for each row hides nothing."""
    import meant.training.pipeline

    config = meant.Config(encoder="bilstm", epochs=1, batch_size=64)
    return lambda: meant.train(examples, given.scratch / "model", config, progress=False)


def rows(size: int, given: Given) -> Callable[[], object]:
    words = [example.text.split()[-1] for example in given.examples]
    drawn = given.rng.choices(given.examples, k=size)
    return _train([replace(e, text=f"{e.text} {given.rng.choice(words)}") for e in drawn], given)


def intents(size: int, given: Given) -> Callable[[], object]:
    drawn = sorted(given.rng.choices(given.examples, k=10 * size), key=lambda example: example.intent or "")
    return _train([replace(example, intent=f"intent {i // 10}") for i, example in enumerate(drawn)], given)


def slot_types(size: int, given: Given) -> Callable[[], object]:
    def renamed(example: meant.Example) -> meant.Example:
        return replace(
            example, slots=tuple(replace(s, name=f"s{given.rng.randrange(size)}") for s in example.slots)
        )

    return _train([renamed(example) for example in given.rng.choices(given.examples, k=10 * size)], given)


def list_entries(size: int, given: Given) -> Callable[[], object]:
    """Index a list, and look up 100 names that are not spelt as in it."""
    words = sorted({word for example in given.examples for word in example.text.split() if word.isalpha()})
    names = [" ".join(given.rng.choices(words, k=2)) for _ in range(size)]
    parser = meant.load(given.model, threads=1)
    requests = [f"send an email to {name}s" for name in names[:100]]
    return lambda: parser.with_lists({"person": names}).parse_many(requests)


def sentence_length(size: int, given: Given) -> Callable[[], object]:
    words = [word for example in given.examples for word in example.text.split()]
    parser = meant.load(given.model, threads=1)
    return lambda: parser.parse_many(" ".join(words[i : i + size]) for i in range(0, 20_000, 20))


def lines(size: int, given: Given) -> Callable[[], object]:
    path = given.scratch / "requests.jsonl"
    with path.open("w") as stream:
        stream.writelines(
            json.dumps({"text": given.rng.choice(given.examples).text}) + "\n" for _ in range(size)
        )

    return partial(_quietly, "parse", given.model, "--input", path)


def log_lines(size: int, given: Given) -> Callable[[], object]:
    """Nearly all differ, which is the worst case. `train --logs` reads and samples them in the same way."""
    words, path = [example.text.split()[-1] for example in given.examples], given.scratch / "log.jsonl"
    with path.open("w") as stream:
        for example in given.rng.choices(given.examples, k=size):
            print(json.dumps({"text": " ".join([example.text, *given.rng.choices(words, k=2)])}), file=stream)
    return partial(_quietly, "review", given.model, path, "--pick", 200)


def _quietly(*arguments: object) -> None:
    with Path(os.devnull).open("w") as sink, redirect_stdout(sink), suppress(SystemExit):
        command(list(map(str, arguments)))


CASES = {
    rows: ("Training rows", 11_500),
    intents: ("Intents, of ten rows each", 150),
    slot_types: ("Slot types, of ten rows each", 50),
    list_entries: ("List entries: indexing, and 100 lookups by sound", 10_000),
    sentence_length: ("Words in each of 1,000 sentences", 20),
    lines: ("Lines for `parse --input`", 100_000),
    log_lines: ("Different lines in the log of `review --pick`", 100_000),
}


def _measure(name: str, size: int, data: Path, model: Path) -> dict[str, float]:
    with TemporaryDirectory() as scratch:
        given = Given(
            meant.read_examples(data / "slurp" / "train.jsonl"), model, Path(scratch), random.Random(0)
        )
        work = next(case for case in CASES if case.__name__ == name)(size, given)
        start = time.perf_counter()
        work()
        return {"seconds": round(time.perf_counter() - start, 2), "memory": round(peak_megabytes())}


def render(results: Path) -> str:
    content, table = saved(results / "growth.json"), []
    for case, (title, size) in CASES.items():
        if found := content.get(case.__name__):
            cells = (
                " → ".join(format(one[key], form) for one in found)
                for key, form in (("seconds", ".1f"), ("memory", ","))
            )
            table.append([title, f"{size:,} → {10 * size:,}", *cells])
    return markdown(["What grows", "Size", "Seconds", "Peak memory, MB"], table)


def main(
    data: Annotated[Path, typer.Option(help="The folder that holds the corpora.")],
    model: Annotated[Path, typer.Option(help="A `tiny` model trained on SLURP.")],
    results: Path = RESULTS,
) -> None:
    """Measure what is not in RESULTS/growth.json, each size in a new process."""
    for case, (_, size) in CASES.items():

        def both(name: str = case.__name__, size: int = size) -> list[Any]:
            with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
                return [pool.submit(_measure, name, n, data, model).result() for n in (size, 10 * size)]

        once(results / "growth.json", case.__name__, both)
    print(render(results))


if __name__ == "__main__":
    typer.run(main)
