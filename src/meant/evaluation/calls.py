"""A dialogue, scored on whole calls that are made from labelled sentences."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from meant.data.examples import Example, Span
from meant.dialogue.line import Dialogue
from meant.errors import MeantError
from meant.evaluation.caller import Caller, Goal, Played, is_same, play
from meant.evaluation.requests import STAND_IN_NOW
from meant.values.dates import read_now
from meant.values.typed import draw_phrase, read_text


@dataclass(frozen=True)
class Calls:
    calls: int
    done: float
    """Per cent of the calls with a task in which it was done, with every value right."""
    wrong_actions: float
    """Per cent of all calls. A row that is negated or out of scope is a call that wants no action."""
    handovers: float
    """Per cent of the calls with a task."""
    turns: float
    """The caller's, in the mean call with a task."""
    failures: Sequence[Played]

    def to_dict(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in ("calls", "done", "wrong_actions", "handovers", "turns")}


def play_calls(line: Dialogue, examples: Iterable[Example], now: str | None = None) -> Calls:
    """Each row opens a call. What the task needs and the row lacks comes from other rows, or is drawn from
    the slot's type.
    """
    callers = list(_callers(line, list(examples), now or STAND_IN_NOW))
    played = [play(line, caller) for caller in callers]
    tasks = [one for one, caller in zip(played, callers, strict=True) if caller.goals]
    if not tasks:
        raise MeantError(
            f"no row opens a call to one of the dialogue's tasks: {', '.join(line.script.tasks)}"
        )
    wrong = [one for one in played if one.outcome == "wrong_action"]

    def share(outcome: str) -> float:
        return round(100 * sum(one.outcome == outcome for one in tasks) / len(tasks), 1)

    return Calls(
        len(played),
        share("done"),
        round(100 * len(wrong) / len(played), 1),
        share("handover"),
        round(sum(one.turns for one in tasks) / len(tasks), 1),
        [*wrong, *(one for one in tasks if one.outcome in ("handover", "unfinished"))],
    )


def _callers(line: Dialogue, examples: Sequence[Example], now: str) -> Iterator[Caller]:
    rng, spare = Random(0), dict[str, list[tuple[str, Any]]]()
    for example in examples:
        for span in example.slots if example.text else ():
            spare.setdefault(_key(line, span), []).append((example.text[span.start : span.end], span.value))
    for example in examples:
        # A row with `expect` is from the middle of a call, and one with `commands` does not say whose slots.
        if example.expect or example.commands or not example.text:
            continue
        moment, goals, plain = example.now or now, [], {"open": example.text}
        if example.intent in line.script.tasks and not example.negated:
            said = {_key(line, s): (example.text[s.start : s.end], s.value) for s in example.slots}
            for key in line.script.tasks[example.intent].needs:
                said.setdefault(key, rng.choice(spare.get(key) or [(_invent(line, key, moment, rng), None)]))
            values = {key: _value(line, key, *one, moment) for key, one in said.items() if key in line.fields}
            values |= {_key(line, span): span.value for span in example.fixed}
            goals, plain = [Goal(example.intent, values)], plain | {key: one[0] for key, one in said.items()}
        elif example.intent and not example.negated:
            continue
        for opening in example.heard or [example.text]:
            yield Caller(example.place, goals, {"open": [opening]}, plain, moment, example.profile)


def _key(line: Dialogue, span: Span) -> str:
    return key if (key := f"{span.name}.{span.role}") in line.fields else span.name


def _invent(line: Dialogue, key: str, now: str, rng: Random) -> str:
    slot, model = line.fields[key], line.parser.model
    if entries := model.lists.get(slot.name):
        return rng.choice(entries).names[-1]
    if not slot.kind:
        raise MeantError(
            f"the caller has nothing to say for {key}; mark it in a row, or give the slot a type"
        )
    return draw_phrase(slot.kind, slot.context(read_now(now)), rng, names=model.lexicon.words)


def _value(line: Dialogue, key: str, text: str, labelled: Any, now: str) -> Any:
    """The row's own value, or what the slot's type or list makes of its words."""
    slot = line.fields[key]
    if labelled is not None:
        return labelled
    if slot.kind and (found := read_text(slot.kind, text, slot.context(read_now(now)))):
        return found.value
    entries = line.parser.model.lists.get(slot.name, ())
    return next((entry.value for entry in entries if any(is_same(text, n) for n in entry.names)), text)
