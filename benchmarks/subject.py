"""One side of the speed benchmark, in a process of its own: `subject.py KIND train|answer PATH...`.

Rasa's Python 3.10 runs this file too, so each kind imports only what it needs.
"""

import dataclasses
import json
import pickle
import resource
import sys
import time
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from typing import Any

Answer = tuple[str | None, list[tuple[str, str]]]
Parse = Callable[[Any], Answer]

PACKAGES = {
    "meant": ["meant"],
    "encoder": ["onnxruntime"],
    "torch": ["meant", "torch", "transformers"],
    "linear": ["scikit-learn", "python-crfsuite"],
    "rasa": ["rasa"],
    "rasa-pretrained": ["rasa", "transformers"],
    "setfit": ["setfit"],
}


def _rows(data: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in Path(data).read_text(encoding="utf-8").splitlines()]


def _around(words: list[str]) -> list[list[str]]:
    padded = ["<", "<", *words, ">", ">"]
    return [
        [
            *(f"{k}={padded[i + k]}" for k in range(5)),
            f"p={word[:3]}",
            f"s={word[-3:]}",
            f"d={word.isdigit()}",
        ]
        for i, word in enumerate(words)
    ]


def train_linear(data: str, folder: Path) -> None:
    import pycrfsuite
    import regex
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline, make_union
    from sklearn.svm import LinearSVC

    rows = _rows(data)
    grams = TfidfVectorizer(ngram_range=(1, 2)), TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5))
    model = make_pipeline(make_union(*grams), LinearSVC(random_state=0))
    model.fit([row["text"] for row in rows], [row["intent"] for row in rows])
    model[-1].coef_ = model[-1].coef_.copy(order="F")  # Or each call would copy them.
    folder.mkdir(exist_ok=True)
    (folder / "intents.pickle").write_bytes(pickle.dumps(model))
    trainer = pycrfsuite.Trainer(params={"c1": 0.1, "c2": 0.01, "max_iterations": 50}, verbose=False)
    for row in rows:
        words, tags = list(regex.finditer(r"\S+", row["text"].lower())), []
        for word in words:
            slot = next(
                (s for s in row.get("slots", ()) if s["start"] < word.end() and word.start() < s["end"]), None
            )
            tags.append(f"{'I' if slot['start'] < word.start() else 'B'}-{slot['name']}" if slot else "O")
        trainer.append(_around([word[0] for word in words]), tags)
    trainer.train(str(folder / "slots.crf"))


def open_linear(folder: Path) -> Parse:
    import pycrfsuite

    model, tagger = pickle.loads((folder / "intents.pickle").read_bytes()), pycrfsuite.Tagger()
    tagger.open(str(folder / "slots.crf"))

    def parse(text: str) -> Answer:
        words, slots, last = text.lower().split(), [], "O"
        for word, tag in zip(words, tagger.tag(_around(words)), strict=True):
            if tag[0] == "I" and tag[2:] == last[2:]:
                slots[-1] = (tag[2:], f"{slots[-1][1]} {word}")
            elif tag != "O":
                slots.append((tag[2:], word))
            last = tag
        return str(model.predict([text])[0]), slots

    return parse


def open_rasa(folder: Path) -> Parse:
    import asyncio

    from rasa.core.agent import Agent

    agent, loop = Agent.load(str(next(folder.glob("*.tar.gz")))), asyncio.new_event_loop()

    def parse(text: str) -> Answer:
        found = loop.run_until_complete(agent.parse_message(text))
        names = [item["name"] for item in found.get("intent_ranking", ()) if item["name"] != "nlu_fallback"]
        return names[0] if names else None, [
            (e["entity"], text[e["start"] : e["end"]]) for e in found["entities"]
        ]

    return parse


def train_setfit(data: str, folder: Path) -> None:
    """With its paper's 20 rounds of pairs. The library's default, every pair, takes 15 times the steps."""
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    rows = Dataset.from_list([{"text": row["text"], "label": row["intent"]} for row in _rows(data)])
    model = SetFitModel.from_pretrained("sentence-transformers/all-MiniLM-L6-v2")
    settings = TrainingArguments(num_iterations=20, seed=0, save_strategy="no", report_to="none")
    Trainer(model, settings, rows).train()
    model.save_pretrained(folder)


