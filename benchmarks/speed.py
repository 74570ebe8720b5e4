"""`python -m benchmarks.speed --data DIR`: time and size beside accuracy, against the peers."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
import typer

import meant
from benchmarks.measured import HERE, RESULTS, WORK, markdown, once, saved
from benchmarks.throughput import parsing_rates, training_rates
from meant.config import ENGLISH_ENCODER
from meant.evaluation.metrics import Meaning, score
from meant.text.words import word_forms

_BLOCK = 100
_QUIET = {"RASA_TELEMETRY_ENABLED": "false", "ORT_DISABLE_TELEMETRY": "1"}
_ONE_THREAD = dict.fromkeys(
    (
        "OMP_NUM_THREADS",
        "OPENBLAS_NUM_THREADS",
        "TF_INTER_OP_PARALLELISM_THREADS",
        "TF_INTRA_OP_PARALLELISM_THREADS",
    ),
    "1",
)
_TITLES = {
    "rasa": "Rasa 3.6.21",
    "rasa-pretrained": "Rasa with MiniLM's features",
    "setfit": "SetFit on MiniLM",
    "linear": "TF-IDF with CRFsuite",
    "torch": "`default` under PyTorch",
    "default": "`default`",
    "encoder": "Its bare int8 encoder",
    "tiny": "`tiny`",
}
_RASA_PIPELINES = {
    "rasa": None,
    # The default one with a dense featuriser, less the parts that these examples give nothing to do.
    "rasa-pretrained": [
        {"name": "WhitespaceTokenizer"},
        {"name": "LexicalSyntacticFeaturizer"},
        {"name": "CountVectorsFeaturizer"},
        {"name": "CountVectorsFeaturizer", "analyzer": "char_wb", "min_ngram": 1, "max_ngram": 4},
        {"name": "LanguageModelFeaturizer", "model_name": "bert", "model_weights": ENGLISH_ENCODER},
        {"name": "DIETClassifier", "epochs": 100, "constrain_similarities": True},
    ],
}


class Subject(NamedTuple):
    kind: str
    model: Path
    python: str = sys.executable

    def command(self, *arguments: object) -> list[str]:
        return [self.python, "-I", str(HERE / "subject.py"), self.kind, *map(str, arguments)]


def _train_rasa(python: str, examples: Sequence[meant.Example], pipeline: object, folder: Path) -> float:
    """In a new project. With no `pipeline`, Rasa takes its default one."""
    lines: dict[str | None, list[str]] = {}
    for example in examples:
        text = example.text
        for span in reversed(example.slots):
            text = f"{text[: span.start]}[{text[span.start : span.end]}]({span.name}){text[span.end :]}"
        lines.setdefault(example.intent, []).append(f"    - {text}\n")
    items = "".join(f"- intent: {name}\n  examples: |\n{''.join(texts)}" for name, texts in lines.items())
    shutil.rmtree(folder, ignore_errors=True)  # Or Rasa would take trained parts from its cache.
    folder.mkdir()
    (folder / "nlu.yml").write_text(f'version: "3.1"\nnlu:\n{items}', encoding="utf-8")
    (folder / "config.yml").write_text(
        f"recipe: default.v1\nlanguage: en\npipeline: {json.dumps(pipeline)}\n"
    )
    return _timed([python, "-m", "rasa", "train", "nlu", "--nlu", "nlu.yml", "--out", "model"], folder)


def _timed(command: Sequence[str], folder: Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, env=os.environ | _QUIET, check=True, stdout=sys.stderr)
    return round(time.perf_counter() - start, 1)


def _megabytes(path: Path) -> float:
    return sum(file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file()) / 1e6


def compare(subjects: dict[str, Subject], test: meant.Dataset) -> dict[str, dict[str, float]]:
    """The subjects take turns on blocks of transcripts, so that a busy moment slows them all."""
    rows = [(example, guesses[0].text) for example in test for guesses in example.heard]
    inputs: dict[str, list[Any]] = {name: [text for _, text in rows] for name in subjects}
    if "encoder" in subjects:
        featurise = meant.load(subjects["encoder"].model.parent).model.featuriser
        inputs["encoder"] = [featurise(word_forms(text) or ("a",)) for _, text in rows]
    figures: dict[str, dict[str, float]] = {name: {} for name in subjects}
    found: dict[str, list[Any]] = {name: [] for name in subjects}
    children: dict[str, Any] = {}

    def ask(name: str, items: Sequence[Any]) -> Any:
        print(json.dumps(items), file=children[name].stdin, flush=True)
        return json.loads(children[name].stdout.readline())

    with ExitStack() as stack:
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        for name, subject in subjects.items():
            start, command = time.perf_counter(), subject.command("answer", subject.model)
            children[name] = stack.enter_context(
                subprocess.Popen(command, env=os.environ | _QUIET | _ONE_THREAD, **pipes)
            )
            ask(name, inputs[name][:1])
            figures[name] = {"first": time.perf_counter() - start, "model": _megabytes(subject.model)}
        for i in range(0, len(rows), _BLOCK):
            for name in subjects:
                found[name] += ask(name, inputs[name][i : i + _BLOCK])
        for name, child in children.items():
            figures[name] |= json.loads(child.communicate()[0])

    for name, answers in found.items():
        median, slow = np.percentile([1000 * seconds for seconds, *_ in answers], [50, 99])
        figures[name] |= {"median": median, "slow": slow}
        if name != "encoder":
            gold = (Meaning(e.intent, [(s.name, e.text[s.start : s.end]) for s in e.slots]) for e, _ in rows)
            scores = score([(one, [Meaning(*rest)]) for one, (_, *rest) in zip(gold, answers, strict=True)])
            figures[name]["intent"] = scores.intent
            if any(slots for *_, slots in answers):
                figures[name]["slu_f1"] = scores.slu_f1
    return {
        name: {key: round(float(value), 3) for key, value in row.items()} for name, row in figures.items()
    }


def render(results: Path) -> str:
    content = saved(results / "speed.json")
    return render_subjects(content.get("ten", {}), content)


def render_subjects(subjects: dict[str, dict[str, float]], times: dict[str, float]) -> str:
    columns = {
        "Intent": ("intent", ".1f"),
        "SLU-F1": ("slu_f1", ".1f"),
        "Median, ms": ("median", ".2f"),
        "99th, ms": ("slow", ".2f"),
        "First answer, s": ("first", ".1f"),
        "Memory, MB": ("memory", ",.0f"),
        "Model, MB": ("model", ".1f"),
        "Installed, MB": ("installed", ",.0f"),
        "Training, s": ("training", ".0f"),
    }
    rows = []
    for name, figures in subjects.items():
        figures = {**figures, "training": times.get(f"training {name}")}
        cells = (
            "" if figures.get(key) is None else format(figures[key], form) for key, form in columns.values()
        )
        rows.append([_TITLES[name], *cells])
    return markdown(["Model", *columns], rows)


def render_rates(results: Path) -> str:
    content = saved(results / "speed.json")
    titles = {
        "one_thread": "one thread",
        "all_cores": "`parse_many` on all cores",
        "http": "HTTP, one worker",
        "stock": "the stock loop",
        "float32": "`default` in float32",
        "default": "`default`",
    }
    parts = {
        "rates default": "Parsing with `default`",
        "rates tiny": "Parsing with `tiny`",
        "rates": "Training",
    }
    rows = [
        [f"{title}: {titles[k]}", f"{v:,.0f}"]
        for key, title in parts.items()
        for k, v in content.get(key, {}).items()
    ]
    return markdown(["Work", "Sentences a second"], rows)


def main(
    data: Annotated[Path, typer.Option(help="The folder that holds the corpora.")],
    rasa: Annotated[str | None, typer.Option(help="The Python of an environment with Rasa 3.6.21.")] = None,
    setfit: Annotated[str | None, typer.Option(help="The Python of an environment with SetFit.")] = None,
    results: Path = RESULTS,
    work: Path = WORK,
    train_only: Annotated[
        bool, typer.Option("--train-only", help="Stop once the models are trained.")
    ] = False,
) -> None:
    """Measure what is not in RESULTS/speed.json. Delete that file to measure anew."""
    path, work, slurp = results / "speed.json", work.absolute() / "speed", data.absolute() / "slurp"
    work.mkdir(parents=True, exist_ok=True)
    ten, test = slurp / "train-10shot.jsonl", meant.read_examples(slurp / "asr-test.jsonl")
    subjects = {}
    if rasa:
        for name, pipeline in _RASA_PIPELINES.items():
            subjects[name] = Subject(name, work / name / "model", rasa)
            train = partial(_train_rasa, rasa, meant.read_examples(ten), pipeline, work / name)
            once(path, f"training {name}", train)
    subjects |= {
        **({"setfit": Subject("setfit", work / "setfit", setfit)} if setfit else {}),
        "linear": Subject("linear", work / "linear"),
        "torch": Subject("torch", work / "default.pt"),
        "default": Subject("meant", work / "default"),
        "encoder": Subject("encoder", work / "default" / "encoder.onnx"),
        "tiny": Subject("meant", work / "tiny"),
    }
    for name in ("setfit", "linear", "default"):
        if name in subjects:
            once(
                path,
                f"training {name}",
                partial(_timed, subjects[name].command("train", ten, work / name), work),
            )
    tiny = [sys.executable, "-m", "meant", "train", str(ten), "--preset", "tiny", "--output", "tiny"]
    once(path, "training tiny", partial(_timed, tiny, work))
    if train_only:
        return
    once(path, "ten", lambda: compare(subjects, test))
    texts = [example.text for example in test]
    for name in ("default", "tiny"):
        once(path, f"rates {name}", lambda name=name: parsing_rates(work / name, texts))
    once(path, "rates", lambda: training_rates(meant.read_examples(slurp / "train.jsonl")))
    print(render(results), render_rates(results), sep="\n")


if __name__ == "__main__":
    typer.run(main)
