"""What the line does next, which is to ask the first thing that stands between the call and an action."""

from dataclasses import dataclass, field
from typing import Any, Literal

from meant.dialogue import pool
from meant.dialogue.call import Call, Outcome
from meant.dialogue.prompts import fill, in_a_row, placeholders
from meant.dialogue.state import CONFIRMING, Asked, Held, Question, Task
from meant.parse.result import Result
from meant.values.spelling import say_characters

MAX_MISSES = 3
MAX_STALLS = 8
MAX_TURNS = 100
MAX_DECLINED = 4
_TURNS_A_TASK, _TURNS_A_NEED = 14, 6
_MAX_TASKS_NAMED = 5

Do = Literal["ask", "confirm", "act", "handover", "end"]


@dataclass(frozen=True, slots=True)
class Turn:
    """What the line does and says, and the state for the next step."""

    do: Do
    say: str
    """The words to speak."""
    intent: str | None
    """The task under way or in question."""
    slot: str | None
    """On `ask`, the slot that is asked for, or `None` for an open question."""
    values: dict[str, Any]
    """On `confirm`, just the values that the question names. Otherwise all that are settled."""
    state: dict[str, Any]
    """Plain JSON, and all that the next step needs."""
    request: dict[str, Any] | None = field(default=None, repr=False, compare=False)
    """What the parser was asked in this step, if the caller spoke."""
    result: Result | None = field(default=None, repr=False, compare=False)
    """What it answered."""

    def to_dict(self) -> dict[str, Any]:
        """The turn as JSON values, without `request` and `result`."""
        return {key: getattr(self, key) for key in ("do", "say", "intent", "slot", "values", "state")}


def next_turn(call: Call, outcome: Outcome, before: Task | None) -> Turn:
    """`before` is the task that was under way when the step began."""
    state, task = call.state, call.task
    state.turns, state.waiting = state.turns + 1, outcome == "wait"
    state.stalls = 0 if outcome == "progress" else state.stalls + 1
    state.misses = 0 if outcome == "progress" else state.misses + (outcome == "miss")
    if task:
        task.turns += 1
    if outcome in ("end", "handover") or _is_stuck(call):
        is_done = outcome == "end" or (outcome != "handover" and state.asked.kind == "more" and not task)
        return _close(call, "end" if is_done else "handover")
    if outcome in ("repeat", "wait"):
        return _turn(call, call.prompt("wait") if outcome == "wait" else state.asked.say)
    if outcome == "which":
        return _ask(call, "which", call.prompt("which"))
    if not task:
        return _ask_for_task(call, outcome, before)
    if before and before is not task and not any(one is before for one in state.tasks) and task.turns > 1:
        call.note("resume", about=call.script.about(task.intent))
    return _ask_in_task(call, task, outcome == "miss" and before is task)


def greet(call: Call) -> Turn:
    return _ask(call, "open", call.script.greeting or call.prompt("open"))


def _is_stuck(call: Call) -> bool:
    state, task = call.state, call.task
    if task and task.turns > _TURNS_A_TASK + _TURNS_A_NEED * len(call.needs(task)):
        return True
    is_declined = task is not None and len(task.declined) > MAX_DECLINED
    return is_declined or state.misses >= MAX_MISSES or state.stalls > MAX_STALLS or state.turns >= MAX_TURNS


def _ask_for_task(call: Call, outcome: Outcome, before: Task | None) -> Turn:
    state = call.state
    if outcome == "miss" and not before:
        if not call.notes:
            call.note("missed")
        offered = [call.script.about(one) for one in call.script.tasks if one not in state.unwanted]
        if 0 < len(offered) <= _MAX_TASKS_NAMED:
            call.note("tasks", tasks=call.listed(offered, "or"))
    is_more = outcome == "progress" or (state.asked.kind == "more" and outcome == "miss") or before
    if is_more and (state.acted or state.asked.kind not in ("intent", "choice")):
        return _ask(call, "more", call.prompt("more"))
    return _ask(call, "open", call.prompt("open"))


