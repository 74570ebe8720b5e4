"""`python -m benchmarks.dialogue --data DIR`: whole calls, real tries, replies, and a step's time."""

import json
import time
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import mean, stdev
from typing import Annotated, Any

import typer

import meant
from benchmarks.measured import HERE, RESULTS, WORK, markdown, once, saved
from meant.data.hypotheses import Hypothesis, vote_weights
from meant.evaluation.caller import Caller, Goal, Played, is_same, play
from meant.formats.native.lists import read_lists
from meant.parse.replies import read_opening, settle
from meant.text.marks import spoken_words

Row = dict[str, Any]

NOW = "2027-01-04T09:00:00+00:00"
GARAGE = HERE / "garage"
SEEDS = (0, 1, 2)
STUDIED = 1216
"""EVI has no dev split. Its first rows were used for tuning, and the rest are reported."""

_SETTLED = {"postcode": "M14BT", "name": "Joan Whitaker", "born": "1971-05-04"}
_ACTS = {"affirm": "yes", "negate": "no", "repeat": "repeat", "bye": "goodbye"}
_SOURCES = {"manual": "As spoken", "best": "The best hypothesis", "n-best": "All ten hypotheses"}
_SHARES = (("right", "replies"), ("taken_for_yes", "others"))
_TITLES = {
    "evi postcode": "EVI, postcode",
    "evi born": "EVI, date of birth",
    "evi name": "EVI, name",
    "evi postcode listed": "EVI, postcode in a list of 10,000 accounts",
    "evi name listed": "EVI, name in that list",
    "parcel calls": "A parcel line",
    "garage calls": "A garage, calls that were studied",
    "garage fresh": "A garage, fresh calls",
}


def rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def open_line(folder: Path, seed: int, work: Path) -> meant.Dialogue:
    if not (model := work / "dialogue" / f"{folder.name}-{seed}").exists():
        config = meant.Config(**tomllib.loads((folder / "config.toml").read_text(encoding="utf-8")))
        meant.train(meant.read_examples(folder / "examples.csv"), model, config, seed=seed, progress=False)
    return meant.Dialogue(meant.load(model, threads=1), folder / "dialogue.toml")


def hold_calls(line: meant.Dialogue, calls: Sequence[Row]) -> Iterator[Played]:
    """A call whose goal is a hand-over is done when it ends in one."""
    for call in calls:
        if needs_person := call["goal"] == ["handover"]:
            intent = line.parser.parse(call["plain"].get("open", "")).intent
            goals = [Goal(intent or "", {"": "unreachable"})]
        else:
            goals = [Goal(**goal) for goal in call["goal"]]
        played = play(line, Caller(call["name"], goals, call["says"], call["plain"], NOW))
        yield played._replace(outcome="done") if needs_person and played.outcome == "handover" else played


