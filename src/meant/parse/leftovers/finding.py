"""Words outside the slots that would change a command: by the network's marks, and by the guards."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from meant.model.store import Model
from meant.model.wording import Scope
from meant.parse.commands.command import forms_of
from meant.parse.leftovers.times import later_times
from meant.parse.result import Slot
from meant.parse.slots.reading import Filled
from meant.reasons import Code
from meant.text.marks import spoken_words
from meant.text.tags import Cue
from meant.text.words import Word, find_phrases

_CODES: dict[Scope, Code] = {"text": "condition", "end": "cut_off"}
# The log odds that a restriction needs are even in a command of so many words. Each word more is another
# chance to err, and asks for more. A word that the grammar reads as a time asks for less.
_EVEN_AT, _ODDS_A_WORD, _ODDS_OF_A_TIME = 11, 0.3, 4.0


class Leftover(NamedTuple):
    code: Code
    first: Word
    last: Word


def restricting(model: Model, filled: Filled, intent: int, asked: Collection[str]) -> Iterator[Leftover]:
    """Words such as "tomorrow". A slot that the intent never has is no account: the program won't read it."""
    (text, clause, encoded, _), reading, _ = filled
    if (scores := encoded.cue_scores) is None:
        return
    needed = _ODDS_A_WORD * max(len(clause.words) - _EVEN_AT, -4)
    leads = scores[:, Cue.RESTRICTION :] - scores[:, :1] - needed
    if not (likely := set((leads > -_ODDS_OF_A_TIME).nonzero()[0].tolist()) - clause.excluded):
        return
    manifest = model.manifest
    own = {manifest.label(tag, intent).name for tag in manifest.intent_tags[intent]}.union(asked)
    read = [*_spans([slot for slot in reading.slots if slot.name in own]), *reading.read]
    unread = {clause.words[i]: leads.item(i) for i in likely if not _is_in(clause.words[i], read)}
    if not unread:
        return
    times = later_times(text, clause.start, clause.end, model.wording.language)
    left = {word for word, lead in unread.items() if lead > 0 or _is_in(word, times)}
    for is_left, group in groupby(clause.words, left.__contains__):
        if is_left:
            yield Leftover("unused_words", (run := list(group))[0], run[-1])


def carved_out(filled: Filled) -> Iterator[Leftover]:
    """What is ruled out and is no value to the tagger, as in "the hall lights but not the lamp"."""
    (_, clause, encoded, _), reading, _ = filled
    positions = sorted(clause.excluded)
    if positions and reading.slots and not encoded.tag_scores[positions].argmax(1).any():
        yield Leftover("unused_words", clause.words[positions[0]], clause.words[positions[-1]])


def guarded(model: Model, filled: Filled, intent: int) -> Iterator[Leftover]:
    """Words such as "cancel", "I might" and "if", where the intent's examples have none of their kind."""
    wording, command = model.wording, filled.command
    words = command.clause.words
    if command.edited:
        words = [word for word in spoken_words(command.text) if word.form not in wording.hesitations]
    forms, excepted = forms_of(words), None
    for start, form in enumerate(forms):
        for phrase, guard in wording.guards_from.get(form, ()):
            stop = start + len(phrase)
            if forms[start:stop] != phrase or intent in guard.intents:
                continue
            is_asked = forms[start - 1 : start] == forms[stop : stop + 1] != ()  # Chinese: "can not can".
            if (stop < len(forms) and guard.scope == "end") or (is_asked and guard.scope == "command"):
                continue
            found = Leftover(_CODES.get(guard.scope, "unused_words"), words[start], words[stop - 1])
            if excepted is None:
                excepted = {i for span in find_phrases(forms, wording.guard_exceptions) for i in range(*span)}
            if start not in excepted and _bears_on(filled, found, guard.scope):
                yield found


def _bears_on(filled: Filled, found: Leftover, scope: Scope) -> bool:
    """The network may take "unless it rains" for small talk, or for a command of its own."""
    (_, clause, _, _), reading, excluded = filled
    cues = dict(clause.said) or dict.fromkeys(clause.words, Cue.KEEP)
    if scope == "end":  # The tagger takes any word for a value where one is due; a type or a list does not.
        vouched = [slot for slot in reading.slots if slot.type or slot.match]
        return found.last in cues and not _is_in(found.last, _spans(vouched))
    if _is_in(found.first, [*_spans(reading.slots), *reading.read]):
        return False
    if scope == "command":
        return found.first in clause.words
    cue = cues.get(found.last)
    if cue == Cue.EXCLUSION:  # Beside a value of the same slot, "except" takes a part out of it.
        return not excluded or any(a.name == b.name for a in excluded for b in reading.slots)
    return cue not in (Cue.REPAIR, Cue.JOIN) and (scope == "text" or cue is not None)


def _spans(slots: Sequence[Slot]) -> list[tuple[int, int]]:
    return [(slot.start, slot.end) for slot in slots]


def _is_in(word: Word, spans: Sequence[tuple[int, int]]) -> bool:
    return any(start < word.end and word.start < end for start, end in spans)
