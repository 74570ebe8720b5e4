"""Accounting for the words that are in no slot."""

from meant.model.store import Model
from meant.parse.leftovers.modifiers import doubt_modified
from meant.parse.leftovers.stray import breaks_off, stray_phrase
from meant.parse.slots.reading import Filled
from meant.reasons import Reason


def account_for_words(model: Model, filled: Filled, intent: int) -> Filled:
    """The same, with a reason for whatever is left over and would change the command."""
    command, name, reasons = filled.command, model.manifest.intents[intent], list[Reason]()
    reading = doubt_modified(model, command, filled.reading, name)
    if doubt := command.clause.doubt:
        reasons.append(Reason(doubt.code, warning=doubt))
    elif stray := stray_phrase(model, command, reading, name):
        warning = f"the text has {stray}, and the examples of {name} seldom do"
        reasons.append(Reason("unused_words", warning=warning))
    elif ending := breaks_off(model, command, reading, name):
        reasons.append(Reason("cut_off", warning=f"the text breaks off after {ending}"))
    return filled._replace(reading=reading._replace(reasons=(*reasons, *reading.reasons)))
