"""What an utterance does to the call, which depends on the question that it answers."""

from collections.abc import Sequence

from meant.dialogue import dictation, pool
from meant.dialogue.agreement import adds_task, agrees
from meant.dialogue.call import Call, Outcome
from meant.dialogue.edits import EXPLICIT, SOUND_ALIKE, edits, read_change
from meant.dialogue.fields import same
from meant.dialogue.filling import key_of
from meant.dialogue.hearing import Said, parts
from meant.dialogue.prompts import DIALOGUE
from meant.dialogue.shifts import find_shift
from meant.dialogue.state import READ_BACKS, Task
from meant.dialogue.tasks import rule_out, take_commands
from meant.lang.phrasebook import REPLIES
from meant.parse.replies import Answer
from meant.text.words import word_forms


def respond(call: Call, said: Said) -> Outcome:
    if (outcome := _wish(call, said)) is not None:
        return outcome
    task, kind = call.task, call.state.asked.kind
    if not task:
        outcome = _open(call, said)
    elif kind in ("intent", "choice"):
        outcome = _intent(call, task, said)
    else:
        outcome = _read_back(call, task, said) if kind in READ_BACKS else _slot(call, task, said)
    if outcome == "miss":  # "This is hopeless, get me a real person."
        kinds = {part.kind for part in parts(call.language, REPLIES, said.text)}
        return "handover" if "agent" in kinds else "end" if "goodbye" in kinds else "miss"
    return outcome


def respond_to_keys(call: Call, keys: str) -> Outcome:
    task, asked = call.task, call.state.asked
    # 1 and 2 are yes and no only once the caller has been told so. Before that they may be a number.
    if task and call.state.misses and keys in ("1", "2") and asked.kind in ("intent", "value", "final"):
        return _yes(call, task) if keys == "1" else _no(call, task)
    if task and asked.slot:
        task.held(asked.slot).tries += asked.kind == "slot"
        return "progress" if dictation.take_keys(call, task, asked.slot, keys) else "miss"
    return "miss"


def _wish(call: Call, said: Said) -> Outcome | None:
    """`None` where the rest of the utterance counts, or where the words are no wish here."""
    wish, answer, task, asked = said.opening.wish, said.opening.answer, call.task, call.state.asked
    if not wish or _is_value(call, said):
        return None
    if wish == "agent":
        return "handover"
    if wish == "goodbye":
        if asked.kind == "which" and "goodbye" not in said.opening.kinds:  # "Nothing."
            return "stall"
        return None if task and answer == "yes" and asked.kind in ("intent", "value", "final") else "end"
    if wish == "forget":
        is_request = said.result.decision == "accept" and said.result.intent in call.script.tasks
        if (task and agrees(call, task, said)) or (not task and is_request):
            return None
        call.note("dropped")
        call.state.tasks = call.state.tasks[1:]
        return "progress" if task and said.is_only_reply else _request(call, said) or "stall"
    if not said.is_only_reply and _brings_something(call, said):
        return None
    if wish == "dont_know":
        if task and asked.kind == "slot" and asked.slot:
            held = task.held(asked.slot)
            held.tries = pool.MAX_TRIES if held.tries else 1
        call.note("needed" if asked.kind == "slot" else "missed")
        return "miss"
    return wish


def _request(call: Call, said: Said) -> Outcome | None:
    return take_commands(call, said) if not said.is_only_reply and said.result.decision == "accept" else None


def _is_value(call: Call, said: Said) -> bool:
    """ "One minute" may answer "For how long?", and a list of departments may hold "customer service"."""
    asked = call.state.asked
    slots = [slot for slot in said.result.slots if asked.kind == "slot" and key_of(call, slot) == asked.slot]
    return any(slot.match == "exact" or (slot.type == "duration" and slot.value) for slot in slots)


def _brings_something(call: Call, said: Said) -> bool:
    result = said.result
    is_task = result.decision == "accept" and not (call.task and call.task.intent == result.intent)
    return is_task or any(slot.value and slot.type not in (None, "name") for slot in result.slots)


def _open(call: Call, said: Said) -> Outcome:
    opening, is_last = said.opening, call.state.asked.kind == "more"
    if is_last and said.is_only_reply and (opening.answer or "thanks" in opening.kinds):
        # "Lovely, thanks" agrees with what was done. Only a plain yes asks for more.
        return "stall" if opening.answer == "yes" and "yes" in opening.kinds else "end"
    if is_last and opening.answer == "no" and said.result.decision != "accept" and not said.result.slots:
        return "end"
    if said.is_only_reply and not opening.wish:  # "Hello?"
        return "stall" if opening.kinds else "miss"
    return _values(call, said, ())


