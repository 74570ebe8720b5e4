"""Every word is accounted for: it is in a slot, or was not meant, or leaves the command as it is."""

from collections.abc import Collection

from meant.errors import excerpt
from meant.model.store import Model
from meant.parse.leftovers.finding import Leftover, carved_out, guarded, restricting
from meant.parse.slots.reading import Filled
from meant.reasons import Reason
from meant.text.marks import spoken_words

# In a story, words that are further than this from the request and its slots are about something else.
_REACH = 8


def account_for_words(model: Model, filled: Filled, intent: int, asked: Collection[str] = ()) -> Filled:
    """The same, with a reason for each kind of leftover. `asked` are the slots that were just asked for."""
    command, reading, _ = filled
    reasons = {doubt.code: Reason(doubt.code, warning=doubt)} if (doubt := command.clause.doubt) else {}
    for code, first, last in () if command.clause.negated else _leftovers(model, filled, intent, asked):
        said, name = excerpt(command.text[first.start : last.end]), model.manifest.intents[intent]
        warning = f"the text has {said}, and the examples of {name} do not account for it"
        if code == "cut_off":
            warning = f"the text breaks off after {said}"
        reasons.setdefault(code, Reason(code, start=first.start, end=last.end, warning=warning))
    if not reasons:
        return filled
    return filled._replace(reading=reading._replace(reasons=(*reasons.values(), *reading.reasons)))


def _leftovers(model: Model, filled: Filled, intent: int, asked: Collection[str]) -> list[Leftover]:
    command = filled.command
    found = [*restricting(model, filled, intent, asked), *carved_out(filled), *guarded(model, filled, intent)]
    if not found or len(words := spoken_words(command.text)) <= 2 * _REACH:
        return found
    telling = max(command.clause.words, key=lambda word: model.ngrams.scores((word.form,))[intent])
    near = {
        word
        for i, one in enumerate(words)
        if one == telling or any(slot.start <= one.start < slot.end for slot in filled.reading.slots)
        for word in words[max(0, i - _REACH) : i + _REACH + 1]
    }
    return [one for one in found if one.code != "unused_words" or not near.isdisjoint(one[1:])]
