"""`python -m benchmarks.coffee --data DIR`: from recorded coffee orders to slot values, also in noise."""

import io
import wave
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

import meant
from benchmarks.measured import RESULTS, WORK, markdown, once, saved
from meant.audio.samples import RATE, read_samples
from meant.data.hypotheses import Hypothesis
from meant.evaluation.evaluate import answer_rows, summarise
from meant.formats.native.lists import read_lists

_TITLES = {
    "clean tuning": "As recorded: the half that settings were chosen on",
    "clean held-out": "As recorded: the other half",
    **{f"{level} dB": f"All, in white noise at {level} dB" for level in (24, 12, 6)},
}


def _noisy(path: str, decibels: int | None, seed: int) -> Any:
    """The ratio is to the power of the whole recording, pauses included."""
    if decibels is None:
        return path
    samples = read_samples(path)
    noisy = samples + np.random.default_rng(seed).normal(
        0, samples.std() / 10 ** (decibels / 20), len(samples)
    )
    stream = io.BytesIO()
    with wave.open(stream, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((noisy / max(1, np.abs(noisy).max()) * 32767).astype("<i2").tobytes())
    return io.BytesIO(stream.getvalue())


def render(results: Path) -> str:
    content = saved(results / "coffee.json")
    columns = {
        "Orders": "count",
        "Every labelled slot right": "labelled_right",
        "Extra slots": "extra_slots",
        "Accepted": "accepted",
        "Wrong among accepted": "wrong_accepted",
    }
    rows = [
        [t, *(f"{content[n][key]:.0f}" for key in columns.values())]
        for n, t in _TITLES.items()
        if n in content
    ]
    return markdown(["Recordings", *columns], rows)


def main(
    data: Annotated[Path, typer.Option(help="The folder that holds the corpora.")],
    results: Path = RESULTS,
    work: Path = WORK,
) -> None:
    """Measure what is not in RESULTS/coffee.json. The model and the transcripts are kept in WORK."""
    folder, model, recogniser = data / "coffee", work / "coffee", meant.Recogniser()
    if not model.exists():
        meant.train(
            meant.read_examples(folder / "train.jsonl"), model, lists=read_lists(folder / "lists.json")
        )
    parser, orders = meant.load(model), meant.read_examples(folder / "test.jsonl")

    def measure(numbers: Sequence[int], decibels: int | None) -> dict[str, float]:
        def transcribe(i: int) -> list[Any]:
            found = recogniser.hypotheses(parser, _noisy(orders[i].audio or "", decibels, i))
            return [(one.text, one.score) for one in found]

        heard = (once(work / "coffee.json", f"{i} at {decibels}", lambda i=i: transcribe(i)) for i in numbers)
        rows = [
            (orders[i], [[Hypothesis(*one) for one in found]])
            for i, found in zip(numbers, heard, strict=True)
        ]
        answered = answer_rows(parser, rows)
        scores = summarise([], [], audio=answered).sections["audio"].to_dict()
        accepted = summarise([], [], audio=[a for a in answered if a[1][0].decision == "accept"]).audio
        wrong = 100 - (accepted.labelled_right or 0) if accepted else 0
        return {
            **{key: scores[key] for key in ("count", "labelled_right", "extra_slots", "accepted")},
            "wrong_accepted": wrong,
        }

    every = range(len(orders))
    runs = [(every[::2], None), (every[1::2], None), (every, 24), (every, 12), (every, 6)]
    for name, run in zip(_TITLES, runs, strict=True):
        once(results / "coffee.json", name, lambda run=run: measure(*run))
    print(render(results))


if __name__ == "__main__":
    typer.run(main)
