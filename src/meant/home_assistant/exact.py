"""Sentences that a template has word for word. They mean what they mean to Home Assistant itself."""

from dataclasses import replace

from hassil.intents import Intent, SlotList, TextSlotList
from hassil.recognize import recognize_best
from hassil.util import remove_punctuation

from meant.home_assistant.drafts import Draft
from meant.home_assistant.grammar import CUSTOM, Grammar
from meant.home_assistant.home import Home

# hassil's time grows faster than the sentence, and no template is this long.
MAX_CHARACTERS = 200
_SATELLITE = "\0"


class ExactMatcher:
    def __init__(self, grammar: Grammar, home: Home) -> None:
        self._grammar = grammar
        strict = {name: [b for b in blocks if not b.is_loose] for name, blocks in grammar.blocks.items()}
        self._blocks = {id(block.data): block for blocks in strict.values() for block in blocks}
        intents = {name: Intent(name, [block.data for block in blocks]) for name, blocks in strict.items()}
        self._intents = replace(grammar.intents, intents=intents)
        named: dict[str, list[tuple[str, str, dict[str, str]]]] = {
            "name": [(name, name, one.context) for one in home.entities for name in one.names],
            "area": [(name, one.name, {}) for one in home.areas for name in one.names],
            "floor": [(name, one.name, {}) for one in home.floors for name in one.names],
        }
        self._lists: dict[str, SlotList] = {
            kind: TextSlotList.from_tuples(
                [(remove_punctuation(name).strip(), value, context) for name, value, context in found],
                allow_template=False,
            )
            for kind, found in named.items()
        }

    def match(self, text: str) -> Draft | None:
        if len(text) > MAX_CHARACTERS:
            return None
        found = recognize_best(
            text,
            self._intents,
            self._lists,
            intent_context={"area": _SATELLITE},
            language=self._grammar.language,
            best_metadata_key=CUSTOM,
            best_slot_name="name",
        )
        if not found:
            return None
        entities = [one for one in found.entities_list if one.value != _SATELLITE]
        slots = {one.name: one.value.strip() if one.is_wildcard else one.value for one in entities}
        said = {one.name: one.text.strip() for one in entities if one.text}
        is_free = any(one.is_wildcard for one in entities)
        return Draft(self._blocks[id(found.intent_data)], slots, said, is_exact=True, has_free_slot=is_free)
