"""What unlabelled logs, and a few labels from a review of them, add to a model.

`python -m benchmarks.logs --data DIR` runs what is not saved. The labels are looked up in the corpus.
"""

import json
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial, reduce
from itertools import product
from pathlib import Path
from statistics import mean, stdev
from typing import Annotated, Any, NamedTuple

import typer

import meant
from benchmarks.measured import DOCS, RESULTS, WORK, markdown, once, saved
from benchmarks.report import write_docs
from benchmarks.runs import few_shot
from meant.formats.logs import read_logs
from meant.text.words import word_forms
from meant.traffic.candidates import find_candidates
from meant.traffic.picking import by_worth

SEEDS, _LABELS = (0, 1, 2), 200
_ROWS = {
    "examples": "The examples alone",
    "logs": "With logs",
    "picked": f"With logs and {_LABELS} picked labels",
    "random": f"With logs and {_LABELS} random labels",
}
_COLUMNS = {
    "Intent": "intent",
    "SLU-F1": "slu_f1",
}


class Split(NamedTuple):
    examples: Sequence[meant.Example]
    traffic: Sequence[meant.Example]
    """Training sees only its texts."""
    test: Sequence[meant.Example]


def _files(names: Sequence[str], data: Path) -> Split:
    return Split(*(meant.read_examples(data / f"{name}.jsonl") for name in names))


def _curekart(data: Path) -> Split:
    examples, messages = (meant.read_examples(data / f"hint3/curekart-{n}.jsonl") for n in ("train", "test"))
    mixed = random.Random(0).sample(messages, len(messages))
    return Split(examples, mixed[::2], mixed[1::2])


def _clinc(data: Path) -> Split:
    train, test = (meant.read_examples(data / f"clinc150/{name}.jsonl") for name in ("train", "test"))
    intents = sorted({example.intent for example in train if example.intent})
    kept = set(random.Random(0).sample(intents, 2 * len(intents) // 3))
    examples = few_shot([example for example in train if example.intent in kept], 10, 0)
    return Split(examples, train, [e if e.intent in kept else replace(e, intent=None) for e in test])


class Corpus(NamedTuple):
    title: str
    split: Callable[[Path], Split]
    rows: Sequence[str] = ("examples", "logs")


_CORPORA = {
    "slurp": Corpus(
        "SLURP", partial(_files, ["slurp/train-10shot", "slurp/train", "slurp/asr-test"]), [*_ROWS]
    ),
    "banking77": Corpus(
        "BANKING77", partial(_files, ["banking77/train-10shot", "banking77/rest", "banking77/test"]), [*_ROWS]
    ),
    "curekart": Corpus("`curekart`", _curekart),
    "clinc150": Corpus("CLINC150", _clinc),
}


def _model(split: Split, row: str, seed: int, folder: Path) -> meant.Parser:
    """Labels are picked by the model that has learnt from the logs."""
    if (output := folder / f"{row}-{seed}").exists():
        return meant.load(output)
    tested = {word_forms(example.text) for example in (*split.examples, *split.test)}
    traffic = {forms: e for e in split.traffic if (forms := word_forms(e.text)) and forms not in tested}
    lines = [json.dumps({"text": e.text}) + "\n" for e in split.traffic if word_forms(e.text) in traffic]
    folder.mkdir(parents=True, exist_ok=True)
    (log := folder / f"{row}-{seed}.jsonl").write_text("".join(lines), encoding="utf-8")
    labels = []
    if row == "random":
        labels = random.Random(seed).sample(list(traffic.values()), _LABELS)
    elif row == "picked":
        candidates = find_candidates(_model(split, "logs", seed, folder), read_logs(log))
        labels = [traffic[word_forms(candidates[i].request.text)] for i in by_worth(candidates)[:_LABELS]]
    return meant.train([*split.examples, *labels], output, seed=seed, logs=None if row == "examples" else log)


def _measure(split: Split, row: str, seed: int, folder: Path) -> dict[str, Any]:
    """On transcripts, where the test data has them."""
    evaluation = meant.evaluate(_model(split, row, seed, folder), split.test)
    section = "heard" if evaluation.heard else "text"
    scores = evaluation.to_dict()[section]
    del scores["confusions"]
    if outside := [r for e, results in evaluation.answers[section] if e.intent is None for r in results]:
        scores["out_of_scope"]["accepted"] = round(100 * mean(r.decision == "accept" for r in outside), 2)
    if not any(example.slots for example in split.test):
        scores.pop("slu_f1", None)
    return scores


def _cell(runs: Sequence[dict[str, Any]], name: str) -> str:
    found = (reduce(lambda part, key: (part or {}).get(key), name.split("."), run) for run in runs)
    if not (values := [value for value in found if value is not None]):
        return ""
    return f"{mean(values):.1f}" + (f" ± {stdev(values):.1f}" if values[1:] else "")


def render(results: Path) -> str:
    content, lines = saved(results / "logs.json"), []
    for name, corpus in _CORPORA.items():
        for row in corpus.rows:
            runs = [content[key] for seed in SEEDS if (key := f"{name} {row} {seed}") in content]
            cells = (_cell(runs, column) for column in _COLUMNS.values())
            lines.append([corpus.title, _ROWS[row], str(len(runs) or "not run"), *cells])
    return markdown(["Corpus", "Trained on", "Seeds", *_COLUMNS], lines)


def main(
    data: Annotated[Path, typer.Option(help="The folder that holds the corpora.")],
    corpus: Annotated[list[str] | None, typer.Option(help=f"Only this of {', '.join(_CORPORA)}.")] = None,
    row: Annotated[list[str] | None, typer.Option(help=f"Only this of {', '.join(_ROWS)}.")] = None,
    seed: Annotated[list[int] | None, typer.Option(help="Only this seed.")] = None,
    results: Path = RESULTS,
    work: Path = WORK,
) -> None:
    """Measure what is not in RESULTS/logs.json. The models are kept in WORK."""
    if unknown := {*(corpus or ())} - _CORPORA.keys() or {*(row or ())} - _ROWS.keys():
        raise typer.BadParameter(f"no corpus or row {min(unknown)!r}")
    for number, name in product(seed or SEEDS, corpus or _CORPORA):
        split = _CORPORA[name].split(data)
        for one in (one for one in row or _ROWS if one in _CORPORA[name].rows):
            measure = partial(_measure, split, one, number, work / f"logs-{name}")
            once(results / "logs.json", f"{name} {one} {number}", measure)
    print(render(results))
    if results == RESULTS:
        write_docs(results, DOCS)


if __name__ == "__main__":
    typer.run(main)
