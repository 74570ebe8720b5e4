"""Whether an answer is a yes that may be acted on."""

import re
from collections.abc import Iterable

from meant.dialogue.call import Call
from meant.dialogue.fields import same
from meant.dialogue.filling import key_of
from meant.dialogue.hearing import Part, Said, kinds_in, parts
from meant.dialogue.prompts import DIALOGUE
from meant.dialogue.shifts import STEPS
from meant.dialogue.state import Task
from meant.lang.phrasebook import REPLIES
from meant.parse.replies import NO, PADDING, UNFINISHED
from meant.text.words import word_forms

_CONTRARY = frozenset({"but", "question", "hedge", "not", "bad", "wait", "forget", *NO})
_CHARACTERS = re.compile(r"[a-z]|[0-9:.]+")
_CHANGING = frozenset({"instead", *STEPS})
_HARMLESS = frozenset({"yes", "good", "okay", "goodbye", "goodbye_alone", *PADDING})


def agrees(call: Call, task: Task, said: Said) -> bool:
    """A yes, with nothing after it that could take it back."""
    opening, result, values = said.opening, said.result, task.values()
    if opening.answer != "yes" or opening.wish not in (None, "goodbye", "forget"):
        return False
    if said.is_only_reply and opening.wish != "forget" and "go" not in opening.kinds:
        return True
    rest = list(parts(call.language, REPLIES, result.text))
    if not rest or rest[-1].kind in UNFINISHED or any(part.kind in _CONTRARY for part in rest):
        return False
    if _CHANGING & kinds_in(call.language, DIALOGUE, result.text) or result.negated or result.excluded:
        return False
    read = [slot for slot in result.slots if slot.value is not None]
    differs = any(not same(values.get(key_of(call, slot), slot.value), slot.value) for slot in read)
    is_accepted = result.decision == "accept"
    if adds_task(call, task, said):  # If the parser is unsure, its values may be meant for this task.
        return is_accepted or not differs
    gives_values = bool(read) and is_accepted and result.intent == task.intent
    return not differs and (gives_values or echoes(call, task, rest, [slot.text for slot in read]))


def echoes(call: Call, task: Task, said: Iterable[Part], repeated: Iterable[str] = ()) -> bool:
    """Whether the words only give the question's own back, as those of "yes, book it" do."""
    asks = call.script.ask.get(call.state.asked.slot or "", ())
    asked = word_forms(" ".join([call.state.asked.say, call.script.about(task.intent), *asks]))
    # A stray digit or letter may be a correction, though the question has it too.
    own = {form for form in asked if not _CHARACTERS.fullmatch(form)} | {*word_forms(" ".join(repeated))}
    deeds = ("go", "forget_alone")  # Their pronoun need not be the question's.
    return all(
        part.kind in _HARMLESS or own.issuperset(word_forms(part.text)[: 1 if part.kind in deeds else None])
        for part in said
    )


def adds_task(call: Call, task: Task, said: Said) -> bool:
    """As in "yes, and when do you open?" Without the "and", the other task may replace this one."""
    first = next(parts(call.language, REPLIES, said.result.text), None)
    is_other = said.result.intent != task.intent and said.result.intent in call.script.tasks
    return is_other and not said.is_only_reply and first is not None and first.kind == "and"
