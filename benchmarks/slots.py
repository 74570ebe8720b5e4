"""`python -m benchmarks.slots --data DIR`: how often slots' values are right, or accepted and wrong."""

import json
import random
import re
import time
import tomllib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import mean, median, stdev
from typing import Annotated, Any, NamedTuple

import typer

import meant
from benchmarks.measured import HERE, RESULTS, WORK, markdown, once, saved

Figures = dict[str, dict[str, float]]

_NOW = "2027-01-06T10:00:00+00:00"
_CROSSED, _BOOKING = HERE / "crossed", HERE.parent / "examples" / "booking"
_EVI_STUDIED = 1216
_HYPOTHESES = 20
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty"
)
_TITLES = {
    "rooms": "Crossed values: meeting rooms",
    "garden": "Crossed values: watering",
    "table": '"A table for N at H"',
    "booking": "Hard booking requests",
    "values": "Hard phrases, by `read_value`",
    "postcode": "EVI: postcode",
    "born": "EVI: date of birth",
    "name": "EVI: name",
    "listed postcode": "EVI with lists: postcode",
    "listed name": "EVI with lists: name",
}


class Case(NamedTuple):
    request: dict[str, Any]
    values: dict[str, Any] | None
    """`None` where all that is right is not to accept."""
    intent: str | None = None


def _plain(value: Any) -> Any:
    return value.casefold() if isinstance(value, str) else value


def is_right(case: Case, result: meant.Result) -> bool:
    if case.values is None:
        return result.decision != "accept"
    found = sorted(((slot.name, _plain(slot.value)) for slot in result.slots), key=lambda pair: pair[0])
    wanted = sorted((name, _plain(value)) for name, value in case.values.items())
    return found == wanted and case.intent in (None, result.intent)


def score(parser: meant.Parser, cases: Sequence[Case]) -> dict[str, float]:
    """Per cent of all the cases."""
    results = [parser.parse(**case.request, now=_NOW) for case in cases]
    marks = [(is_right(c, r), r.decision == "accept") for c, r in zip(cases, results, strict=True)]
    counts = {
        "right": sum(right for right, _ in marks),
        "accepted_right": marks.count((True, True)),
        "accepted_wrong": marks.count((False, True)),
    }
    return {"count": len(cases), **{key: round(100 * n / len(cases), 1) for key, n in counts.items()}}


def _said(number: int, in_words: bool) -> str:
    return _SMALL.split()[number] if in_words else str(number)


def crossed_cases(domain: str) -> Iterator[Case]:
    """All three slots take their numbers from one range, so only the wording tells them apart."""
    given, rng = (
        tomllib.loads((_CROSSED / "wordings.toml").read_text(encoding="utf-8"))[domain],
        random.Random(0),
    )
    for wording in given["wordings"] * 20:
        in_words, hour = rng.random() < 0.5, rng.choice(given["hours"])
        numbers = {name: rng.randint(1, rng.choice([12, 20])) for name in re.findall(r"{(\w+)}", wording)}
        clock = {"time": f"{hour:02}:00:00"} if "time" in numbers else {}
        said = {name: _said(n, in_words) for name, n in (numbers | {"time": hour % 12 or 12}).items()}
        yield Case({"text": wording.format(**said)}, numbers | clock, given["intent"])


def table_cases() -> Iterator[Case]:
    for people in range(2, 9):
        for hour in range(1, 11):
            for in_words in (False, True):
                text = f"a table for {_said(people, in_words)} at {_said(hour, in_words)}"
                yield Case({"text": text}, {"people": people, "time": f"{hour + 12}:00:00"}, "book")


def _rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def booking_cases(faults: Path) -> Iterator[Case]:
    for row in _rows(faults / "booking.jsonl"):
        request = {key: row[key] for key in ("text", "expect", "intents") if key in row}
        yield Case(request, None if row["right"] == "not accept" else row["right"])


def evi_cases(data: Path, slot: str) -> list[Case]:
    """Callers' first tries, from the half of the file that nothing was chosen on."""
    expect = {"intent": "identify", "slots": [slot]}
    return [
        Case({"hypotheses": row["tries"][0][:_HYPOTHESES], "expect": expect}, {slot: row["value"]})
        for row in _rows(data / "evi" / "tries.jsonl")[_EVI_STUDIED:]
        if row["slot"] == slot
    ]


def _trained(model: Path, seed: int, config: Path, *examples: Path) -> meant.Parser:
    if not model.exists():
        settings = meant.Config(**tomllib.loads(config.read_text(encoding="utf-8")), seed=seed)
        first, *others = map(meant.read_examples, examples)
        meant.train(sum(others, first), model, settings, progress=False)
    return meant.load(model)


