"""The ways in which an utterance gives a value: as an edit, as a piece, as a step in time, or whole."""

from collections.abc import Sequence

from meant.dialogue import dictation, pool
from meant.dialogue.call import Call, Outcome
from meant.dialogue.edits import EXPLICIT, SOUND_ALIKE, edits, read_change
from meant.dialogue.filling import key_of
from meant.dialogue.hearing import Said
from meant.dialogue.shifts import find_shift
from meant.dialogue.state import Task
from meant.dialogue.tasks import take_commands


def take_values(call: Call, said: Said, keys: Sequence[str], *, may_switch: bool = True) -> Outcome:
    """`keys` are the slots under discussion, whose values the caller may edit or add to."""
    task, asked = call.task, call.state.asked.slot
    if task and (_edit(call, task, said, keys) or (asked and _dictate(call, task, asked, said))):
        return "progress"
    if not (shift := find_shift(call, said)):
        is_other = task and said.result.intent != task.intent and not said.result.slots
        return "miss" if is_other and not may_switch else take_commands(call, said)
    inside = [slot for slot in said.result.slots if slot.start < shift.end and shift.start < slot.end]
    outcome = take_commands(call, said, skip=[shift.key, *(key_of(call, slot) for slot in inside)])
    if (task := call.task) and shift.key in (*call.needs(task), *task.slots):
        return "progress" if pool.take(call, task, shift.key, [(shift.value, 1.0)]) else outcome
    return outcome


def _edit(call: Call, task: Task, said: Said, keys: Sequence[str]) -> bool:
    """Of the value in hand, or of the one that was just refused. Where two fit as well, of neither."""
    subjects = {key: task.held(key).value or next(reversed(task.held(key).refused), None) for key in keys}
    if not any(subjects.values()) or not (change := read_change(call.language, said.rests[0])):
        return False
    found = {key: edits(call, key, value, change) for key, value in subjects.items() if value}
    ranked = sorted((one[0].likeness, not task.held(key).settled, key) for key, one in found.items() if one)
    if not ranked or (ranked[1:] and ranked[-1][:2] == ranked[-2][:2]):
        return False
    likeness, _, key = ranked[-1]
    is_correction = change.is_announced or change.old or said.opening.answer or not call.state.asked.slot
    is_part_of_name = call.fields[key].kind == "name" and all(
        len(str(slot.value).split()) == 1 for slot in said.result.slots
    )
    if likeness < EXPLICIT and not (is_correction or is_part_of_name):
        return False
    is_read = any(slot.value and slot.type not in (None, "name") for slot in said.result.slots)
    if is_read and likeness < SOUND_ALIKE:
        return False
    pool.refuse(call, task, key, subjects[key])
    return pool.take(call, task, key, pool.by_rank([edit.value for edit in found[key]]))


def _dictate(call: Call, task: Task, key: str, said: Said) -> bool:
    held, field = task.held(key), call.fields[key]
    read = [slot for slot in said.result.slots if key_of(call, slot) == key and slot.value]
    read = [slot for slot in read if not slot.doubt or slot.doubt.code != "incomplete"]
    # Without a pattern, any piece of a code is a whole one too.
    if read and (field.kind != "code" or field.settings.pattern or read[0].match):
        return False
    pieces = dictation.pieces_in(call, key, said)
    if dictation.go_on(call, task, key, pieces):
        return True
    return not read and held.value is None and dictation.begin(call, task, key, pieces)
