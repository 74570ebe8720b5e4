"""From a sentence to the intents that Home Assistant is sent, a question, or a refusal."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from meant.errors import MeantError
from meant.home_assistant import speech
from meant.home_assistant.drafts import Declined, Draft
from meant.home_assistant.exact import ExactMatcher
from meant.home_assistant.grammar import RESPONSE, Grammar
from meant.home_assistant.home import TARGETS, Home
from meant.home_assistant.names import Names
from meant.home_assistant.reading import Reader
from meant.home_assistant.sampling import DELAYED
from meant.home_assistant.scope import settle
from meant.model.manifest import CONFIRM_FROM
from meant.parse.parser import Parser
from meant.parse.result import Decision, Result
from meant.text.marks import spoken_words

_MAX_INTENTS = 3
_AGREES_FROM = 0.5
# What an intent gains in odds from being the only one that accounts for every word. Chosen on dev data.
_ONLY_FIT = 2.6
# However many intents are ruled out, the next must have been this likely to begin with.
_LEAST_CONFIDENCE = 0.03
# The model's reasons that are judged anew here, where the templates and the home are known.
_JUDGED_HERE = {"out_of_scope", "unsure_intent", "several_commands", "unused_words"}
_JUDGED_IN_SLOTS = {*_JUDGED_HERE, "unsure_slot", "no_value", "ambiguous", "misheard"}


@dataclass(frozen=True)
class Call:
    """One intent for Home Assistant to handle."""

    intent: str
    slots: dict[str, Any]
    speech: str
    """The reply, as a template that Home Assistant renders once it has the answer."""


@dataclass(frozen=True)
class Outcome:
    decision: Decision
    calls: tuple[Call, ...] = ()
    """On `confirm`, what a "yes" would do."""
    speech: str = ""
    """The question on `confirm`, and the refusal on `reject`."""
    reasons: tuple[str, ...] = ()
    """Why it is not `accept`."""

    def to_dict(self) -> dict[str, Any]:
        calls = [{"intent": call.intent, "slots": call.slots} for call in self.calls]
        return {
            "decision": self.decision,
            "calls": calls,
            "speech": self.speech,
            "reasons": list(self.reasons),
        }


class Assistant:
    """A model from `meant home-assistant train`, in one home. Threads may share it."""

    def __init__(self, parser: Parser, home: Home | None = None, *, exact: bool = True) -> None:
        """`home` is by default the model's own. Without `exact`, every sentence is left to the model."""
        if not (about := parser.model.manifest.home_assistant):
            raise MeantError(
                f"{parser.path}: has no templates; `meant home-assistant train` makes such a model"
            )
        self.home = home or Home.model_validate(about["home"]).with_lists(parser.model.lists)
        self.grammar = _grammar(_Templates(parser.model.identity, about["templates"]))
        self.parser = parser.with_lists({k: v for k, v in self.home.lists().items() if k in parser.slots})
        self._names, self._exact = Names(self.home), exact
        self._matcher, self._reader = ExactMatcher(self.grammar, self.home), Reader(self.grammar, self._names)

    def warm(self) -> None:
        """Do now the work that is otherwise left to the first requests."""
        self.parser.warm()
        self._matcher.match("warm")
        for intent in self.grammar.kind_words:
            self.grammar.words(intent, frozenset())

    def understand(
        self, text: str, area: str | None = None, parse: Callable[[str], Result] | None = None
    ) -> Outcome:
        """`area` is the satellite's. Of several commands, all are done or none."""
        try:
            drafts = self._drafts(text, (parse or self.parser.parse)(text))
            settle(drafts, self.grammar, self._names, area or self.home.area_of())
            for draft in drafts:
                self._check_delayed(draft, area or self.home.area_of())
            calls = tuple(self._call(draft) for draft in drafts)
            if not (doubts := tuple(dict.fromkeys(doubt for draft in drafts for doubt in draft.doubts))):
                return Outcome("accept", calls)
            is_chat = any(draft.intent in ("HassRespond", "HassNevermind") for draft in drafts)
            if is_chat or not (question := speech.question(self.grammar, drafts)):
                raise Declined(doubts[0])
            return Outcome("confirm", calls, question, doubts)
        except Declined as declined:
            return self.decline(declined)

    def decline(self, declined: Declined) -> Outcome:
        return Outcome("reject", (), speech.refusal(self.grammar, declined), (str(declined),))

    def _call(self, draft: Draft) -> Call:
        draft.slots = {
            k: int(v) if isinstance(v, float) and v % 1 == 0 else v for k, v in draft.slots.items()
        }
        return Call(draft.intent, draft.slots, speech.reply(self.grammar, draft))

    def _drafts(self, text: str, result: Result) -> list[Draft]:
        exact = self._matcher.match(text[result.start : result.end]) if self._exact else None
        # Words beside a template's, or in its free slot, may forbid it.
        if exact and (exact.has_free_slot or result.start is not None):
            exact.doubts += _doubts(result, "unsure_slot")
        if exact and not exact.has_free_slot:
            if result.negated and result.start is not None:
                raise Declined("the command is negated", "dropped")
            return [exact]
        try:
            if result.commands:
                drafts = [draft for command in result.commands for draft in self._drafts(text, command)]
                drafts[0].doubts += self._reader.doubts_between(spoken_words(text), result.commands)
                return drafts
            drafts = self._read(result)
        except Declined as declined:
            if exact and self._vouches(result, exact):
                return [exact]
            if not exact or exact.intent != result.intent:
                raise
            exact.doubts.append(str(declined))  # "Announce that we don't eat yet."
            return [exact]
        # The template knows where a free slot's words end. The model knows when they are no such slot.
        first, *others = drafts
        differs = exact and (others or first.said.keys() != exact.said.keys() or first.intent != exact.intent)
        if exact and self._vouches(result, exact) and (first.doubts or exact.has_target or not differs):
            return [exact]
        return drafts

    def _vouches(self, result: Result, exact: Draft) -> bool:
        """A free slot takes any words. "Play {anything}" counts only if the model finds no more in them."""
        if result.negated or result.commands or result.excluded:
            return False
        free, said = self.grammar.free_slots[exact.intent], {slot.name for slot in result.slots if slot.text}
        if any(slot.value is None and slot.name in free for slot in result.slots):
            return False  # The recogniser did not know a word.
        if exact.has_target or DELAYED in exact.slots:
            return True
        hides_target = bool(said & free) and bool(said.intersection(TARGETS) - free)
        return exact.intent == result.intent and result.confidence >= _AGREES_FROM and not hides_target

    def _read(self, result: Result) -> list[Draft]:
        """An intent that cannot account for the words and devices gives way to the next that can.

        Only the home knows whether "start Rover" is for a vacuum, a mower or a script.
        """
        if result.negated:
            raise Declined("the command is negated", "dropped")
        if {slot.name for slot in result.excluded} - {slot.name for slot in result.slots}:
            raise Declined("Home Assistant cannot leave a target out")
        readings = [
            (one, self._reading(result, one.intent))
            for one in result.ranking[:_MAX_INTENTS]
            if one.confidence >= _LEAST_CONFIDENCE
        ]
        fitting = [(one, found) for one, found in readings if _fits(found, is_first=one is result.ranking[0])]
        if not readings:
            raise Declined("no intent is likely enough")
        chosen, drafts = (fitting or readings)[0]
        ruled_out = sum(one.confidence for one, _ in readings) - sum(one.confidence for one, _ in fitting)
        confidence = chosen.confidence / (max(1 - ruled_out, chosen.confidence) if fitting else 1)
        if confidence < CONFIRM_FROM:
            chosen, drafts = readings[0]
            confidence, fitting = chosen.confidence, []
        if confidence < CONFIRM_FROM:
            raise Declined("no intent is likely enough")
        if isinstance(drafts, Declined):
            raise drafts
        if len(fitting) == 1:
            confidence = _ONLY_FIT * confidence / (1 + (_ONLY_FIT - 1) * confidence)
        manifest = self.parser.model.manifest
        for draft in drafts:
            if confidence < manifest.accept_from:
                draft.doubts.append("the intent is in doubt")
            elif confidence * draft.slots_right < manifest.overall_from:
                draft.doubts.append("the slots are in doubt")
            draft.doubts += ["a value is ruled out"] * bool(result.excluded)
        return drafts

    def _reading(self, result: Result, intent: str) -> list[Draft] | Declined:
        if intent != result.ranking[0].intent:
            result = self.parser.parse(result.text[result.start : result.end], intents=[intent])
        start, end = result.start or 0, result.end or len(result.text)
        words = [word for word in spoken_words(result.text) if start <= word.start < end]
        try:
            drafts = self._reader.read(intent, words, result.slots)
        except Declined as declined:
            return declined
        # The templates settle a second command and the choice of reply, which lower the model's estimate.
        settled = any(one.code == "several_commands" or one.slot == RESPONSE for one in result.reasons)
        for draft in drafts:
            draft.doubts += _doubts(result)
            if result.overall_confidence is not None and result.confidence and not settled:
                draft.slots_right = result.overall_confidence / result.confidence
        return drafts

    def _check_delayed(self, draft: Draft, area: str | None) -> None:
        """Home Assistant will read a timer's command by its templates, so it gets their wording."""
        if not isinstance(text := draft.slots.get(DELAYED), str):
            return
        inner, *others = self._drafts(text, self.parser.parse(text))
        if others or DELAYED in inner.slots:
            raise Declined("a timer holds one command")
        settle([inner], self.grammar, self._names, area)
        if inner.block.is_local and not area:
            raise Declined("the satellite's area is not known")
        draft.doubts += inner.doubts
        if inner.is_exact:
            return
        for wording in speech.wordings(self.grammar, inner):
            again = self._matcher.match(wording)
            if again and (again.intent, again.slots) == (inner.intent, inner.slots):
                draft.slots[DELAYED] = draft.said[DELAYED] = wording
                return
        raise Declined("Home Assistant has no wording for the delayed command")


def _doubts(result: Result, *also_judged: str) -> list[str]:
    return [
        one.warning or f"the model holds it back: {one.code}"
        for one in result.reasons
        if one.code not in (*also_judged, *(_JUDGED_IN_SLOTS if one.slot else _JUDGED_HERE))
    ]


def _fits(found: list[Draft] | Declined, is_first: bool) -> bool:
    """A free slot accounts for any words, so it says nothing for an intent that the model did not choose."""
    if isinstance(found, Declined):
        return False
    return not any(draft.has_stray_words or (draft.has_free_slot and not is_first) for draft in found)


@dataclass(frozen=True)
class _Templates:
    identity: str
    content: dict[str, Any] = field(compare=False)


@lru_cache(2)
def _grammar(templates: _Templates) -> Grammar:
    """The home changes more often than the model, and the templates take a second to read."""
    return Grammar(templates.content)
