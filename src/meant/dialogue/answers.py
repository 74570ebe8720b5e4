"""What an utterance does to the call, which depends on the question that it answers."""

from meant.dialogue import dictation
from meant.dialogue.agreement import adds_task, agrees
from meant.dialogue.call import Call, Outcome
from meant.dialogue.hearing import Said, kinds_in
from meant.dialogue.naming import chosen_task
from meant.dialogue.prompts import DIALOGUE
from meant.dialogue.read_backs import answer_no, answer_read_back, answer_yes
from meant.dialogue.state import CONFIRMING, READ_BACKS, Task
from meant.dialogue.tasks import drop, take_commands
from meant.dialogue.values import take_values
from meant.dialogue.wishes import grant, grant_late, is_value
from meant.parse.replies import NO


def respond(call: Call, said: Said) -> Outcome:
    if outcome := grant(call, said):
        return outcome
    task, asked = call.task, call.state.asked
    if not task:
        outcome = _answer_open(call, said)
    elif asked.kind in READ_BACKS:
        outcome = answer_read_back(call, task, said)
    elif asked.slot:
        outcome = _answer_slot(call, task, asked.slot, said)
    else:
        outcome = _answer_intent(call, task, said)
    if task and call.task is not task and _replaces(call, said):
        drop(call, task)
    return grant_late(call, said) if outcome == "miss" else outcome


def _replaces(call: Call, said: Said) -> bool:
    """Whether a new task is meant in place of the one under way, and not beside it."""
    kind = call.state.asked.kind
    if kind in ("intent", "choice", "which") or (said.opening.answer == "no" and kind != "value"):
        return True
    return "instead" in kinds_in(call.language, DIALOGUE, said.text)


def respond_to_keys(call: Call, keys: str) -> Outcome:
    task, asked = call.task, call.state.asked
    if task and asked.has_keys and keys in ("1", "2") and asked.kind in CONFIRMING:
        return answer_yes(call, task) if keys == "1" else answer_no(call, task)
    if not (task and asked.slot):
        return "miss"
    is_taken = dictation.take_keys(call, task, asked.slot, keys)
    return _count_try(call, task, asked.slot, "progress" if is_taken else "miss")


def _answer_open(call: Call, said: Said) -> Outcome:
    answer, kinds, result = said.opening.answer, said.opening.kinds, said.result
    is_last = call.state.asked.kind == "more"
    if is_last and said.is_only_reply and "bad" in kinds:  # What was done can't be undone here.
        return "handover"
    if said.is_only_reply and answer == "no" and call.state.turns:
        return "end"
    # "Lovely, thanks" is about what was done. Only a plain yes asks for more.
    if is_last and said.is_only_reply and kinds & {"good", "okay", "thanks"} and not kinds & {"yes", "hedge"}:
        return "end"
    if is_last and kinds & NO and result.decision != "accept" and not result.slots:
        return "end"
    is_request = not answer and (said.opening.wish or result.decision == "accept")
    return "stall" if said.is_only_reply and not is_request else take_values(call, said, ())


def _answer_intent(call: Call, task: Task, said: Said) -> Outcome:
    answer, is_choice = said.opening.answer, call.state.asked.kind == "choice"
    if is_choice and (chosen := chosen_task(call, task, said)):
        if chosen != task.intent:
            task.slots = {k: held for k, held in task.slots.items() if k in call.script.tasks[chosen].needs}
        task.intent, task.doubt, task.rival = chosen, None, None
        if said.result.intent == chosen:
            take_commands(call, said)
        return "progress"
    if answer == "no":
        outcome = answer_no(call, task)
        is_other = not said.is_only_reply and said.result.intent not in (None, task.intent)
        return take_commands(call, said) if is_other else outcome
    if answer == "yes" and is_choice:
        task.rival = None
        return "stall"
    if answer == "yes":
        task.doubt = None if agrees(call, task, said) else "whole"
        if not said.is_only_reply:
            take_commands(call, said, behind=adds_task(call, task, said))
        return "progress"
    return "miss" if said.is_only_reply else take_commands(call, said)


def _answer_slot(call: Call, task: Task, key: str, said: Said) -> Outcome:
    held, answer = task.held(key), said.opening.answer
    is_reply = said.is_only_reply and not is_value(call, said)
    if is_reply and answer == "yes":  # "Okay", while they look for it.
        return "stall"
    if is_reply and answer == "no" and not held.piece:
        task.doubt, held.tries = "intent", held.tries + 1
        return "stall"
    if answer == "no":
        held.piece = []
    return _count_try(call, task, key, "miss" if is_reply else take_values(call, said, [key]))


def _count_try(call: Call, task: Task, key: str, outcome: Outcome) -> Outcome:
    """A piece of a code is no try yet, nor is a value for another slot."""
    held = task.held(key)
    if held.settled:
        held.tries = 0
    elif call.state.asked.kind == "slot" and (outcome == "miss" or held.value is not None):
        held.tries, held.piece = held.tries + 1, []
    return outcome
