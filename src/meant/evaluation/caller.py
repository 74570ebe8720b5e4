"""A simulated caller, who knows what they want and refuses whatever else is read back to them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from meant.dialogue.line import Dialogue
from meant.dialogue.questions import Turn
from meant.evaluation.meanings import plain
from meant.lang import read_part
from meant.lang.phrasebook import REPLIES

Utterance = str | Sequence[Any]
"""A text, or a recogniser's hypotheses."""


class Goal(NamedTuple):
    intent: str
    values: Mapping[str, Any]


@dataclass(frozen=True)
class Caller:
    name: str
    goals: Sequence[Goal]
    """The actions that they want, in order."""
    says: Mapping[str, Sequence[Utterance]]
    """What they say, in order: to a slot's question, at `open`, at `more`, to a right read-back (`yes`) and
    to a task's last one (`final`).
    """
    plain: Mapping[str, str]
    """What they say when that is spent, or to correct a value."""
    now: str
    profile: Mapping[str, Any] = field(default_factory=dict)


class Played(NamedTuple):
    place: str
    outcome: Literal["done", "wrong_action", "handover", "unfinished"]
    turns: int
    """The caller's."""
    transcript: Sequence[str]


def play(line: Dialogue, caller: Caller) -> Played:
    words = read_part(line.parser.model.manifest.language, REPLIES)["words"]
    yes, no = (words[kind].partition(",")[0] for kind in ("yes", "no"))
    says = {key: iter(utterances) for key, utterances in caller.says.items()}
    goals, transcript, turns = list(caller.goals), list[str](), 0
    turn = line.start(now=caller.now, profile=caller.profile)
    while turn.do not in ("handover", "end"):
        if turn.do == "act":
            transcript.append(f"[act {turn.intent} {turn.values}]")
            if not (met := next((goal for goal in goals if _is_met(goal, turn)), None)):
                return Played(caller.name, "wrong_action", turns, transcript)
            goals.remove(met)
            turn = line.step(turn.state, done="")
            continue
        said = _reply(line, caller, says, goals, turn, yes, no)
        transcript += [turn.say, f"> {said if isinstance(said, str) else getattr(said[0], 'text', said[0])}"]
        turns += 1
        turn = (
            line.step(turn.state, text=said)
            if isinstance(said, str)
            else line.step(turn.state, hypotheses=said)
        )
    outcome: Any = "handover" if turn.do == "handover" else "unfinished" if goals else "done"
    return Played(caller.name, outcome, turns, [*transcript, turn.say])


def _reply(
    line: Dialogue,
    caller: Caller,
    says: Mapping[str, Iterator[Utterance]],
    goals: Sequence[Goal],
    turn: Turn,
    yes: str,
    no: str,
) -> Utterance:
    def scripted(key: str) -> Utterance | None:
        return next(says.get(key, iter(())), None)

    stage = "more" if len(goals) < len(caller.goals) else "open"
    request = caller.plain.get(stage, caller.plain.get("open", no)) if goals else no
    if turn.intent is None:
        return scripted(stage) or request
    goal = next((goal for goal in goals if goal.intent == turn.intent), None)
    if turn.slot and goal:
        return scripted(turn.slot) or caller.plain.get(turn.slot, no)
    if not goal:
        return no if turn.do == "confirm" else request
    is_final = turn.do == "confirm" and turn.values.keys() >= {*line.script.tasks[goal.intent].needs}
    if is_final and (said := scripted("final")):
        return said
    wrong = [key for key, value in turn.values.items() if not is_same(value, goal.values.get(key))]
    if wrong:
        return f"{no}, {caller.plain[wrong[0]]}" if wrong[0] in caller.plain else no
    return scripted("yes") or yes if turn.do == "confirm" else request


def _is_met(goal: Goal, turn: Turn) -> bool:
    keys = {*goal.values, *turn.values}
    return goal.intent == turn.intent and all(is_same(turn.values.get(k), goal.values.get(k)) for k in keys)


def is_same(value: Any, wanted: Any) -> bool:
    return plain(value).replace(" ", "") == plain(wanted).replace(" ", "")
