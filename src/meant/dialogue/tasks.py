"""From a result's commands to the call's tasks: begun, fed, changed for another, or given up."""

from collections.abc import Container

from meant.dialogue.call import Call, Outcome
from meant.dialogue.fields import same
from meant.dialogue.filling import ABOUT_INTENT, about_whole, fill, key_of
from meant.dialogue.hearing import Said
from meant.dialogue.state import MAX_ITEMS, MAX_TASKS, Task
from meant.parse.result import Result

# The least confidence with which an unsure intent is worth breaking off a task for.
_INTERRUPTS_FROM = 0.5
# How near the second intent must come to the first, for the caller to be given the choice.
_RIVAL_FROM = 0.5


def take_commands(call: Call, said: Said, *, behind: bool = False, skip: Container[str] = ()) -> Outcome:
    """New tasks are done in the order in which they were said: next, or `behind` the one under way."""
    served = call.state.tasks[:1] * behind
    outcomes = {_take(call, said, one, served, skip) for one in said.result.commands or [said.result]}
    return "progress" if "progress" in outcomes else "stall" if "stall" in outcomes else "miss"


def _take(call: Call, said: Said, command: Result, served: list[Task], skip: Container[str]) -> Outcome:
    """`served` are the tasks that this utterance has been about so far."""
    task, intent = call.task, command.intent
    is_sure = intent is not None and not any(reason.code in ABOUT_INTENT for reason in command.reasons)
    if task and _answers(call, task, command, is_sure) and not _is_second(call, task, command, served):
        outcome = _feed(call, task, said, command, is_sure, skip)
        if outcome == "progress" and not any(one is task for one in served):
            served.insert(0, task)
        return outcome
    if intent not in call.script.tasks:
        _keep(call, command)
        if is_sure and not said.is_only_reply:
            call.note("cannot")
        return "miss"
    if task and said.is_fragment:
        return "miss"
    if command.negated:
        return give_up(call, intent) if is_sure else "miss"
    is_worth_asking = intent not in call.state.unwanted and (
        not task or command.confidence >= _INTERRUPTS_FROM
    )
    if not (task := _bring_forward(call, intent, served) if is_sure or is_worth_asking else None):
        return "miss"
    fill(call, task, command, said, sure=True, skip=skip)
    if about_whole(command) or said.is_doubted:
        _doubt_whole(call, task, command)
    if not is_sure and not task.turns:
        task.doubt, task.rival = "intent", _rival(call, command)
    return "progress" if is_sure else "stall"


def _feed(
    call: Call, task: Task, said: Said, command: Result, is_sure: bool, skip: Container[str]
) -> Outcome:
    """A command that is about the task under way."""
    if is_sure and command.negated and not command.slots:
        return give_up(call, task.intent)
    changed = fill(call, task, command, said, sure=is_sure, skip=skip)
    if is_sure and task.doubt == "intent" and not command.negated:
        task.doubt, task.rival, changed = "whole" if about_whole(command) else None, None, True
    if "condition" in about_whole(command):
        _doubt_whole(call, task, command)
    return "progress" if changed else "miss"


def _answers(call: Call, task: Task, command: Result, is_sure: bool) -> bool:
    if command.intent == task.intent:
        return True
    # A recogniser's garble is rejected, and may still hold the code that was asked for.
    given = [slot for slot in (*command.slots, *command.excluded) if slot.match or slot.type]
    keys = [key_of(call, slot) for slot in given if command.intent or slot.match or slot.type != "name"]
    return not is_sure and any(key in call.needs(task) for key in keys)


def _is_second(call: Call, task: Task, command: Result, served: list[Task]) -> bool:
    """There are two tasks in "track this parcel, and track that one". A value that is in doubt is more
    likely replaced, unless it is a code.
    """
    values = task.values() if any(one is task for one in served) else {}
    given = {key_of(call, slot): slot.value for slot in command.slots}
    others = [key for key in given if not same(values.get(key, given[key]), given[key])]
    return any(task.held(key).settled or call.fields[key].is_spelt for key in others)


def _bring_forward(call: Call, intent: str, served: list[Task]) -> Task | None:
    """The task that was waiting with this intent, or a new one."""
    waiting = [task for task in call.state.tasks if not any(task is one for one in served)]
    task = next((one for one in waiting if one.intent == intent), None) or Task(intent=intent)
    waiting = [one for one in waiting if one is not task]
    if len(served) + len(waiting) >= MAX_TASKS:
        return None
    if call.task:
        keep_values(call, call.task)
    served.append(task)
    call.state.tasks = served + waiting
    return task


def _doubt_whole(call: Call, task: Task, command: Result) -> None:
    codes = about_whole(command)
    if "condition" in codes:
        call.note("condition")
    # A slot that may have been missed or misheard is asked for anyway, if the task needs it.
    if task.values().keys() >= {*call.needs(task)} or not codes <= {"unsure_slot", "misheard", "cut_off"}:
        task.doubt, task.agreed = task.doubt or "whole", False


def _rival(call: Call, command: Result) -> str | None:
    for second in command.ranking[1:2]:
        is_open = second.intent in call.script.tasks and second.intent not in call.state.unwanted
        if is_open and second.confidence >= _RIVAL_FROM * command.confidence:
            return second.intent
    return None


def give_up(call: Call, intent: str) -> Outcome:
    call.note("negated")
    rule_out(call, intent)
    return "stall"


def drop(call: Call, task: Task) -> None:
    call.state.tasks = [one for one in call.state.tasks if one is not task]


def rule_out(call: Call, intent: str) -> None:
    """The caller does not want it, so it is not suggested again."""
    state = call.state
    state.tasks = [task for task in state.tasks if task.intent != intent]
    state.unwanted = [*(one for one in state.unwanted if one != intent), intent][-MAX_ITEMS:]


def keep_values(call: Call, task: Task) -> None:
    values = task.values().items()
    call.state.kept |= {key: value for key, value in values if call.fields[key].identifies(value, call.now)}


def _keep(call: Call, command: Result) -> None:
    """A code that comes before the task does."""
    for slot in () if command.negated else command.slots:
        field = call.fields[key := key_of(call, slot)]
        if field.is_spelt and not field.takes_any_words and slot.value is not None and not slot.doubt:
            call.state.kept[key] = slot.value
