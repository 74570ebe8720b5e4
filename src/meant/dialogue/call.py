"""A call during one step: its state, the file that it goes by, and what has come of the step so far."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from meant.dialogue.fields import Field
from meant.dialogue.prompts import as_text, built_in, fill, placeholders
from meant.dialogue.script import Script
from meant.dialogue.state import State, Task
from meant.errors import MeantError, excerpt
from meant.parse.parser import Parser

Outcome = Literal["progress", "stall", "miss", "repeat", "wait", "which", "handover", "end"]


@dataclass
class Call:
    parser: Parser
    """It has the call's lists."""
    script: Script
    fields: Mapping[str, Field]
    state: State
    now: datetime | None
    notes: list[str] = field(default_factory=list)
    """What is said before the next question."""

    @property
    def language(self) -> str:
        return self.parser.model.manifest.language

    @property
    def task(self) -> Task | None:
        return self.state.tasks[0] if self.state.tasks else None

    def needs(self, task: Task) -> Sequence[str]:
        return self.script.tasks[task.intent].needs

    def named_in_final(self, task: Task) -> list[str]:
        """The slots that the last question before `act` names."""
        if confirm := self.script.tasks[task.intent].confirm:
            return placeholders(confirm)
        return list(dict.fromkeys([*self.needs(task), *task.values()])) if task.doubt else []

    def named(self, task: Task) -> list[str]:
        """The slots whose values the last question read back."""
        asked = self.state.asked
        return [asked.slot] if asked.slot else self.named_in_final(task) * (asked.kind == "final")

    def prompt(self, key: str, **words: str) -> str:
        return fill(self.script.prompts.get(key, built_in(self.language)[key]), words)

    def note(self, key: str, **words: str) -> None:
        if (sentence := self.prompt(key, **words)) not in self.notes:
            self.notes.append(sentence)

    def say(self, key: str, value: Any, *, spell: bool = False) -> str:
        if isinstance(value, list) and value:
            return self.listed([self.say(key, one, spell=spell) for one in value], "and")
        entries = self.parser.model.lists.get(self.fields[key].name, ())
        return as_text(self.fields[key].say(value, self.now, entries, spell))

    def listed(self, words: Sequence[str], link: Literal["and", "or"]) -> str:
        *others, last = words
        return self.prompt(link, first=self.prompt("comma").join(others), last=last) if others else last

    def check(self, place: str, key: str, value: Any = None) -> None:
        """That a slot, and a value for it, which did not come from the parser are fit for the model."""
        if not (slot := self.fields.get(key)):
            raise MeantError(
                f"{place}: no slot {excerpt(key)}; the slots are {', '.join(self.fields) or 'none'}"
            )
        if value is None or slot.kind is None or slot.name in self.parser.model.lists:
            return
        if not all(map(slot.has_type, value if isinstance(value, list) and value else [value])):
            raise MeantError(f"{place}: {excerpt(value)} is not a value of {key}, which is a {slot.kind}")

    def check_state(self) -> None:
        state, place = self.state, "state: does not fit this model and dialogue"
        for intent in (name for task in state.tasks for name in (task.intent, task.rival) if name):
            if intent not in self.script.tasks:
                raise MeantError(f"{place}: no task {excerpt(intent)}")
        for name, value in _values_in(state):
            self.check(place, name, value)
        kind, key, task = state.asked.kind, state.asked.slot, self.task
        if task and kind == "slot":
            is_whole = key in self.needs(task)
        elif task and kind == "value":
            is_whole = key in task.values()
        elif task and kind in ("final", "which", "act"):
            is_whole = key is None and task.values().keys() >= {*self.needs(task)}
        else:
            is_whole = kind == "over" or (kind in ("intent", "choice") if task else kind in ("open", "more"))
        if not is_whole or (key and key not in self.fields) or (task and kind == "choice" and not task.rival):
            raise MeantError(f"{place}: its question is not one that its task has")


def _values_in(state: State) -> Iterator[tuple[str, Any]]:
    for values in (state.given, state.kept, state.discussed):
        yield from values.items()
    for task in state.tasks:
        for key, held in task.slots.items():
            yield from ((key, one) for one in (held.value, *held.refused, *(v for v, _ in held.pool)))
