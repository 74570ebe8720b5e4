"""From what the model made of a command to what Home Assistant takes, with every word accounted for.

A word that is in no slot, and in no template of the command, may be a target that was not heard, an exception
or a condition. The command is then in doubt.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hassil.intents import RangeSlotList, SlotList, TextSlotList, WildcardSlotList

from meant.errors import excerpt
from meant.home_assistant.drafts import Declined, Draft, is_timer
from meant.home_assistant.expressions import Reference
from meant.home_assistant.grammar import RESPONSE, Form, Grammar
from meant.home_assistant.mentions import Found, find_mentions, overlap, within
from meant.home_assistant.names import Mention, Names
from meant.home_assistant.sampling import role_of
from meant.lang.home_assistant import load_language
from meant.parse.result import Result, Slot
from meant.text.words import Word, word_forms

# With more words than this unaccounted for, or over half of them, it is no command of ours.
_MAX_STRAY = 3
_KIND = "device_class"
_SURE_FROM = 0.5


@dataclass
class _Part:
    """What is said of one target in "the lamp and the hall lights"."""

    mentions: dict[str, Mention] = field(default_factory=dict)
    kind: Slot | None = None
    words: set[str] = field(default_factory=set)


class _Choice(NamedTuple):
    form: Form
    values: dict[str, Any]
    known: frozenset[str]
    is_plain: bool = False
    """Whether its words alone tell it from the forms that mean something else."""


class Reader:
    def __init__(self, grammar: Grammar, names: Names) -> None:
        self._grammar, self._names, language = grammar, names, load_language(grammar.language)
        self._conjunctions, self._unfinished = frozenset(language.conjunctions), language.unfinished
        self._harmless = frozenset(word_forms(" ".join([language.harmless, *grammar.intents.skip_words])))

    def read(self, intent: str, words: Sequence[Word], slots: Sequence[Slot]) -> list[Draft]:
        """One draft for each target."""
        found = find_mentions(self._grammar, self._names, intent, words, [s for s in slots if s.text])
        fixed = {slot.name: slot for slot in slots if not slot.text}
        taken: list[Mention | Slot] = [*found.mentions, *found.values]
        rest = [word for word in words if not any(within(word, one) for one in taken)]
        parts, everything = self._parts(intent, found, rest), {word.form for word in rest}
        shared = _one_each([slot for slot in found.values if slot.name != _KIND])
        kinds = [part.kind for part in parts if part.kind]

        drafts, known = [], set(self._harmless | (self._conjunctions if parts[1:] else set()))
        for part in parts:
            if not self._says_what(intent, part):  # "the kitchen", in "the kitchen and hall lights"
                part.words, part.kind = everything, next(iter(kinds), None)
            elif not part.words - self._harmless:
                part.words = everything
            said = shared | ({_KIND: part.kind} if part.kind else {})
            if not (choice := self._choose(intent, part, said, fixed)):
                raise _refusal(found.unknown, f"{intent} does not take these slots")
            drafts.append(self._draft(choice, part, said, fixed))
            known |= choice.known

        stray = [word for word in rest if word.form not in known]
        unknown = [slot for slot in found.unknown if any(within(word, slot) for word in stray)]
        doubt = _unaccounted(stray)
        meaningful = sum(word.form not in self._harmless for word in words)
        if unknown or len(stray) > min(_MAX_STRAY, meaningful / 2):
            raise _refusal(unknown, doubt)
        doubts = [doubt] if stray else []
        if rest and rest[-1] == words[-1] and rest[-1].form in self._unfinished:
            doubts.append("the sentence seems cut short")
        lost = [slot for slot in found.unknown if not any(overlap(slot, one) for one in found.mentions)]
        generic = {word for block in self._grammar.blocks[intent] if block.is_loose for word in block.words}
        for draft in drafts:
            # "The fan" and "the speakers" are no names, and still say what is meant.
            named = self._grammar.kind_words[intent].get(str(draft.slots.get("domain")), ())
            unsaid = [s for s in lost if not {*named, *generic}.issuperset(word_forms(s.text))]
            draft.has_stray_words = bool(stray)
            draft.doubts += doubts + [f"{excerpt(slot.text)} is not in the home" for slot in unsaid]
        return drafts

    def doubts_between(self, words: Sequence[Word], commands: Sequence[Result]) -> list[str]:
        """About the words that the model took for filler, or for a join between commands."""
        outside = (w for w in words if not any((c.start or 0) <= w.start < (c.end or 0) for c in commands))
        stray = [word for word in outside if word.form not in self._harmless | self._conjunctions]
        return [_unaccounted(stray)] if stray else []

    def _says_what(self, intent: str, part: _Part) -> bool:
        kinds = self._grammar.kind_words[intent].values()
        return bool("name" in part.mentions or part.kind or any(part.words & words for words in kinds))

    def _parts(self, intent: str, found: Found, rest: Sequence[Word]) -> list[_Part]:
        """Split at a conjunction between two targets, and where a kind of target comes again."""
        kinds = [slot for slot in found.values if slot.name == _KIND]
        parts, is_list = [_Part()], any(word.form in self._conjunctions for word in rest)
        items: list[Mention | Slot | Word] = [*found.mentions, *kinds, *rest]
        for item in sorted(items, key=lambda item: item.start):
            last = parts[-1]
            if isinstance(item, Word):
                if item.form in self._conjunctions and (last.mentions or self._says_what(intent, last)):
                    parts.append(_Part())
                else:
                    last.words.add(item.form)
                continue
            if last.kind if isinstance(item, Slot) else item.kind in last.mentions:
                if not is_list:
                    raise Declined("it is not clear which of the targets is meant")
                parts.append(last := _Part())
            if isinstance(item, Slot):
                last.kind = item
            else:
                last.mentions[item.kind] = item
        if parts[1:] and not (parts[-1].mentions or self._says_what(intent, parts[-1])):
            unfinished = parts.pop()
            parts[-1].words |= unfinished.words
        places = [one for one in found.mentions if one.kind != "name"]
        for part in parts:  # "The lights and fans in the hall" are most likely both the hall's.
            if not part.mentions and len(places) == 1:
                part.mentions[places[0].kind] = places[0]._replace(sure=False)
        return parts

    def _choose(
        self, intent: str, part: _Part, said: dict[str, Slot], fixed: dict[str, Slot]
    ) -> _Choice | None:
        """Of the forms with these slots, the one that has the words, and then the model's choice."""
        choices, name = [], part.mentions.get("name")
        entities = self._names.entities(name.value) if name else ()
        for form in self._grammar.forms[intent]:
            if form.targets != part.mentions.keys() or form.values.keys() != said.keys():
                continue
            block = form.block
            fitting = [entity for entity in entities if block.takes(entity)]
            values = {
                slot: self._value(intent, one, block.list_of(one), said[slot])
                for slot, one in form.values.items()
            }
            if None not in values.values() and (fitting or not name):
                domains = frozenset(entity.domain for entity in fitting if entity.domain) or block.domains
                choices.append(_Choice(form, values, self._grammar.words(intent, domains)))
        words = part.words - self._harmless

        def lacks(choice: _Choice) -> int:
            return len(words - self._grammar.own_words(choice.form.block))

        def misfit(choice: _Choice) -> tuple[int, ...]:
            block = choice.form.block
            against = [slot for name, slot in fixed.items() if block.meaning.get(name) != slot.value]
            surely = sum(not slot.doubt for slot in against)
            maybe = len(against) + len(block.data.slots.keys() - fixed)
            return len(words - choice.known), lacks(choice), surely, not block.is_local, maybe

        if not choices:
            return None
        best = min(choices, key=misfit)
        rivals = [one for one in choices if one.form.block.meaning != best.form.block.meaning]
        return best._replace(is_plain=all(lacks(one) > lacks(best) for one in rivals))

    def _value(self, intent: str, reference: Reference, values: SlotList | None, slot: Slot) -> Any:
        """`None` where the words are not in the list."""
        if slot.role != role_of(reference, values):
            return None
        if isinstance(values, TextSlotList):
            sayings = self._grammar.sayings(values)
            near = slot.value if slot.match and slot.value in sayings.values() else None
            return sayings.get(word_forms(slot.text), near)
        if not isinstance(values, RangeSlotList):
            return slot.text
        number = int(slot.text) if slot.text.isdecimal() and len(slot.text) < 10 else slot.value
        if isinstance(number, bool) or not isinstance(number, int | float):
            return None
        # A timer takes "120 seconds" and "1.5 hours", though its templates do not.
        fits = values.start <= number <= values.stop and (number % 1 == 0 or values.fraction_type)
        return number * (values.multiplier or 1) if fits or (is_timer(intent) and number > 0) else None

    def _draft(self, choice: _Choice, part: _Part, said: dict[str, Slot], fixed: dict[str, Slot]) -> Draft:
        block, targets = choice.form.block, {kind: one.value for kind, one in part.mentions.items()}
        texts = {name: slot.text for name, slot in said.items()}
        draft = Draft(block, {**block.data.slots, **choice.values, **targets}, texts | targets)
        draft.doubts += [f"{excerpt(m.value)} may not be meant" for m in part.mentions.values() if not m.sure]
        for name, slot in said.items():
            values = block.list_of(choice.form.values[name])
            draft.has_free_slot |= isinstance(values, WildcardSlotList)
            if slot.confidence < _SURE_FROM or (slot.doubt and not self._is_literal(slot, values)):
                draft.doubts.append(f"{name}: {slot.doubt}")

        kinds, domain = self._grammar.kind_words[block.intent], block.data.slots.get("domain")
        telling = (part.words - self._harmless) & kinds.get(str(domain), frozenset())
        if kinds and domain and not (telling or part.kind or "name" in targets):
            draft.doubts.append("no word says which kind of device is meant")
        for name, value in block.meaning.items():
            if name in (*said, "domain") or (name == RESPONSE and (targets or name not in fixed)):
                continue
            if name in fixed and not fixed[name].doubt:
                is_settled = fixed[name].value == value
            else:
                is_settled = choice.is_plain or (name == RESPONSE and block.is_local)
            if not is_settled:
                draft.doubts.append(f"{name} may not be {excerpt(value)}")
        if not part.words - self._harmless and not said:
            draft.doubts.append("no word says what to do")
        if block.is_loose and block.data.requires_context.get("domain") and "name" not in targets:
            self._name_the_only(draft)
        return draft

    def _is_literal(self, slot: Slot, values: SlotList | None) -> bool:
        """The model has one list for a slot, so it may doubt words that this template's list has."""
        if isinstance(values, TextSlotList):
            return word_forms(slot.text) in self._grammar.sayings(values)
        return slot.value is not None if isinstance(values, WildcardSlotList) else slot.text.isdecimal()

    def _name_the_only(self, draft: Draft) -> None:
        """In a home with one vacuum, "start vacuuming" means that one."""
        domain = min(draft.block.domains)
        fitting = [one.name for one in self._names.home.entities if one.domain == domain]
        if len(fitting) != 1:
            key = "duplicate_targets" if fitting else "no_domain"
            raise Declined(f"the home has {len(fitting)} of the domain {domain}", key, domain=domain)
        draft.slots["name"] = draft.said["name"] = fitting[0]


def _one_each(slots: Sequence[Slot]) -> dict[str, Slot]:
    """A number with a role takes in the word that gives its direction, as in "down by 20"."""
    directed = {slot.name for slot in slots if slot.role}
    kept = [slot for slot in slots if slot.role or slot.name not in directed]
    if len({slot.name for slot in kept}) < len(kept):
        raise Declined("a slot has two values")
    return {slot.name: slot for slot in kept}


def _unaccounted(words: Sequence[Word]) -> str:
    return f"{excerpt(' '.join(word.form for word in words))} is not accounted for"


def _refusal(unknown: Sequence[Slot], reason: str) -> Declined:
    """A target that is not in the home is the likelier cause, and one that the speaker can mend."""
    if not unknown:
        return Declined(reason)
    kind, text = "entity" if unknown[0].name == "name" else unknown[0].name, unknown[0].text
    return Declined(f"{excerpt(text)} is not in the home", f"no_{kind}", **{kind: text})
