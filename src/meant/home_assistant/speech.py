"""What is said back: Home Assistant's own replies and refusals, and a question made from a template."""

import re
from collections.abc import Iterator, Sequence

from hassil.intents import RangeSlotList, TextSlotList

from meant.home_assistant.drafts import Declined, Draft, is_timer
from meant.home_assistant.grammar import Form, Grammar
from meant.home_assistant.scope import reaches_everywhere
from meant.lang.home_assistant import load_language
from meant.text.words import word_forms

_VARIABLE = re.compile(r"\{\{\s*(\w+)[^{}]*\}\}")


def reply(grammar: Grammar, draft: Draft) -> str:
    """A template for Home Assistant to render. It never holds the speaker's words, which could be code."""
    if (speech := grammar.speech(draft.block)) is None:
        return load_language(grammar.language).done
    if is_timer(draft.intent):  # These replies compare numbers as text, to choose between "hour" and "hours".
        numbers = [
            f"{k}='{v}'" for k in ("hours", "minutes", "seconds") if type(v := draft.slots.get(k)) is int
        ]
        if numbers and "slots" in speech:
            return f"{{% set slots = dict(slots, {', '.join(numbers)}) %}}{speech}"
    return speech


def refusal(grammar: Grammar, declined: Declined) -> str:
    """Home Assistant renders no refusal, so only a message that needs no more than filling in can be used."""
    if declined.key == "dropped" and (dropped := load_language(grammar.language).dropped):
        return dropped
    errors = grammar.templates.get("responses", {}).get("errors", {})
    message = str(errors.get(declined.key, ""))
    if not message or "{%" in message or not set(_VARIABLE.findall(message)) <= declined.about.keys():
        return str(errors.get("no_intent", "")).strip()
    return _VARIABLE.sub(lambda match: declined.about[match[1]].replace("_", " "), message).strip()


def question(grammar: Grammar, drafts: Sequence[Draft]) -> str | None:
    """It says all that a "yes" would do. `None` where that cannot be said."""
    language, said = load_language(grammar.language), []
    for draft in drafts:
        if not language.question or not (wording := next(wordings(grammar, draft), None)):
            return None
        says_so = language.everywhere in wording or not reaches_everywhere(draft, grammar)
        said.append(wording if says_so else f"{wording} {language.everywhere}")
    return (language.question or "").format(f", {language.conjunctions[0]} ".join(said))


def wordings(grammar: Grammar, draft: Draft) -> Iterator[str]:
    """Sentences of the templates that mean this command. Those that name the satellite's area come first."""
    block = draft.block

    def says_it(form: Form, said: dict[str, str]) -> bool:
        if {one.slot for one in form.references} != said.keys() or form.block.data.slots != block.data.slots:
            return False
        if "name" in form.targets and block.domains and not block.domains & form.block.domains:
            return False
        if (form.block.is_local, form.block.response) != (
            block.is_local,
            block.response,
        ) and not form.targets:
            return False
        if draft.intent == "HassGetState" and form.block.response != block.response:
            return False
        return all(_has(grammar, form, slot, said[slot], draft.slots.get(slot)) for slot in form.values)

    unplaced = {slot: text for slot, text in draft.said.items() if slot != "area" or not block.is_local}
    for said in draft.said, unplaced:
        yield from (form.wording(said) for form in grammar.forms[draft.intent] if says_it(form, said))


def _has(grammar: Grammar, form: Form, slot: str, text: str, value: object) -> bool:
    values = form.block.list_of(form.values[slot])
    if isinstance(values, TextSlotList):
        return grammar.sayings(values).get(word_forms(text)) == value
    if isinstance(values, RangeSlotList):
        return isinstance(value, int | float) and value * (values.multiplier or 1) >= 0
    return True
