"""Everything about a training run that follows from its data and config, settled once and without torch."""

import logging
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from meant.check.slot_values import SlotValues
from meant.check.tokenizer import choose_encoder
from meant.check.trainable import require_trainable
from meant.config import (
    ENGLISH_LARGE_ENCODER,
    MULTILINGUAL_ENCODER,
    MULTILINGUAL_LARGE_ENCODER,
    Config,
)
from meant.data.examples import Dataset, Example, SlotLabel
from meant.data.profiles import ProfileSchema
from meant.lang import languages
from meant.lang.cues import CUES, Cues, guess_language, read_cues
from meant.lang.vocabulary import load_language
from meant.model.manifest import Manifest, TiedSlots
from meant.sound.lexicon import Lexicon
from meant.sound.pronunciations import build_lexicon
from meant.text.words import Forms, word_forms
from meant.training.commands import separate
from meant.training.commas import weigh_commas
from meant.training.rows import Labels, Row, Sentence, build_rows, count_words
from meant.training.schedule import defaults_for
from meant.training.tied_slots import tie_slots, with_tags
from meant.values.dates import ANY_TIME
from meant.values.typed import NO_SETTINGS
from meant.values.value import Context

logger = logging.getLogger(__name__)


class Logged(NamedTuple):
    """Requests with pseudo-labels. They never calibrate, and do not count as the model's examples."""

    early: Sequence[Row] = ()
    late: Sequence[Row] = ()
    """These may owe their labels to held-out sentences, so they join the training with those."""
    out_of_scope: Sequence[Row] = ()


@dataclass(frozen=True)
class Plan:
    config: Config
    """With every default that depends on the data filled in."""
    labels: Labels
    tags: Sequence[TiedSlots]
    values: SlotValues
    schema: ProfileSchema
    words: Counter[str]
    lexicon: Lexicon
    cues: Cues | None
    """`None` where spoken language is not taught."""
    rows: Sequence[Row]
    dev: Sequence[Row]
    held_out: frozenset[Forms]
    """Without enough dev data, these sentences join the training late, after calibration on them."""
    spoken: Sequence[Row]
    """The examples that are not plain commands. They teach cues alone."""
    multi_intents: tuple[tuple[str, ...], ...]
    dev_out_of_scope: Sequence[Forms]
    """Where the examples have no class for it. It serves calibration alone."""
    background: Sequence[Forms] = ()
    """The cues' sentences that are out of scope here. Only the encoder can tell, so `set_up` finds them."""
    things: Sequence[Forms] = ()
    """Those of the cues that no example is about. `set_up` finds them too."""
    logged: Logged = field(default_factory=Logged)

    def with_logs(self, logged: Logged) -> "Plan":
        sure, config = [*logged.early, *logged.late], self.config
        # A student passes over all of them in every epoch.
        epochs, share = config.student_epochs or 0, len(self.rows) / (len(self.rows) + len(sure))
        config = config.replace(student_epochs=max(min(epochs, 3), round(epochs * share**0.6)))
        return replace(self, config=config, logged=logged)

    def before_calibration(self, epochs: int) -> int:
        """How many of the epochs go without the held-out sentences."""
        return min(epochs - 1, round(0.6 * epochs)) if self.held_out else epochs

    def label(self, tag: int, intent: int) -> SlotLabel:
        return self.labels.slots[self.tags[tag].slot(intent)]

    def context(self, name: str) -> Context:
        """For reading and drawing the values of a typed slot."""
        return Context(
            load_language(self.config.language), self.config.slots.get(name, NO_SETTINGS), ANY_TIME
        )

    @cached_property
    def name_parts(self) -> set[str]:
        """The slots of type `name` that stand side by side in an example, as a first and a last name do."""
        pairs = (
            {self.label(first.slot, row.intent).name, self.label(second.slot, row.intent).name}
            for row in self.rows
            for first, second in pairwise(row.typed.spans or ())
            if first.stop == second.start
        )
        names = {name for name, kind in self.values.types.items() if kind == "name"}
        return {name for pair in pairs if len(pair & names) == 2 for name in pair}

    def manifest(self, max_tokens: int) -> Manifest:
        intents = tuple(intent for intent in self.labels.intents if intent is not None)
        tags: list[set[int]] = [set() for _ in self.labels.intents]
        users: dict[tuple[Forms, bytes], set[int]] = {}
        for row in self.rows:
            tags[row.intent].update(span.slot for span in row.typed.spans or ())
            if row.intent < len(intents):
                users.setdefault((row.typed.forms, row.profile.tobytes()), set()).add(row.intent)
        overlaps: dict[int, set[int]] = {}
        for sharing in {frozenset(found) for found in users.values() if len(found) > 1}:
            for intent in sharing:
                overlaps.setdefault(intent, set()).update(sharing - {intent})
        return Manifest(
            intents=intents,
            out_of_scope=None in self.labels.intents,
            overlaps={intent: tuple(sorted(others)) for intent, others in sorted(overlaps.items())},
            multi_intents=self.multi_intents,
            slots=self.labels.slots,
            tags=tuple(self.tags),
            intent_tags=tuple(tuple(sorted(found)) for found in tags),
            slot_types=dict(self.values.types),
            open_lists=self.values.open,
            slot_settings=self.config.slots,
            language=self.config.language,
            profile=self.schema.fields,
            max_tokens=max_tokens,
            config=self.config.model_dump(),
        )


