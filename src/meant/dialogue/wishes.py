"""What a caller may say at any question: wait, say that again, forget it, get me a person."""

from meant.dialogue.agreement import echoes
from meant.dialogue.call import Call, Outcome
from meant.dialogue.filling import key_of
from meant.dialogue.hearing import Said, kinds_in, parts
from meant.dialogue.pool import MAX_TRIES
from meant.dialogue.state import CONFIRMING, READ_BACKS
from meant.dialogue.tasks import drop, take_commands
from meant.lang.phrasebook import REPLIES

_LATE: dict[str, Outcome] = {"agent": "handover", "goodbye": "end", "wait": "wait", "repeat": "repeat"}


def grant(call: Call, said: Said) -> Outcome | None:
    """`None` where the words are no wish here, or where what follows the wish answers the question."""
    wish, task, asked = said.opening.wish, call.task, call.state.asked
    if not wish or is_value(call, said):
        return None
    if wish == "agent":
        return "handover"
    if wish == "goodbye":
        if said.opening.answer == "yes" and asked.kind in CONFIRMING:
            return None
        # A caller who says "that's all" to a read-back may think that the task is done.
        return "stall" if asked.kind in READ_BACKS and "goodbye" not in said.opening.kinds else "end"
    if wish == "forget":
        return _forget(call, said)
    # With no task under way, a bare "again" or "wait" may be a command that the model knows.
    is_command = not task and f"{wish}_alone" in said.opening.kinds and said.result.decision == "accept"
    if (is_command or not said.is_only_reply) and _brings_something(call, said):
        return None
    if wish != "dont_know":
        return wish
    if task and asked.kind == "slot" and asked.slot:
        held = task.held(asked.slot)
        held.tries = MAX_TRIES if held.tries else 1
        call.note("needed")
    return "miss"


def grant_late(call: Call, said: Said) -> Outcome:
    """In words that are otherwise lost, a wish counts anywhere: "this is hopeless, get me a real person"."""
    kinds = kinds_in(call.language, REPLIES, said.text)
    return next((outcome for kind, outcome in _LATE.items() if kind in kinds), "miss")


def is_value(call: Call, said: Said) -> bool:
    """A duration may be "one minute", and a list of departments may hold "customer service"."""
    asked = call.state.asked
    slots = [slot for slot in said.result.slots if asked.kind == "slot" and key_of(call, slot) == asked.slot]
    return any(slot.match == "exact" or (slot.type == "duration" and slot.value) for slot in slots)


def _forget(call: Call, said: Said) -> Outcome | None:
    """But "cancel it" may also be a request, or be said to "Shall I cancel it?" by one who agrees."""
    task, is_task = call.task, said.result.intent in call.script.tasks
    is_request = is_task and said.result.decision == "accept"
    if task and said.opening.answer != "no" and echoes(call, task, parts(call.language, REPLIES, said.text)):
        return None
    if not task and (is_request or (is_task and "forget" not in said.opening.kinds)):
        return None
    call.note("dropped")
    if task:
        drop(call, task)
    if is_request and not said.is_only_reply:
        return take_commands(call, said)
    return "progress" if task else "stall"


def _brings_something(call: Call, said: Said) -> bool:
    result = said.result
    is_task = result.intent in call.script.tasks
    if call.task:
        is_task = is_task and result.decision == "accept" and result.intent != call.task.intent
        is_task = is_task and not said.is_fragment and said.opening.wish != "dont_know"
    return is_task or any(slot.value and slot.type not in (None, "name") for slot in result.slots)