def open_setfit(folder: Path) -> Parse:
    """It finds no slots."""
    from setfit import SetFitModel

    model = SetFitModel.from_pretrained(str(folder))
    return lambda text: (str(model.predict(text, show_progress_bar=False)), [])


def train_meant(data: str, folder: Path) -> None:
    """As `meant train` does, and the torch network is kept beside the folder."""
    import torch

    import meant
    from meant.training import pipeline
    from meant.training.plan import make_plan
    from meant.training.trainer import Environment

    setup = pipeline.set_up(make_plan(meant.read_examples(data), [], meant.Config()))
    network, fitted = pipeline.fine_tune(setup, Environment())
    pipeline.save(setup, network, fitted, folder)
    network.encoder._packed = None
    torch.save(network, folder.with_suffix(".pt"))


def open_meant(folder: Path, graphs: Any = None) -> Parse:
    import meant

    parser = meant.load(folder, threads=1)
    parser.model = dataclasses.replace(parser.model, graphs=graphs or parser.model.graphs)

    def parse(text: str) -> Answer:
        result = parser.parse(text)
        return result.ranking[0].intent if result.ranking else None, [(s.name, s.text) for s in result.slots]

    return parse


def open_torch(path: Path) -> Parse:
    import torch

    from meant.model.graphs import Encoded
    from meant.training.network.model import Inputs

    torch.set_grad_enabled(False)
    torch.set_num_threads(1)
    network = torch.load(path, weights_only=False).eval()

    class Graphs:
        def encode(self, tokens: Any, profile: Any) -> Encoded:
            inputs = Inputs(
                torch.tensor([tokens.ids]), torch.tensor([tokens.starts]), torch.tensor(profile[None])
            )
            return Encoded(*(part[0].numpy() for part in network.encode(inputs)))

        def classify(self, *arrays: Any) -> Any:
            return network.classify(*(torch.from_numpy(array[None]) for array in arrays))[0].numpy()

    return open_meant(path.with_suffix(""), Graphs())


def open_encoder(path: Path) -> Parse:
    """It is given token ids, and finds nothing."""
    import numpy as np
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(path, options)

    def parse(tokens: list[list[int]]) -> Answer:
        session.run(None, {"ids": np.array(tokens[:1]), "starts": np.array(tokens[1:])})
        return None, []

    return parse


def installed_bytes(names: list[str]) -> int:
    """Of these packages and all that they need, without bytecode."""
    from packaging.requirements import Requirement

    files, wanted, seen = set(), [(name, "") for name in names], set()
    while wanted:
        seen.add(item := wanted.pop())
        package = metadata.distribution(item[0])
        files.update(Path(file.locate()) for file in package.files or () if file.suffix != ".pyc")
        for need in map(Requirement, package.requires or ()):
            if not need.marker or need.marker.evaluate({"extra": item[1]}):
                wanted += {(need.name, extra) for extra in ("", *need.extras)} - seen
    return sum(file.stat().st_size for file in files if file.is_file())


def peak_megabytes() -> float:
    """Linux's `ru_maxrss` starts from the parent's size, so its own record is read where there is one."""
    if (status := Path("/proc/self/status")).exists():
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def answer(kind: str, path: Path) -> None:
    """For each line of inputs, a line of times and answers. After the last, the sizes."""
    out, sys.stdout = sys.stdout, sys.stderr
    parse = globals()[f"open_{kind.partition('-')[0]}"](path)
    for line in sys.stdin:
        found = []
        for item in json.loads(line):
            start = time.perf_counter()
            result = parse(item)
            found.append((time.perf_counter() - start, *result))
        print(json.dumps(found), file=out, flush=True)
    print(
        json.dumps({"memory": peak_megabytes(), "installed": installed_bytes(PACKAGES[kind]) / 1e6}), file=out
    )


if __name__ == "__main__":
    if sys.argv[2] == "train":
        globals()[f"train_{sys.argv[1]}"](sys.argv[3], Path(sys.argv[4]))
    else:
        answer(sys.argv[1], Path(sys.argv[3]))
