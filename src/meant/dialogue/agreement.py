"""Whether an answer is a yes that may be acted on."""

from meant.dialogue.call import Call
from meant.dialogue.fields import same
from meant.dialogue.filling import key_of
from meant.dialogue.hearing import Said, kinds_in, parts
from meant.dialogue.prompts import DIALOGUE
from meant.dialogue.shifts import STEPS
from meant.dialogue.state import Task
from meant.lang.phrasebook import REPLIES
from meant.text.words import word_forms

_CONTRARY = frozenset({"but", "question", "hedge", "not", "no", "no_or_not", "bad", "wait", "forget"})
_CHANGING = frozenset({"instead", *STEPS})
_HARMLESS = frozenset(
    {"yes", "good", "okay", "filler", "thanks", "request", "and", "goodbye", "goodbye_alone"}
)


def agrees(call: Call, task: Task, said: Said) -> bool:
    """A yes, with nothing after it that could take it back."""
    opening, result = said.opening, said.result
    if opening.answer != "yes" or opening.wish not in (None, "goodbye", "forget"):
        return False
    if said.is_only_reply and opening.wish != "forget":
        return True
    rest = list(parts(call.language, REPLIES, result.text))
    if not rest or any(part.kind in _CONTRARY for part in rest) or rest[-1].kind in ("request", "and"):
        return False
    if _CHANGING & kinds_in(call.language, DIALOGUE, result.text):
        return False
    if adds_task(call, task, said):
        return True
    values = task.values()
    if result.negated or result.excluded:
        return False
    read = [slot for slot in result.slots if slot.value is not None]
    if any(not same(values.get(key_of(call, slot), slot.value), slot.value) for slot in read):
        return False
    if result.decision == "accept" and result.intent == task.intent and not opening.wish:
        return True
    # "Yes, book it" only gives the question's own words back.
    asks = call.script.ask.get(call.state.asked.slot or "", ())
    repeated = [slot.text for slot in read]
    echo = {*word_forms(" ".join([call.state.asked.say, call.script.about(task.intent), *asks, *repeated]))}
    return all(part.kind in _HARMLESS or echo.issuperset(word_forms(part.text)) for part in rest)


def adds_task(call: Call, task: Task, said: Said) -> bool:
    """As in "yes, and when do you open?" Without the "and", the other task may replace this one."""
    first = next(parts(call.language, REPLIES, said.result.text), None)
    is_other = said.result.intent != task.intent and said.result.intent in call.script.tasks
    return is_other and not said.is_only_reply and first is not None and first.kind == "and"
