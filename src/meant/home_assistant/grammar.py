"""Home Assistant's templates, as the commands that it takes: which slots go together, with which devices."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from hassil.expression import INLINE_RANGE_PATTERN, Expression, Sentence, TextChunk
from hassil.intents import IntentData, Intents, RangeSlotList, SlotList, TextSlotList, WildcardSlotList
from hassil.sample import sample_expression
from hassil.util import check_excluded_context, check_required_context

from meant.errors import MeantError, excerpt
from meant.home_assistant.expressions import Combination, Reference, Rules, combinations, expand, vocabulary
from meant.home_assistant.home import TARGETS, Entity
from meant.text.words import Forms, word_forms

# Keys of a block's metadata. A loose block is meant's own wording: it is learnt, and never matched as it is.
CUSTOM, LOOSE = "custom", "loose"
# The fixed slot that tells apart commands which differ only in their reply, or in reaching the whole home.
RESPONSE = "response"
_MAX_SAYINGS = 50
_MAX_OTHER_INTENTS = 2


@dataclass(frozen=True, eq=False)
class Block:
    """Templates that mean the same."""

    intent: str
    data: IntentData
    rules: Rules
    lists: Mapping[str, SlotList]

    @cached_property
    def forms(self) -> list["Form"]:
        found = []
        for sentence in self.data.sentences:
            try:
                for slots in sorted(combinations(sentence.expression, self.rules), key=sorted):
                    for reference in slots:
                        self.list_of(reference)
                    found.append(Form(self, sentence, slots))
            except (MeantError, RecursionError) as error:
                cause = error if isinstance(error, MeantError) else "a rule refers to itself"
                raise MeantError(f"{self.intent}: {excerpt(sentence.text)}: {cause}") from None
        return found

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset().union(*(vocabulary(one.expression, self.rules) for one in self.data.sentences))

    @cached_property
    def domains(self) -> frozenset[str]:
        """Empty where it does not say."""
        return frozenset(self.data.domains)

    @property
    def is_loose(self) -> bool:
        return LOOSE in (self.data.metadata or {})

    @property
    def is_local(self) -> bool:
        """Whether it means the satellite's area."""
        area = self.data.requires_context.get("area")
        return isinstance(area, Mapping) and bool(area.get("slot"))

    @property
    def response(self) -> str:
        return self.data.response or "default"

    @cached_property
    def meaning(self) -> dict[str, Any]:
        """What no word carries."""
        return {**self.data.slots, RESPONSE: self.response}

    def list_of(self, reference: Reference) -> SlotList | None:
        """`None` for the lists that come from the home."""
        if reference.list in self.lists or reference.list in TARGETS:
            return self.lists.get(reference.list)
        if inline := INLINE_RANGE_PATTERN.match(reference.list):
            return RangeSlotList(reference.list, int(inline[1]), int(inline[2]), int(inline[3] or 1))
        raise MeantError(f"there is no list {{{reference.list}}}")

    def takes(self, entity: Entity) -> bool:
        """Of an entity whose domain is not known, any block may be meant."""
        if entity.domain is None:
            return True
        required = {key: value for key, value in self.data.requires_context.items() if key != "area"}
        allowed = check_required_context(required, entity.context)
        return allowed and check_excluded_context(self.data.excludes_context, entity.context)


@dataclass(frozen=True, eq=False)
class Form:
    """One template, with one choice of its slots."""

    block: Block
    sentence: Sentence
    references: Combination

    @cached_property
    def targets(self) -> frozenset[str]:
        return frozenset(one.slot for one in self.references if self.block.list_of(one) is None)

    @cached_property
    def values(self) -> dict[str, Reference]:
        """The other slots."""
        return {one.slot: one for one in self.references if one.slot not in self.targets}

    def wording(self, said: Mapping[str, str]) -> str:
        """The sentence that the first of each choice gives, with these words in its slots."""

        def gain(item: Expression) -> tuple[int, bool]:
            """Optional words would say "in here", or pile up. meant's own blocks choose theirs to be said."""
            fitting = (one for one in combinations(item, self.block.rules) if one <= self.references)
            is_empty = isinstance(item, TextChunk) and not item.text
            return max(map(len, fitting), default=-1), is_empty and (
                self.block.is_local or not self.block.is_loose
            )

        pieces = expand(self.sentence.expression, self.block.rules, lambda items: max(items, key=gain))
        return " ".join("".join(p if isinstance(p, str) else said[p.slot] for p in pieces).split())