def make_plan(data: Sequence[Example], dev: Sequence[Example], config: Config) -> Plan:
    data = Dataset(data)
    examples, values, schema = require_trainable(data, dev, config)
    config = config.for_language(data.language)
    typed_words = Counter(form for example in examples for form in word_forms(example.text))
    lexicon = build_lexicon(typed_words)
    cues = _cues(config, typed_words, lexicon) if config.spoken else None
    examples, marked = separate(examples, cues)
    labels = _with_unshown(Labels.of(examples), values)
    rows, dev_rows = build_rows(examples, labels, schema), build_rows(separate(dev, cues)[0], labels, schema)
    tags = tie_slots(rows, len(labels.slots), config.share_slots)
    tags = weigh_commas(tags, examples, labels, values.types.keys() | values.lists.keys())
    rows, dev_rows = with_tags(rows, tags), with_tags(dev_rows, tags)

    encoder = config.encoder or choose_encoder(examples)
    if encoder == MULTILINGUAL_ENCODER != config.encoder:
        logger.warning(
            f"the English encoder knows too few of these words, so training takes the multilingual "
            f"{encoder}; --encoder chooses another"
        )
    sentences = sum(len(row.texts) for row in rows)
    defaults = defaults_for(sentences, bool(labels.slots), config.replace(encoder=encoder))
    config = config.replace(
        encoder=encoder, **{k: v for k, v in defaults.items() if getattr(config, k) is None}
    )
    if config.ensemble and not config.second_encoder:
        larger = MULTILINGUAL_LARGE_ENCODER if encoder == MULTILINGUAL_ENCODER else ENGLISH_LARGE_ENCODER
        config = config.replace(second_encoder=larger)

    epochs = min(
        config.epochs or 0,
        (config.student_epochs or 0) if config.student else 2,
        (config.second_epochs or 0) if config.ensemble else 2,
    )
    holds_out = config.calibrate and epochs > 1 and len(dev_rows) < 200
    held_out = hold_out(rows, random.Random(config.seed)) if holds_out else frozenset()
    words = count_words(rows)
    spoken = [
        rows[0].saying(Sentence(word_forms(e.text), None, found), with_intent=False) for e, found in marked
    ]
    unlearnt = [word_forms(e.text) for e in dev if e.intent is None and None not in labels.intents]
    multi_intents = tuple(dict.fromkeys(example.commands for example, _ in marked if example.commands))
    return Plan(
        config,
        labels,
        tags,
        values,
        schema,
        words,
        lexicon,
        cues,
        rows,
        dev_rows,
        held_out,
        spoken,
        multi_intents,
        list(filter(None, unlearnt))[:1000],
    )


def _with_unshown(labels: Labels, values: SlotValues) -> Labels:
    """A typed slot that is in no example has tags too. No intent has them, so it must be asked for."""
    unshown = sorted(values.types.keys() - {label.name for label in labels.slots})
    return replace(labels, slots=(*labels.slots, *map(SlotLabel, unshown)))


def _cues(config: Config, words: Counter[str], lexicon: Lexicon) -> Cues | None:
    language: str | None = config.language.partition("-")[0]
    if "language" not in config.model_fields_set:
        language = guess_language(words) or ("en" if lexicon.is_english and not config.cues else None)
    if not (cues := read_cues(language, config.cues)):
        logger.warning(
            "negation, corrections and several commands are not learnt, as meant has no cues for "
            f"{language or 'the language of these examples'}. It has them for {', '.join(languages(CUES))}: "
            "set `language` to one of those, or `cues` to a file of your own"
        )
    return cues


def hold_out(rows: Sequence[Row], rng: random.Random) -> frozenset[Forms]:
    """Up to 15% of the rows and at most 1,000, of which no intent gives over a quarter of its own."""
    counts = Counter(row.intent for row in rows)
    copies: dict[Forms, Counter[int]] = {}
    for row in rows:
        copies.setdefault(row.typed.forms, Counter())[row.intent] += 1
    taken, held, room = Counter[int](), set(), min(1000, 0.15 * len(rows))
    for forms in rng.sample(list(copies), len(copies)):
        more = copies[forms]
        if more.total() <= room and all(taken[i] + n <= counts[i] / 4 for i, n in more.items()):
            taken.update(more)
            room -= more.total()
            held.add(forms)
    return frozenset(held)
