"""The way of a step: check the state and the event, let the event change the call, and ask what is next."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from meant.data.hypotheses import Hypothesis
from meant.dialogue import pool
from meant.dialogue.answers import respond, respond_to_keys
from meant.dialogue.call import Call, Outcome
from meant.dialogue.events import Event
from meant.dialogue.fields import fields_of
from meant.dialogue.hearing import hear
from meant.dialogue.questions import Turn, greet, next_turn
from meant.dialogue.script import read_script
from meant.dialogue.state import Held, Question, State, Task
from meant.dialogue.tasks import keep_values
from meant.errors import MeantError, excerpt
from meant.parse.parser import Parser
from meant.text.fields import Profile
from meant.values.dates import read_now


class Dialogue:
    """A model and a dialogue file. It holds no state, so threads and processes may share it."""

    def __init__(self, parser: Parser, path: str | os.PathLike[str]) -> None:
        self.parser = parser
        self.fields = fields_of(parser.model, parser.slots)
        self.script = read_script(Path(path), parser.model.manifest.language, parser.intents, self.fields)

    def start(
        self,
        *,
        now: str | datetime | None = None,
        profile: Profile | None = None,
        lists: Mapping[str, Sequence[Any]] | None = None,
        intent: str | None = None,
        values: Mapping[str, Any] | None = None,
    ) -> Turn:
        """The first turn of a call. `now`, `profile` and `lists` are as for `parse`, and hold for the call.

        `intent` is a task to begin with, and `values` are settled already.
        """
        return self.answer(
            {"now": now, "profile": profile, "lists": lists, "intent": intent, "values": values}
        )

    def step(
        self,
        state: Mapping[str, Any],
        *,
        text: str | None = None,
        hypotheses: Sequence[str | Mapping[str, Any] | Hypothesis] | None = None,
        asr: Any = None,
        keys: str | None = None,
        silence: bool | None = None,
        done: str | None = None,
        refuse: str | None = None,
        say: str | None = None,
        offer: Any = None,
        now: str | datetime | None = None,
        profile: Profile | None = None,
        lists: Mapping[str, Sequence[Any]] | None = None,
    ) -> Turn:
        """The turn that follows the last turn's `state` and one event.

        The caller spoke (`text`, `hypotheses` or `asr`), pressed `keys` or kept `silence`. After `act`, the
        program gives `done`, the words to say, or `refuse`, a slot, with words to `say` and an `offer`.
        """
        if state is None:
            raise MeantError("state: is missing; `start` gives the first")
        body = {"state": state, "text": text, "hypotheses": hypotheses, "asr": asr, "keys": keys}
        body |= {"silence": silence, "done": done, "refuse": refuse, "say": say, "offer": offer}
        return self.answer(body | {"now": now, "profile": profile, "lists": lists})

    def answer(self, body: Mapping[str, Any]) -> Turn:
        """As `step`, for a state and an event that came as JSON. Without a state, as `start`."""
        event = Event.read(body)
        is_new = event.state is None
        call = self._open(State(asked=Question(kind="open")) if is_new else State.read(event.state), event)
        if is_new:
            turn = _begin(call, event)
            if not event.named or turn.do == "act":
                return turn
        before, waits = call.task, call.state.asked.kind == "act"
        if call.state.asked.kind == "over":
            raise MeantError("the call is over; `start` begins another")
        if waits != (event.named[0] in ("done", "refuse")):
            after = "only `done` or `refuse` can follow `act`" if waits else "can only follow `act`"
            raise MeantError(f"{event.named[0]}: {after}")
        if before and waits:
            return next_turn(call, _report(call, before, event), before)
        if event.keys:
            return next_turn(call, respond_to_keys(call, event.keys), before)
        if event.silence:
            return next_turn(call, _silence(call), before)
        said = hear(call, event)
        has_words = all(reason.code != "no_words" for reason in said.result.reasons) or said.opening.kinds
        turn = next_turn(call, respond(call, said) if has_words else _silence(call), before)
        return replace(turn, request=said.request, result=said.result)

    def _open(self, state: State, event: Event) -> Call:
        event.update(state)
        try:
            now = read_now(state.now) if state.now else None
        except ValueError as error:
            raise MeantError(f"state: now: {error}") from None
        parser = self.parser.with_lists(state.lists) if state.lists else self.parser
        call = Call(parser, self.script, self.fields, state, now)
        call.check_state()
        return call


def _begin(call: Call, event: Event) -> Turn:
    values: dict[str, Any] = {key: one for key, one in (event.values or {}).items() if one is not None}
    for key, value in values.items():
        call.check("values", key, value)
    if not event.intent:
        call.state.given = values
        return greet(call)
    if event.intent not in call.script.tasks:
        raise MeantError(
            f"intent: no task {excerpt(event.intent)}; the tasks are {', '.join(call.script.tasks)}"
        )
    needs = call.script.tasks[event.intent].needs
    call.state.given = {k: one for k, one in values.items() if call.fields[k].is_spelt and k not in needs}
    slots = {key: Held(value=value, settled=True) for key, value in values.items()}
    call.state.tasks = [Task(intent=event.intent, slots=slots)]
    return next_turn(call, "progress", None)


def _report(call: Call, task: Task, event: Event) -> Outcome:
    """What the program made of `act`."""
    call.notes.append(event.done or event.say or "")
    if (key := event.refuse) is None:
        keep_values(call, task)
        call.state.tasks, call.state.acted = call.state.tasks[1:], task.intent
        return "progress"
    if key not in (values := task.values()):
        raise MeantError(f"refuse: the task has no {excerpt(key)}; it has {', '.join(values) or 'no values'}")
    call.check("offer", key, event.offer)
    if not event.say:
        call.note("unavailable")
    task.declined.append((key, values))
    call.state.kept.pop(key, None)
    call.state.given.pop(key, None)
    pool.clear(call, task, key)
    if event.offer is not None and not pool.is_refused(task.held(key), event.offer):
        pool.hold(call, task, key, event.offer)
        task.agreed = True  # A yes to the offer is a yes to the whole.
    return "progress"


def _silence(call: Call) -> Outcome:
    """A caller who asked for a moment is given it."""
    if call.state.waiting:
        return "wait"
    if call.task and call.state.asked.kind == "slot" and call.state.asked.slot:
        call.task.held(call.state.asked.slot).tries += 1
    call.note("silence")
    return "miss"