class Grammar:
    def __init__(self, templates: Mapping[str, Any]) -> None:
        """`templates` are as in the `home-assistant-intents` package."""
        self.templates, self.language = templates, str(templates["language"])
        self.intents = Intents.from_dict(dict(templates))
        self.blocks: dict[str, list[Block]] = {}
        for name, intent in self.intents.intents.items():
            for data in intent.data:
                rules = {**self.intents.expansion_rules, **data.expansion_rules}
                block = Block(name, data, rules, {**self.intents.slot_lists, **data.slot_lists})
                self.blocks.setdefault(name, []).append(block)
        self.forms = {
            name: [form for block in sorted(blocks, key=lambda b: not b.is_loose) for form in block.forms]
            for name, blocks in self.blocks.items()
        }
        self._words: dict[tuple[str, frozenset[str]], frozenset[str]] = {}
        self._own_words: dict[Block, frozenset[str]] = {}
        self._sayings: dict[int, dict[Forms, Any]] = {}

    def words(self, intent: str, domains: frozenset[str]) -> frozenset[str]:
        """The words with which the intent is asked of devices of these domains, or of any."""
        if (key := (intent, domains)) not in self._words:
            fitting = (b for b in self.blocks[intent] if not (domains and b.domains) or domains & b.domains)
            self._words[key] = frozenset().union(*(block.words for block in fitting))
        return self._words[key]

    def own_words(self, block: Block) -> frozenset[str]:
        """The words of every block that means what this one does, whatever its target."""
        if block not in self._own_words:
            same = (b for b in self.blocks[block.intent] if b.meaning == block.meaning)
            self._own_words[block] = frozenset().union(*(one.words for one in same))
        return self._own_words[block]

    @cached_property
    def kind_words(self) -> dict[str, dict[str, frozenset[str]]]:
        """Where an intent takes several kinds of device with no name, the words that tell each kind."""
        found = {}
        for intent, forms in self.forms.items():
            kinds: dict[str, set[str]] = {}
            for block in {form.block for form in forms if "name" not in form.targets}:
                if isinstance(domain := block.data.slots.get("domain"), str):
                    kinds.setdefault(domain, set()).update(block.words)
            found[intent] = {
                kind: frozenset(words).difference(
                    self._common(kind), *(w for k, w in kinds.items() if k != kind)
                )
                for kind, words in kinds.items()
                if len(kinds) > 1
            }
        return found

    def _common(self, domain: str) -> set[str]:
        """Words such as "it", which several intents have that are not about this domain."""
        others = (
            name for name, blocks in self.blocks.items() if not any(domain in b.domains for b in blocks)
        )
        counts = Counter(word for name in others for word in self.words(name, frozenset()))
        return {word for word, count in counts.items() if count > _MAX_OTHER_INTENTS}

    def sayings(self, values: TextSlotList) -> dict[Forms, Any]:
        """From each way to say one of a list's values, to that value."""
        if id(values) not in self._sayings:
            rules, found = self.intents.expansion_rules, dict[Forms, Any]()
            for value in values.values:
                texts = sample_expression(value.text_in, self.intents.slot_lists, rules, self.language)
                for text in islice(texts, _MAX_SAYINGS):
                    found.setdefault(word_forms(text), text if value.value_out is None else value.value_out)
            self._sayings[id(values)] = {forms: value for forms, value in found.items() if forms}
        return self._sayings[id(values)]

    def references(self, intents: Sequence[str] = ()) -> Iterator[tuple[Reference, SlotList | None]]:
        """Of these intents, or of all."""
        for intent in intents or self.forms:
            for form in self.forms[intent]:
                yield from ((one, form.block.list_of(one)) for one in sorted(form.references))

    @cached_property
    def free_slots(self) -> dict[str, frozenset[str]]:
        """For each intent, the slots that may hold any words."""
        return {
            intent: frozenset(
                r.slot for r, kind in self.references([intent]) if isinstance(kind, WildcardSlotList)
            )
            for intent in self.forms
        }

    def speech(self, block: Block) -> str | None:
        """Home Assistant's own reply, which it renders as a template."""
        found = (
            self.templates.get("responses", {}).get("intents", {}).get(block.intent, {}).get(block.response)
        )
        return found if isinstance(found, str) else None