def _crossed(domain: str, _: Path, model: Path, seed: int) -> Figures:
    parser = _trained(model, seed, _CROSSED / f"{domain}.toml", _CROSSED / f"{domain}.csv")
    return {domain: score(parser, list(crossed_cases(domain)))}


def _booking(data: Path, model: Path, seed: int) -> Figures:
    parser = _trained(model, seed, *(_BOOKING / name for name in ("config.toml", "examples.csv", "more.csv")))
    faults = data.parent / "faults"
    rows = _rows(faults / "values.jsonl")
    read = [
        meant.read_value(r["text"], r["type"], language=r["language"], now=_NOW, **r.get("settings", {}))
        for r in rows
    ]
    right = sum(value == row["right"] for value, row in zip(read, rows, strict=True))
    return {
        "table": score(parser, list(table_cases())),
        "booking": score(parser, list(booking_cases(faults))),
        "values": {"count": len(rows), "right": round(100 * right / len(rows), 1)},
    }


def _evi(data: Path, model: Path, seed: int) -> Figures:
    parser = _trained(model, seed, data / "evi" / "config.toml", data / "evi" / "examples.csv")
    listed = parser.with_lists(lists := json.loads((data / "evi" / "lists.json").read_bytes()))
    listed.warm()
    figures = {slot: score(parser, evi_cases(data, slot)) for slot in ("postcode", "born", "name")}
    figures |= {f"listed {slot}": score(listed, evi_cases(data, slot)) for slot in lists}
    return figures | {"ms": _milliseconds(listed, _rows(data / "evi" / "tries.jsonl"), list(lists))}


def _milliseconds(
    parser: meant.Parser, rows: Sequence[dict[str, Any]], slots: Sequence[str]
) -> dict[str, float]:
    """Median CPU times. Few tries have 20 hypotheses, so a caller's three are put together."""

    def timed(request: dict[str, Any]) -> float:
        start = time.process_time()
        parser.parse(**request, now=_NOW)
        return 1000 * (time.process_time() - start)

    kinds = {"plain": [{"text": "can you tell me how much is in my account"}] * 50}
    for slot in slots:
        heard = [
            [*{text: 0 for one in row["tries"] for text in one if text}]
            for row in rows
            if row["slot"] == slot
        ]
        full, expect = (
            [one for one in heard if len(one) >= _HYPOTHESES][:50],
            {"intent": "identify", "slots": [slot]},
        )
        for count in (_HYPOTHESES, 1):
            kinds[f"{slot} {count}"] = [{"hypotheses": one[:count], "expect": expect} for one in full]
    return {kind: round(median(map(timed, some)), 2) for kind, some in kinds.items()}


_RUNS: dict[str, Callable[[Path, Path, int], Figures]] = {
    "rooms": partial(_crossed, "rooms"),
    "garden": partial(_crossed, "garden"),
    "booking": _booking,
    "evi": _evi,
}


def _by_seed(results: Path, name: str) -> list[dict[str, float]]:
    runs = [run for key, run in saved(results / "slots.json").items() if key != "machine"]
    return [run[name] for run in runs if name in run]


def render(results: Path) -> str:
    def cell(values: list[float]) -> str:
        return f"{mean(values):.1f} ± {stdev(values):.1f}" if values[1:] else "".join(map(str, values))

    keys = ("right", "accepted_right", "accepted_wrong")
    lines = [
        [title, str(runs[0]["count"]), *(cell([run[key] for run in runs if key in run]) for key in keys)]
        for name, title in _TITLES.items()
        if (runs := _by_seed(results, name))
    ]
    return markdown(["Test", "Requests", "Right", "Accepted and right", "Accepted and wrong"], lines)


def cost(results: Path) -> str:
    if not (runs := _by_seed(results, "ms")):
        return markdown([], [])
    ms = {key: f"{median(run[key] for run in runs):.1f}" for key in runs[0]}
    lines = [[f"A {slot}", ms[f"{slot} 1"], ms[f"{slot} {_HYPOTHESES}"]] for slot in ("postcode", "name")]
    header = ["Request, with lists of 10,000 loaded", "One hypothesis, ms", "Twenty, ms"]
    return markdown(header, [["A sentence with no slot", ms["plain"], ""], *lines])


def main(
    data: Annotated[Path, typer.Option(help="The folder that holds the corpora. `faults` lies beside it.")],
    seeds: Annotated[int, typer.Option(min=1)] = 3,
    results: Path = RESULTS,
    work: Annotated[Path, typer.Option(help="Where trained models are kept.")] = WORK,
) -> None:
    """Run what is not yet saved."""
    for seed in range(seeds):
        for name, run in _RUNS.items():
            once(
                results / "slots.json",
                f"{name} {seed}",
                partial(run, data, work / f"slots-{name}-{seed}", seed),
            )
    print(render(results), cost(results), sep="\n")


if __name__ == "__main__":
    typer.run(main)
