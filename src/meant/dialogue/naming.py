"""Which of several things a caller points to: "the second one", "the day is wrong"."""

from collections.abc import Mapping, Sequence

from meant.dialogue.call import Call
from meant.dialogue.filling import key_of
from meant.dialogue.hearing import Said, kinds_in, parts
from meant.dialogue.prompts import DIALOGUE
from meant.dialogue.state import Task
from meant.lang.phrasebook import REPLIES
from meant.text.words import word_forms


def chosen_task(call: Call, task: Task, said: Said) -> str | None:
    """Of the task's intent and its rival: by its place, by the parser, or by its own words."""
    first, second, result = task.intent, task.rival or task.intent, said.result
    if result.negated or said.opening.answer == "no":
        return None
    places = kinds_in(call.language, DIALOGUE, said.text) & {"1", "2", "-1"}
    if len(places) == 1 and not any(slot.value for slot in result.slots if slot.type != "number"):
        return first if places == {"1"} else second
    if result.decision == "accept":
        return result.intent if result.intent in (first, second) else None
    return _only(_by_own_words(call, said, {intent: call.script.about(intent) for intent in (first, second)}))


def wrong_slot(call: Call, said: Said, keys: Sequence[str], is_refused: bool) -> str | None:
    """The slot that the caller names, or a code that they said again and were heard to say as before."""
    words, kinds = {*word_forms(said.text)}, kinds_in(call.language, DIALOGUE, said.text)
    heard = {key_of(call, slot) for slot in said.result.slots if slot.value is not None}
    asks = {key: call.script.ask.get(key, ("",))[0] for key in keys if key not in heard}
    return _only(
        [key for key in asks if words.issuperset(word_forms(key))],
        [key for key in asks if call.fields[key].kind in kinds],
        _by_own_words(call, said, asks) * is_refused,
        [key for key in keys if is_refused and key in heard and call.fields[key].is_spelt],
    )


def _by_own_words(call: Call, said: Said, wordings: Mapping[str, str]) -> list[str]:
    """Those of which the caller says a word that the others lack."""
    runs = (
        part.text for part in parts(call.language, REPLIES, said.text) if part.kind in (None, "forget_alone")
    )
    words, own = {*word_forms(" ".join(runs))}, {key: {*word_forms(text)} for key, text in wordings.items()}
    return [key for key in own if (words & own[key]).difference(*(own[k] for k in own if k != key))]


def _only(*findings: Sequence[str]) -> str | None:
    return next((found[0] for found in findings if len(found) == 1), None)
