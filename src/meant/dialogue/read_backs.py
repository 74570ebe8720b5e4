"""The answer to a read-back: a yes, a no, or a correction."""

from dataclasses import replace

from meant.dialogue import pool
from meant.dialogue.agreement import adds_task, agrees
from meant.dialogue.call import Call, Outcome
from meant.dialogue.fields import same
from meant.dialogue.hearing import Said, kinds_in
from meant.dialogue.naming import wrong_slot
from meant.dialogue.state import Task
from meant.dialogue.tasks import give_up, rule_out, take_commands
from meant.dialogue.values import take_values
from meant.lang.phrasebook import REPLIES


def answer_read_back(call: Call, task: Task, said: Said) -> Outcome:
    asked, answer, kinds = call.state.asked, said.opening.answer, said.opening.kinds
    if asked.kind != "which" and agrees(call, task, said):
        answer_yes(call, task)
        is_added = adds_task(call, task, said)
        if is_added or (not said.is_only_reply and any(slot.value for slot in said.result.slots)):
            take_commands(call, said, behind=is_added)
        return "progress"
    if not answer and "bad" in kinds_in(call.language, REPLIES, said.text):  # "The end is wrong."
        answer = "no"
    elif answer == "no" and kinds & {"good", "not", "bad"} == {"good"}:  # "No, that's right."
        answer = "near"
    said = replace(said, opening=said.opening._replace(answer=answer))
    if said.is_only_reply and said.result.negated and "not" in kinds and kinds & {"go", "forget_alone"}:
        return give_up(call, task.intent)  # "No, don't cancel it."
    is_refused = answer == "no" or asked.kind == "which"
    if answer == "no" and asked.slot:
        answer_no(call, task)
    if not said.is_only_reply and (outcome := _correct(call, task, said, is_refused)):
        return outcome
    if asked.kind == "which":
        return _none_named(task, answer)
    if answer == "no":
        return "progress" if asked.slot else answer_no(call, task)
    if answer:
        call.note("near")
    return "miss"


def answer_yes(call: Call, task: Task) -> Outcome:
    kind = call.state.asked.kind
    if kind == "intent":
        task.doubt = task.rival = None
    for held in map(task.held, call.named(task)):
        held.settled, held.tries = True, 0
    task.agreed |= kind == "final"
    return "progress"


def answer_no(call: Call, task: Task) -> Outcome:
    asked = call.state.asked
    if asked.slot:
        return _refuse(call, task, asked.slot)
    if call.named(task) and task.doubt != "intent":
        return "which"
    for intent in filter(None, (task.intent, task.rival)):
        rule_out(call, intent)
    call.note("dropped")
    return "miss"


def _correct(call: Call, task: Task, said: Said, is_refused: bool) -> Outcome | None:
    """`None` where the words change nothing."""
    asked, before = call.state.asked, task.values()
    keys = [asked.slot] if asked.slot else list(before)
    # "The tracking number is wrong" is no request to track a parcel, whatever the parser makes of it.
    is_complaint = asked.kind == "which" or kinds_in(call.language, REPLIES, said.text) & {"bad", "not"}
    wrong = None if asked.slot else wrong_slot(call, said, keys, is_refused)
    is_about_value = (is_complaint or said.is_short) if wrong else (is_complaint and asked.slot)
    outcome = take_values(call, said, keys, may_switch=not is_about_value)
    if call.task is not task:
        return outcome
    changed = [key for key, value in before.items() if not same(task.held(key).value, value)]
    for key in changed:
        if is_refused and call.fields[key].is_spelt:
            pool.refuse(call, task, key, before[key])
    if changed or outcome == "progress":
        return "progress"
    if wrong and not is_refused:  # "Can I change the day?"
        pool.clear(call, task, wrong)
        return "progress"
    return _refuse(call, task, wrong) if wrong else None


def _refuse(call: Call, task: Task, key: str) -> Outcome:
    pool.refuse(call, task, key, task.held(key).value)
    task.singly = False
    if key not in call.needs(task):  # Without it the task may be another than was meant.
        task.doubt = task.doubt or "whole"
    return "progress"


def _none_named(task: Task, answer: str | None) -> Outcome:
    """The caller was asked what to change, and named nothing."""
    if answer == "no":
        task.doubt = "intent"
    elif answer != "yes":
        task.singly = True
        for held in task.slots.values():
            held.settled = False
    return "stall"
