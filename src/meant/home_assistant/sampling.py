"""Examples, drawn from the templates and filled with names from this home and from others."""

import json
import random
from collections.abc import Iterable, Sequence
from functools import cache, cached_property

from hassil.expression import Sentence
from hassil.intents import RangeSlotList, SlotList, TextSlotList, WildcardSlotList
from hassil.numbers import get_rbnf_engine
from hassil.parse_expression import parse_sentence

from meant.data.examples import Example, Span
from meant.home_assistant.drafts import is_timer
from meant.home_assistant.expressions import Reference, Rules, expand
from meant.home_assistant.grammar import RESPONSE, Block, Form, Grammar
from meant.home_assistant.home import Entity, Home
from meant.lang.home_assistant import load_language
from meant.text.words import word_forms

# The slot of a timer that holds a whole command, to be run when it ends.
DELAYED = "conversation_command"
_OUT_OF_SCOPE_SHARE = 0.16
_TRIES = 4
# A title or a message may hold any words, and takes as many examples as these would.
_FREE_SLOT_WORDS = 25

_parsed = cache(parse_sentence)


def role_of(reference: Reference, values: SlotList | None) -> str | None:
    """The 20 of "down by 20" is -20, so the tagger must tell it from the 20 of "up by 20"."""
    return reference.list if isinstance(values, RangeSlotList) and values.multiplier else None