def _intent(call: Call, task: Task, said: Said) -> Outcome:
    answer, is_choice = said.opening.answer, call.state.asked.kind == "choice"
    if is_choice and (chosen := _chosen(call, task, said)):
        if chosen != task.intent:
            task.slots = {
                key: held for key, held in task.slots.items() if key in call.script.tasks[chosen].needs
            }
        task.intent, task.doubt, task.rival = chosen, None, None
        if said.result.intent == chosen:
            take_commands(call, said)
        return "progress"
    if answer == "no":
        outcome = _no(call, task)
        return outcome if said.is_only_reply else take_commands(call, said)
    if answer == "yes" and is_choice:
        task.rival = None
        return "stall"
    if answer == "yes":
        task.doubt = None if agrees(call, task, said) else "whole"
        if not said.is_only_reply:
            take_commands(call, said, behind=adds_task(call, task, said))
        return "progress"
    outcome = "miss" if said.is_only_reply else take_commands(call, said)
    if call.task is not task:  # The caller said what they want in place of the guess.
        call.state.tasks = [one for one in call.state.tasks if one is not task]
    return outcome


def _chosen(call: Call, task: Task, said: Said) -> str | None:
    """By its place, by words that only one of the two has, or by the parser."""
    first, second, result = task.intent, task.rival or task.intent, said.result
    if result.negated or said.opening.answer == "no":
        return None
    kinds = {part.kind for part in parts(call.language, DIALOGUE, said.text)}
    if not result.slots and len(places := kinds & {"1", "2", "-1"}) == 1:
        return first if places == {"1"} else second
    if result.decision == "accept":
        return result.intent if result.intent in (first, second) else None
    named = _named(call, said, {intent: call.script.about(intent) for intent in (first, second)})
    return named[0] if len(named) == 1 else None


def _slot(call: Call, task: Task, said: Said) -> Outcome:
    key = call.state.asked.slot or ""
    held, is_reply = task.held(key), said.is_only_reply and not _is_value(call, said)
    if is_reply and said.opening.answer == "no" and not held.piece:
        task.doubt = "intent"
        return "miss"
    if is_reply and said.opening.answer == "yes":  # "Okay", while they look for it.
        return "stall"
    if said.opening.answer == "no":
        held.piece = []
    before, was_begun = {k: v for k, v in task.values().items() if k != key}, bool(held.piece)
    outcome = "miss" if is_reply else _values(call, said, [key])
    others = {k: v for k, v in task.values().items() if k != key}
    is_aside = call.task is not task or (held.value is None and outcome == "progress" and others != before)
    if held.settled:
        held.tries = 0
    elif not is_aside and not (
        outcome == "progress" and (was_begun or held.value is None) and not held.piece
    ):
        held.tries += not (held.piece and outcome == "progress")
    if outcome == "miss":
        held.piece = []
    return outcome


def _read_back(call: Call, task: Task, said: Said) -> Outcome:
    asked, answer = call.state.asked, said.opening.answer
    if asked.kind != "which" and agrees(call, task, said):
        _yes(call, task)
        if not said.is_only_reply and (said.result.slots or adds_task(call, task, said)):
            take_commands(call, said, behind=adds_task(call, task, said))
        return "progress"
    if said.is_only_reply:
        return _bare_answer(call, task, answer)
    keys, before = [asked.slot] if asked.slot else list(task.values()), task.values()
    if answer == "no" and asked.slot:
        _no(call, task)
    outcome = _values(call, said, keys)
    if call.task is not task:
        if answer == "no" and not asked.slot:  # "No, I want to cancel."
            call.state.tasks = [one for one in call.state.tasks if one is not task]
        return outcome
    if task.values() != before or outcome == "progress":
        for key in keys if answer == "no" or asked.kind == "which" else ():
            if call.fields[key].is_spelt and not same(task.held(key).value, before[key]):
                pool.refuse(call, task, key, before[key])
        return "progress"
    if answer == "no" or asked.kind == "which":
        if wrong := _wrong_one(call, said, keys):
            _refuse(call, task, wrong)
            return "progress"
        return _bare_answer(call, task, "no" if asked.kind == "final" else None)
    return _bare_answer(call, task, "near" if answer else None)


def _bare_answer(call: Call, task: Task, answer: Answer | None) -> Outcome:
    if call.state.asked.kind == "which" and answer != "yes":
        if answer == "no":
            task.doubt = "intent"
        else:
            task.singly = True
            for held in task.slots.values():
                held.settled = False
        return "stall"
    if answer == "no":
        return _no(call, task)
    if answer == "near":
        call.note("near")
    return "stall" if answer == "yes" else "miss"


