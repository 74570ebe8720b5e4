"""A parser that answers as a test tells it to, so that a dialogue's logic is tested without a model."""

import json
from datetime import datetime
from types import SimpleNamespace
from typing import Any, NamedTuple

import meant
from meant.data.examples import SlotLabel
from meant.dialogue.fields import fields_of
from meant.model.usage import Usage
from meant.parse.result import RankedIntent
from meant.reasons import Doubt, Reason
from meant.values.settings import SlotSettings
from meant.values.typed import read_text

NOW = "2027-01-04T09:00:00+00:00"
SLOTS = {
    "code": SlotSettings(type="code", pattern="[A-Z]{2}[0-9]{5}"),
    "day": SlotSettings(type="date"),
    "born": SlotSettings(type="date", when="past"),
    "time": SlotSettings(type="time", between=("12:00", "22:00")),
    "people": SlotSettings(type="number"),
    "name": SlotSettings(type="name"),
    "phone": SlotSettings(type="phone"),
    "email": SlotSettings(type="email"),
    "street": SlotSettings(),
}
ROLES = (SlotLabel("street", "from"), SlotLabel("street", "to"))
FILE = """\
greeting = "Hello."

[ask]
code = "Which code?"
day = "Which day?"
born = "Born when?"
time = "What time on {day}?"
people = ["How many?", "How many guests?"]
name = "Which name?"
phone = "Which phone?"
street = "Which street?"

[tasks.book]
about = "book a table"
needs = ["day", "time", "people"]
confirm = "{people} on {day} at {time}. Shall I book it?"

[tasks.track]
about = "track a parcel"
needs = ["code"]

[tasks.move]
about = "move a parcel"
needs = ["code", "street"]
confirm = "{code} to {street}?"

[tasks.call_back]
needs = ["phone", "name", "born"]

[tasks.hours]
about = "hear the hours"
"""


class Heard(NamedTuple):
    """A slot's words, with what the parser says of them beside their type's value."""

    words: str
    doubt: str | None = None
    alternatives: tuple[Any, ...] = ()
    match: str | None = None
    role: str | None = None


class Scripted:
    intents = ("book", "track", "move", "call_back", "hours", "joke")
    slots = tuple(SLOTS)

    def __init__(self, language="en-GB"):
        types = {name: settings.type for name, settings in SLOTS.items() if settings.type}
        manifest = SimpleNamespace(language=language, slots=ROLES, slot_types=types, slot_settings=SLOTS)
        self.model = SimpleNamespace(manifest=manifest, usage=Usage(), lists={})
        self.meaning = {}

    def parse_request(self, request):
        text = request.get("text") if "text" in request else request["hypotheses"][0]["text"]
        asked = request.get("expect", {}).get("intent")
        commands = tuple(self._result(text, asked, **one) for one in self.meaning.get("commands", ()))
        if commands:
            reasons = (Reason("several_commands"),)
            return meant.Result(text, commands[0].intent, 0.9, "confirm", commands=commands, reasons=reasons)
        return self._result(text, asked, **self.meaning)

    def _result(self, text, asked, intent=None, reasons=(), rival=None, excluded=(), **given):
        slots, ruled_out = self._slots(text, given), self._slots(text, dict(excluded))
        intent = intent or (asked if slots or ruled_out else None)
        found = [*map(Reason, reasons if intent else ["out_of_scope"])]
        found += [Reason(slot.doubt.code, slot.name) for slot in slots if slot.doubt]
        found += [Reason("excluded", slot.name) for slot in ruled_out if slot.name not in given]
        confidence = 0.55 if "unsure_intent" in reasons else 0.95
        ranking = (RankedIntent(intent, confidence), RankedIntent(rival or "joke", 0.4 if rival else 0.0))
        decision = "reject" if not intent else "confirm" if found else "accept"
        more = {"negated": "negated" in reasons, "excluded": ruled_out, "reasons": tuple(found)}
        return meant.Result(text, intent, confidence, decision, slots, ranking, **more)

    def _slots(self, text, given):
        slots, fields = [], fields_of(self.model, self.slots)
        for name, heard in given.items():
            words, doubt, alternatives, match, role = heard if isinstance(heard, Heard) else Heard(heard)
            kind, start = fields[name].kind, max(0, text.find(words))
            found = kind and read_text(kind, words, fields[name].context(datetime.fromisoformat(NOW)))
            value = found.value if found else None if kind else words
            doubt = doubt or ("no_value" if value is None else None)
            more = {
                "type": kind,
                "match": match,
                "role": role,
                "alternatives": alternatives,
                "doubt": doubt and Doubt(doubt, doubt),
            }
            slots.append(meant.Slot(name, words, start, start + len(words), value, 0.9, **more))
        return tuple(slots)


class Phone:
    """One call. Its state goes through JSON at each step, as a client's does."""

    def __init__(self, line, **start):
        self.line, self.turn = line, line.start(now=NOW, **start)

    def send(self, **event):
        self.turn = self.line.step(json.loads(json.dumps(self.turn.state)), **event)
        return self.turn

    def say(self, text, /, **meaning):
        """`meaning` is what a scripted parser is to find: an intent, reasons, and each slot's words."""
        if isinstance(self.line.parser, Scripted):
            self.line.parser.meaning = meaning
        return self.send(text=text) if isinstance(text, str) else self.send(hypotheses=text)