class Sampler:
    def __init__(self, grammar: Grammar, home: Home, seed: int, only_own_names: bool = False) -> None:
        self._only_own_names = only_own_names
        self._grammar, self._home, self._rng = grammar, home, random.Random(seed)
        self._language = load_language(grammar.language)
        samples = load_language("en").samples | self._language.samples
        self._samples = {key: [one.strip() for one in text.split(",")] for key, text in samples.items()}

    def examples(self, count: int) -> list[Example]:
        """About `count`. Intents with more wordings get more, though not in proportion."""
        outside = round(count * _OUT_OF_SCOPE_SHARE) if self._language.out_of_scope else 0
        weights = {
            intent: sum(map(_variety, blocks)) ** 0.7
            for intent, blocks in self._grammar.blocks.items()
            if self._grammar.forms[intent]
        }
        found: dict[tuple[str, ...], Example] = {}
        for intent, weight in weights.items():
            blocks = [block for block in self._grammar.blocks[intent] if block.forms]
            share = max(
                count // 150, 2 * len(blocks), round((count - outside) * weight / sum(weights.values()))
            )
            chosen = self._rng.choices(blocks, list(map(_variety, blocks)), k=share - len(blocks))
            for block in (*blocks, *chosen):
                drawn = (self._padded(block) for _ in range(_TRIES))
                if new := next((e for e in drawn if e and word_forms(e.text) not in found), None):
                    found[word_forms(new.text)] = new
        for _ in range(outside):
            text = " ".join(f"{self._maybe(self._language.before, 0.15)} {self._outside()}".split())
            found.setdefault(word_forms(text), Example(text, None))
        return list(found.values())

    def example(self, block: Block, sentence: Sentence, before: str = "", after: str = "") -> Example | None:
        """`None` where the sentence has no words. A slot is set apart by spaces, as tags go by word."""
        text, spans, references = f"{before} ", [], set()
        for piece in self._expand(sentence, block.rules):
            if isinstance(piece, str):
                text += piece
                continue
            text, values = f"{' '.join(text.split())} ".lstrip(), block.list_of(piece)
            said = " ".join(self._value(block, piece, values).split())
            spans.append(Span(piece.slot, len(text), len(text + said), role=role_of(piece, values)))
            text += f"{said} "
            references.add(piece)
        fixed = {k: v for k, v in block.data.slots.items() if k not in {one.slot for one in references}}
        if len(self._responses[_shape(block, references)]) > 1:
            fixed[RESPONSE] = block.response
        spans += [Span(name, 0, 0, value) for name, value in fixed.items() if value is not None]
        text = " ".join(f"{text} {after}".split())
        return Example(text, block.intent, tuple(spans)) if word_forms(text) else None

    def _padded(self, block: Block) -> Example | None:
        courtesies = self._grammar.intents.skip_words
        before = self._maybe(self._language.before or courtesies, 0.3)
        after = self._maybe(self._language.after or courtesies, 0.12)
        return self.example(block, self._rng.choice(block.forms).sentence, before, after)

    @cached_property
    def _responses(self) -> dict[object, set[str]]:
        found: dict[object, set[str]] = {}
        for forms in self._grammar.forms.values():
            for form in forms:
                found.setdefault(_shape(form.block, form.references), set()).add(form.block.response)
        return found

    def _expand(self, sentence: Sentence, rules: Rules) -> Iterable[str | Reference]:
        rng = self._rng
        return expand(sentence.expression, rules, rng.choice, lambda items: rng.sample(items, len(items)))

    def _maybe(self, templates: Sequence[str], probability: float) -> str:
        if not templates or self._rng.random() >= probability:
            return ""
        pieces = self._expand(_parsed(self._rng.choice(templates)), self._grammar.intents.expansion_rules)
        return "".join(p if isinstance(p, str) else self._sample(p.list) for p in pieces)

    def _outside(self) -> str:
        return self._maybe(self._language.out_of_scope, 1)

    def _sample(self, key: str) -> str:
        return self._rng.choice(self._samples.get(key) or self._samples["anything"])

    def _value(self, block: Block, reference: Reference, values: SlotList | None) -> str:
        rng = self._rng
        if values is None:
            return self._name(block) if reference.list == "name" else self._place(reference.list)
        if isinstance(values, TextSlotList):
            return " ".join(rng.choice(list(self._grammar.sayings(values))))
        if isinstance(values, RangeSlotList):
            return self._number(values)
        if reference.slot == DELAYED and self._commands:
            form = rng.choice(self._commands)
            if inner := self.example(form.block, form.sentence):
                return inner.text
        return self._sample(reference.list)

    @cached_property
    def _commands(self) -> list[Form]:
        intents = "HassTurnOn", "HassTurnOff", "HassLightSet", "HassMediaPause", "HassVacuumStart"
        return [form for intent in intents for form in self._grammar.forms.get(intent, ())]

    def _takes_own(self, own: Sequence[object]) -> bool:
        return bool(own) and (self._only_own_names or self._rng.random() < min(0.4, 0.1 * len(own)))

    def _name(self, block: Block) -> str:
        """Many are made up, so that the model finds a name by where it stands, and not by heart."""
        rng = self._rng
        own: list[Entity] = [one for one in self._home.entities if one.names and block.takes(one)]
        if self._takes_own(own):
            return rng.choice(rng.choice(own).names)
        name, kind = self._sample(rng.choice(sorted(block.domains) or ["switch"])), rng.random()
        if kind < 0.15:
            return self._sample("anything")
        return (
            f"{self._place('area')} {name.split()[-1]}"
            if kind < 0.35 and "person" not in block.domains
            else name
        )

    def _place(self, kind: str) -> str:
        own = [
            name for one in (self._home.areas if kind == "area" else self._home.floors) for name in one.names
        ]
        return self._rng.choice(own) if self._takes_own(own) else self._sample(kind)

    def _number(self, values: RangeSlotList) -> str:
        rng, numbers = self._rng, range(values.start, values.stop + 1, values.step)
        number = rng.choice(
            rng.choice((numbers, numbers[:10], [n for n in numbers[:200] if n % 5 == 0] or numbers))
        )
        if values.fraction_type and rng.random() < 0.15:
            return f"{number}{'.' if self._grammar.language == 'en' else rng.choice('.,')}5"
        if values.words and (not values.digits or rng.random() < 0.4):
            try:
                return str(get_rbnf_engine(self._grammar.language).format_number(number).text)
            except ValueError:  # Not every language's numbers can be spelt.
                pass
        return str(number)


def _variety(block: Block) -> float:
    """meant's own blocks have few templates, with many choices in each."""
    is_free = any(isinstance(block.list_of(r), WildcardSlotList) for f in block.forms for r in f.references)
    words = len(block.words) + _FREE_SLOT_WORDS * (is_free and not is_timer(block.intent))
    return float(words * len(block.forms) ** 0.5 * (3 if block.is_loose else 1))


def _shape(block: Block, references: Iterable[Reference]) -> object:
    slots = frozenset(one.slot for one in references)
    return block.intent, slots, block.domains, json.dumps(block.data.slots, sort_keys=True, default=str)
