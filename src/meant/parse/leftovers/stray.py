"""Words that may change what a command asks for, and that the network was not taught to notice."""

from collections.abc import Iterable, Iterator, Sequence

from meant.errors import excerpt
from meant.model.store import Model
from meant.model.wording import Guard
from meant.parse.commands.command import Command, forms_of
from meant.parse.slots.reader import Reading
from meant.text.marks import spoken_words
from meant.text.tags import Cue
from meant.text.words import Forms, Word, find_phrases


def stray_phrase(model: Model, command: Command, reading: Reading, intent: str) -> str | None:
    """A negative or guard word that is no cue and in no slot, as in "Monday isn't an option"."""
    wording, clause, number = model.wording, command.clause, model.intent_numbers[intent]
    if clause.negated:
        return None

    def outside_slots(words: Sequence[Word], phrases: Iterable[Forms]) -> Iterator[tuple[int, int]]:
        for start, stop in find_phrases(forms_of(words), phrases):
            is_held = any(slot.start <= words[start].start < slot.end for slot in reading.slots)
            if not is_held and not model.was_trained_on(command.text):
                yield start, stop

    for i, _ in outside_slots(clause.words, () if number in wording.negative_intents else wording.negators):
        if command.forms[i - 1 : i] != command.forms[i + 1 : i + 2]:  # Chinese asks "can not can".
            return "a negative word"
    found = [
        (words[start], words[stop - 1])
        for guard in wording.guards
        if number not in guard.intents
        for words in _searched(command, guard)
        for start, stop in outside_slots(words, guard.phrases)
    ]
    excepted = _words_of(wording.guard_exceptions, command.text) if found else set()
    spent = {word for word, cue in clause.said if cue in (Cue.REPAIR, Cue.JOIN)}
    for first, last in found:
        if first not in excepted and last not in spent:
            return f"a word such as {excerpt(command.text[first.start : last.end])}"
    return None


def breaks_off(model: Model, command: Command, reading: Reading, intent: str) -> str | None:
    """The words after which a last command is cut off, as in "cancel my"."""
    wording, clause, number = model.wording, command.clause, model.intent_numbers[intent]
    said = [word for word, _ in clause.said] or clause.words
    words = [word for word in said if word.form not in wording.hesitations]
    # The tagger takes any word for a value where one is due, so only a type or a list can vouch for it.
    if not words or any(s.start <= words[-1].start < s.end for s in reading.slots if s.type or s.match):
        return None
    forms, guards = forms_of(words), (guard for guard in wording.unfinished if number not in guard.intents)
    ending = next((one for guard in guards for one in guard.phrases if forms[-len(one) :] == one), None)
    if not ending or said[-1] != spoken_words(command.text)[-1] or model.was_trained_on(command.text):
        return None
    return excerpt(command.text[words[-len(ending)].start : words[-1].end])


def _searched(command: Command, guard: Guard) -> Iterator[Sequence[Word]]:
    """The network may take "unless it rains" for small talk, or for a command of its own."""
    yield command.clause.words
    if command.edited:
        yield spoken_words(command.text) if guard.whole_text else [word for word, _ in command.clause.said]


def _words_of(phrases: Iterable[Forms], text: str) -> set[Word]:
    words = spoken_words(text)
    return {word for start, stop in find_phrases(forms_of(words), phrases) for word in words[start:stop]}