def _ask_in_task(call: Call, task: Task, missed: bool) -> Turn:
    _take_known(call, task)
    script, values, about = call.script.tasks[task.intent], task.values(), call.script.about(task.intent)
    missing = [key for key in script.needs if key not in values]
    covered = () if task.singly or task.agreed else call.named_in_final(task)
    unsure = [key for key in values if not task.held(key).settled and key not in covered]
    if task.doubt == "intent" and task.rival:
        question = call.prompt("choice", first=about, second=call.script.about(task.rival))
        return _ask(call, "choice", question, missed=missed)
    if task.doubt == "intent" and (missing or unsure or not script.confirm or task.turns > 1):
        return _ask(call, "intent", call.prompt("intent", about=about), missed=missed)
    if unsure:
        question = call.prompt("offer" if task.agreed else "value", value=_said(call, task, unsure[0]))
        return _ask(call, "value", question, unsure[0], missed)
    if missing:
        return _ask_for_slot(call, task, missing[0], missed)
    if (script.confirm or task.doubt) and not task.agreed:
        task.singly = False
        said = {key: _said(call, task, key) for key in call.named_in_final(task)}
        if script.confirm:
            question = fill(script.confirm, said)
        elif said:
            question = call.prompt("whole", about=about, values=call.listed([*said.values()], "and"))
        else:
            question = call.prompt("intent", about=about)
        return _ask(call, "final", question, missed=missed)
    return _ask(call, "act", "")


def _take_known(call: Call, task: Task) -> None:
    """Give the task what the call knows already, and take from it what the program has refused."""
    state, needs = call.state, call.needs(task)
    # To do the same again with nothing new would make no sense: "and where is my other parcel?"
    known = state.kept | state.given
    known = {} if task.intent == state.acted and known.keys() >= {*needs} else known
    for key in dict.fromkeys([*needs, *task.slots]):
        held = task.held(key)
        if key in needs and key in known and held == Held():
            held.value, held.settled = known[key], key in state.given
        elif held.value is None and not held.piece and (value := pool.runner_up(held)) is not None:
            pool.hold(call, task, key, value)
    for key in list(task.values()):
        if pool.is_declined(task, key):
            call.note("unavailable")
            pool.clear(call, task, key)


def _ask_for_slot(call: Call, task: Task, key: str, missed: bool) -> Turn:
    held, slot, wordings = task.held(key), call.fields[key], call.script.ask[key]
    if held.piece and not missed:
        piece = say_characters(held.piece[0], slot.context(call.now))
        return _ask(call, "slot", call.prompt("go_on", value=piece), key)
    if held.tries >= pool.MAX_TRIES or len(held.refused) >= 2 * pool.MAX_REFUSED:
        return _close(call, "handover")
    wording = wordings[min(held.tries, len(wordings) - 1)]
    question = fill(wording, {name: call.say(name, task.held(name).value) for name in placeholders(wording)})
    if held.tries < len(wordings) or (call.state.asked.kind in ("slot", "act") and not missed):
        return _ask(call, "slot", question, key)
    if held.tries == 1:
        hint = "slowly" if slot.is_spelt and not call.notes else ""
    else:
        hint = "keypad" if slot.is_digits else "spell" if slot.is_spelt else "briefly"
        hint = "keypad_date" if slot.kind == "date" and slot.settings.when == "past" else hint
    if not call.notes:
        call.note("missed" if missed else "retry")
    return _ask(call, "slot", in_a_row([question, hint and call.prompt(hint)]), key)


def _said(call: Call, task: Task, key: str) -> str:
    """A name can't be checked by its sound, and a code that was refused once gets its spelling words."""
    held = task.held(key)
    is_name = call.fields[key].kind == "name"
    return call.say(key, held.value, spell=not held.settled and (is_name or bool(held.refused)))


def _ask(call: Call, kind: Asked, question: str, key: str | None = None, missed: bool = False) -> Turn:
    if missed and not call.notes:
        call.note("missed")
    last = call.state.asked
    if has_keys := missed and kind in CONFIRMING and (kind, key) == (last.kind, last.slot):
        question = in_a_row([question, call.prompt("yes_no")])
    say = in_a_row([*call.notes, question])
    # What the program said is worth hearing again. An apology is not.
    again = say if last.kind == "act" else question
    call.state.asked = Question(kind=kind, slot=key, say=again, has_keys=has_keys)
    return _turn(call, say)


def _close(call: Call, do: Literal["handover", "end"]) -> Turn:
    notes = call.notes if call.state.asked.kind == "act" else []
    call.state.asked = Question(kind="over")
    return _turn(call, in_a_row([*notes, call.prompt(do)]), do)


def _turn(call: Call, say: str, do: Do | None = None) -> Turn:
    asked, task = call.state.asked, call.task
    do = do or ("confirm" if asked.kind in CONFIRMING else "act" if asked.kind == "act" else "ask")
    values = task.values(settled=True) if task else call.state.given
    if task and do == "confirm":
        values = {key: task.held(key).value for key in call.named(task)}
    intent = task.intent if task and asked.kind != "choice" else None
    return Turn(do, say, intent, asked.slot if do == "ask" else None, dict(values), call.state.to_dict())