def hear_tries(line: meant.Dialogue, row: Row) -> Played:
    """The caller answers each question with their next recorded try, and a wrong read-back with a bare no."""
    key, tries, transcript = row["slot"], iter(row["tries"]), []
    turn = line.start(now=NOW, intent="identify", values={k: v for k, v in _SETTLED.items() if k != key})
    while turn.do in ("ask", "confirm"):
        if turn.do == "confirm":
            said = ["yes" if is_same(turn.values.get(key, row["value"]), row["value"]) else "no"]
        elif not (said := next(tries, None)):
            break
        transcript += [turn.say, f"> {said[0]}"]
        turn = line.step(turn.state, hypotheses=said)
    is_right = turn.intent == "identify" and is_same(turn.values.get(key), row["value"])
    outcome: Any = "handover" if turn.do != "act" else "done" if is_right else "wrong_action"
    return Played(row["value"], outcome, len(transcript) // 2, transcript)


def tally(played: Sequence[Played]) -> Row:
    counts = Counter(one.outcome for one in played)
    shares = {key: round(100 * counts[key] / len(played), 2) for key in ("done", "wrong_action")}
    return {"count": len(played), **shares, "turns": round(mean(one.turns for one in played), 2)}


def measure_evi(folder: Path, seed: int, work: Path, key: str, listed: bool) -> Row:
    line = open_line(folder, seed, work)
    if listed:
        line = meant.Dialogue(
            line.parser.with_lists(read_lists(folder / "lists.json")), folder / "dialogue.toml"
        )
    return tally(
        [hear_tries(line, row) for row in rows(folder / "tries.jsonl")[STUDIED:] if row["slot"] == key]
    )


def measure_calls(folder: Path, seed: int, work: Path, name: str) -> Row:
    return tally(list(hold_calls(open_line(folder, seed, work), rows(folder / f"{name}.jsonl"))))


def measure_replies(turns: Sequence[Row], source: str) -> Row:
    """Each turn is taken as the answer to a yes/no question. `reply` needs no model."""
    counts = Counter[str]()
    for turn in turns:
        given = [{"text": turn["text"]}] if source == "manual" else turn["heard"][0]
        heard = [Hypothesis(**one) for one in (given if source == "n-best" else given[:1])]
        openings = [read_opening("en", one.text, spoken_words(one.text)) for one in heard]
        reply, acts = settle(openings, vote_weights(heard), False).reply(True), turn["intent"].split("+")
        if wanted := [_ACTS[act] for act in acts if act in _ACTS]:
            counts.update(replies=1, right=reply in wanted)
        if "affirm" not in acts:
            counts.update(others=1, taken_for_yes=reply == "yes")
    return {key: int(count) for key, count in counts.items()}


def measure_time(line: meant.Dialogue, calls: Sequence[Row]) -> Row:
    """CPU time of the steps in which a caller speaks, against a `parse` of the same words and `expect`."""
    seconds, step = Counter[str](), line.step

    def timed(state: Row, **event: Any) -> meant.Turn:
        start = time.process_time()
        turn = step(state, **event)
        if turn.request:
            middle = time.process_time()
            line.parser.parse_request({**turn.request, **event})
            seconds.update(step=middle - start, parse=time.process_time() - middle, count=1)
        return turn

    list(hold_calls(line, calls))
    line.step = timed  # type: ignore[method-assign]
    for _ in range(5):
        list(hold_calls(line, calls))
    return {key: round(1000 * seconds[key] / seconds["count"], 3) for key in ("step", "parse")}


def render(results: Path) -> str:
    content, lines = saved(results / "dialogue.json"), []
    for name, title in _TITLES.items():
        if runs := [content[key] for seed in SEEDS if (key := f"{name} {seed}") in content]:
            figures = ([run[key] for run in runs] for key in ("done", "wrong_action", "turns"))
            cells = [f"{mean(one):.1f}" + (f" ± {stdev(one):.1f}" if one[1:] else "") for one in figures]
            lines.append([title, str(runs[0]["count"]), *cells])
    text = markdown(["Calls", "Count", "Done, %", "Wrong action, %", "Caller's turns"], lines)
    replies = [
        [title, *(f"{100 * one[part] / one[whole]:.1f}" for part, whole in _SHARES)]
        for source, title in _SOURCES.items()
        if (one := content.get(f"dstc2 {source}"))
    ]
    header = ["DSTC2's test turns", "Yes, no, repeat and goodbye right, %", "Others taken for yes, %"]
    text += f"\n{markdown(header, replies)}"
    if times := content.get("time"):
        text += f"\nA step takes {times['step']:.1f} ms, and its parse alone {times['parse']:.1f} ms"
        text += f" ({content['machine']}).\n"
    return text


def main(
    data: Annotated[Path, typer.Option(help="The folder that holds the corpora.")],
    results: Path = RESULTS,
    work: Path = WORK,
) -> None:
    """Measure what is not saved yet. Each seed trains three small models."""
    keep, parcel = partial(once, results / "dialogue.json"), data / "parcel"
    for source in _SOURCES:
        keep(f"dstc2 {source}", partial(measure_replies, rows(data / "dstc2" / "test.jsonl"), source))
    keep("time", lambda: measure_time(open_line(parcel, 0, work), rows(parcel / "calls.jsonl")))
    for seed in SEEDS:
        for folder, name in (parcel, "calls"), (GARAGE, "calls"), (GARAGE, "fresh"):
            keep(f"{folder.name} {name} {seed}", partial(measure_calls, folder, seed, work, name))
        for title in filter(lambda title: title.startswith("evi"), _TITLES):
            _, key, *listed = title.split()
            keep(f"{title} {seed}", partial(measure_evi, data / "evi", seed, work, key, bool(listed)))
    print(render(results))


if __name__ == "__main__":
    typer.run(main)