def _yes(call: Call, task: Task) -> Outcome:
    asked = call.state.asked
    if asked.kind == "intent":
        task.doubt = task.rival = None
    for key in [asked.slot] if asked.slot else call.named_in_final(task) * (asked.kind == "final"):
        task.held(key).settled, task.held(key).tries = True, 0
    task.agreed |= asked.kind == "final"
    return "progress"


def _no(call: Call, task: Task) -> Outcome:
    asked, named = call.state.asked, call.named_in_final(task)
    if asked.slot:
        _refuse(call, task, asked.slot)
        return "progress"
    if asked.kind == "final" and named and task.doubt != "intent":
        return "which"
    for intent in filter(None, (task.intent, task.rival if asked.kind == "choice" else None)):
        rule_out(call, intent)
    call.note("dropped")
    return "miss"


def _refuse(call: Call, task: Task, key: str) -> None:
    pool.refuse(call, task, key, task.held(key).value)
    if key not in call.needs(task):  # Without it the task may be another than was meant.
        task.doubt = task.doubt or "whole"


def _wrong_one(call: Call, said: Said, keys: Sequence[str]) -> str | None:
    """The slot that the caller names, or the one that they said again and were heard to say as before."""
    kinds = {part.kind for part in parts(call.language, DIALOGUE, said.text)}
    again = [key for key in keys if any(key_of(call, slot) == key for slot in said.result.slots)]
    named = _named(call, said, {key: " ".join([key, *call.script.ask.get(key, ())[:1]]) for key in keys})
    by_type = [key for key in keys if call.fields[key].kind in kinds - {None}]
    by_key = [key for key in keys if {*word_forms(key)} <= {*word_forms(said.text)}]
    misheard = [key for key in again if call.fields[key].is_spelt]
    return next((found[0] for found in (by_key, by_type, named, misheard) if len(found) == 1), None)


def _named(call: Call, said: Said, wordings: dict[str, str]) -> list[str]:
    """Those of which the caller says a word that the others lack."""
    runs = (part.text for part in parts(call.language, REPLIES, said.text) if part.kind not in _PADDING)
    words, own = {*word_forms(" ".join(runs))}, {key: {*word_forms(text)} for key, text in wordings.items()}
    return [key for key in own if (words & own[key]).difference(*(own[k] for k in own if k != key))]


_PADDING = ("filler", "request", "and", "thanks")


def _values(call: Call, said: Said, keys: Sequence[str]) -> Outcome:
    """`keys` are the slots under discussion, whose values the caller may add to or edit."""
    task = call.task
    if task and (_edit(call, task, said, keys) or _dictate(call, task, said, keys)):
        return "progress"
    shift = find_shift(call, said)
    outcome = take_commands(call, said, skip=[shift.key] if shift else [])
    if shift and (task := call.task) and shift.key in (*call.needs(task), *task.slots):
        return "progress" if pool.take(call, task, shift.key, [(shift.value, 1.0)]) else outcome
    return outcome


def _dictate(call: Call, task: Task, said: Said, keys: Sequence[str]) -> bool:
    if not (key := call.state.asked.slot) or not (pieces := dictation.pieces_in(call, key, said)):
        return False
    held = task.held(key)
    is_whole = any(key_of(call, s) == key and s.value and (s.match or not s.doubt) for s in said.result.slots)
    is_unbounded = call.fields[key].kind == "code" and not call.fields[key].settings.pattern
    if (
        (held.piece or held.value)
        and (is_unbounded or not is_whole)
        and dictation.go_on(call, task, key, pieces)
    ):
        return True
    is_read = any(key_of(call, slot) == key and slot.value for slot in said.result.slots)
    return not is_read and held.value is None and dictation.begin(call, task, key, pieces)


def _edit(call: Call, task: Task, said: Said, keys: Sequence[str]) -> bool:
    subjects = {key: task.held(key).value or next(reversed(task.held(key).refused), None) for key in keys}
    if not any(subjects.values()) or not (change := read_change(call.language, said.rests[0])):
        return False
    found = {key: edits(call, key, value, change) for key, value in subjects.items() if value}
    ranked = sorted(((one[0].likeness, not task.held(key).settled, key) for key, one in found.items() if one))
    if not ranked or (ranked[1:] and ranked[-1][:2] == ranked[-2][:2]):
        return False
    likeness, _, key = ranked[-1]
    is_correction = change.is_announced or said.opening.answer or call.state.asked.kind in ("final", "which")
    is_read = any(slot.value and slot.type not in (None, "name") for slot in said.result.slots)
    if likeness < EXPLICIT and not (is_correction or call.fields[key].kind == "name"):
        return False
    if is_read and likeness < (EXPLICIT if call.fields[key].is_spelt else SOUND_ALIKE):
        return False
    pool.refuse(call, task, key, subjects[key])
    return pool.take(call, task, key, pool.by_rank([edit.value for edit in found[key]]))
