"""From a command's slots to a task's values. The result's `reasons` say which of them are sure."""

import logging
from collections.abc import Container, Sequence

from meant.dialogue import dictation, pool
from meant.dialogue.call import Call
from meant.dialogue.fields import same
from meant.dialogue.hearing import Said
from meant.dialogue.state import READ_BACKS, Task
from meant.parse.result import Result, Slot
from meant.reasons import Code
from meant.values.codes import read_piece

logger = logging.getLogger(__name__)

ABOUT_INTENT: tuple[Code, ...] = ("unsure_intent", "out_of_scope")


def key_of(call: Call, slot: Slot) -> str:
    """A bare answer has no role of its own, so it takes that of the question."""
    asked = call.state.asked.slot
    if asked and call.fields[asked].name == slot.name and (asked == slot.name or not slot.role):
        return asked
    key, task = f"{slot.name}.{slot.role}", call.task
    return key if key in call.fields and not (task and slot.name in call.needs(task)) else slot.name


def about_whole(command: Result) -> set[Code]:
    """The reasons that are about neither the intent nor a slot that says so itself."""
    told = {slot.name for slot in command.slots if slot.doubt} | {slot.name for slot in command.excluded}
    codes = {reason.code for reason in command.reasons if reason.slot not in told}
    return codes - {"no_value", *ABOUT_INTENT}


def fill(call: Call, task: Task, command: Result, said: Said, *, sure: bool, skip: Container[str]) -> bool:
    """Take what the command rules out and what it gives. Returns whether the task changed."""
    ruled_out = (*command.excluded, *(command.slots if command.negated else ()))
    for slot in ruled_out:
        if slot.value is not None and "correction" not in about_whole(command):
            pool.rule_out(call, task, key_of(call, slot), slot.value)
        # Where the parser can't tell what was taken back, the value may be the very one that is meant.
        elif slot.value is not None and same(slot.value, task.held(key_of(call, slot)).value):
            pool.clear(call, task, key_of(call, slot))
    by_key: dict[str, list[Slot]] = {}
    for slot in () if command.negated else command.slots:
        key = key_of(call, slot)
        is_own = command.intent == task.intent or key in call.needs(task)
        if is_own and key not in skip and not _is_stray(call, task, key, slot):
            by_key.setdefault(key, []).append(slot)
    sure = sure and not said.is_doubted and not about_whole(command)
    changed = [_take(call, task, key, slots, sure) for key, slots in by_key.items()]
    for key in (key_of(call, slot) for slot in ruled_out):
        if key not in call.needs(task) and key not in task.values():  # "All the lights but the kitchen's."
            pool.clear(call, task, key)
    return any(changed) or any(slot.value is not None for slot in ruled_out)


def _is_stray(call: Call, task: Task, key: str, slot: Slot) -> bool:
    """A garbled answer to one question may pass for a doubtful value of another slot."""
    asked = call.state.asked
    if task is not call.task or asked.kind != "slot" or key == asked.slot or not slot.doubt:
        return False
    return call.fields[key].takes_any_words or (call.fields[key].is_spelt and task.held(key).settled)


def _take(call: Call, task: Task, key: str, slots: Sequence[Slot], sure: bool) -> bool:
    field = call.fields[key]
    usable = [slot for slot in slots if _code(slot) not in ("no_value", "incomplete")]
    sure = sure and not any(slot.doubt for slot in slots)
    # What corrects a read-back is itself read back, so "yes, but" never ends in an action.
    sure = sure and not (call.state.asked.kind in READ_BACKS and task is call.task)
    if sure and usable[1:]:  # The examples fill this slot more than once.
        candidates: pool.Weighted = [([slot.value for slot in usable], 1.0)]
    elif len(usable) == 1:
        values, support = (usable[0].value, *usable[0].alternatives), usable[0].support
        candidates = list(zip(values, support, strict=True)) if support else pool.by_rank(values)
    else:
        candidates = pool.by_rank([slot.value for slot in reversed(usable)])
    if not (candidates := [one for one in candidates if field.takes(one[0])]):
        return _unusable(call, task, key, slots[-1])
    is_vouched = all(slot.match for slot in usable)
    sure = sure and (is_vouched or not field.identifies(usable[0].value, call.now))
    return pool.take(call, task, key, candidates, sure=sure)


def _unusable(call: Call, task: Task, key: str, slot: Slot) -> bool:
    """Words that were meant for the slot, and give no value that the program can take."""
    field, held = call.fields[key], task.held(key)
    if call.now is None and field.kind in ("date", "datetime"):
        logger.warning("%s has no value; dates need the caller's time, as `now`", key)
    if key not in call.needs(task):
        pool.clear(call, task, key)
        return False
    if field.kind and field.comes_in_pieces and held.value is None:
        return dictation.begin(call, task, key, read_piece(field.kind, slot.text, field.context(call.now)))
    if isinstance(slot.value, dict):
        call.note("exact")
    elif slot.value is not None and not field.is_spelt:
        call.note("unavailable")
    if held.value is None or slot.value is None or field.is_spelt:
        return False
    pool.clear(call, task, key)
    return True


def _code(slot: Slot) -> Code | None:
    return slot.doubt.code if slot.doubt else None
