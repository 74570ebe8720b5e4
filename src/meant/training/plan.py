"""Everything about a training run that follows from its data and config, settled once and without torch."""

import logging
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from meant.checks import require_trainable
from meant.config import BILSTM, MULTILINGUAL_ENCODER, Config
from meant.data.examples import Dataset, Example
from meant.data.profiles import ProfileSchema
from meant.data.words import Forms
from meant.runtime.manifest import Manifest, TiedSlots
from meant.sound.lexicon import Lexicon
from meant.sound.pronunciations import build_lexicon
from meant.tokenizer import choose_encoder
from meant.training.rows import Labels, Row, build_rows, count_words
from meant.training.tied_slots import tie_slots, with_tags
from meant.values.slot_values import SlotValues

logger = logging.getLogger(__name__)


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
    rows: Sequence[Row]
    dev: Sequence[Row]
    held_out: frozenset[Forms]
    """Without enough dev data, these sentences join the training late, after calibration on them."""

    def before_calibration(self, epochs: int) -> int:
        """How many of the epochs go without the held-out sentences."""
        return min(epochs - 1, round(0.6 * epochs)) if self.held_out else epochs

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
    labels = Labels.of(examples)
    rows, dev_rows = build_rows(examples, labels, schema), build_rows(dev, labels, schema)
    tags = tie_slots(rows, len(labels.slots), config.share_slots)
    rows, dev_rows = with_tags(rows, tags), with_tags(dev_rows, tags)

    encoder = config.encoder or choose_encoder(examples)
    if encoder == MULTILINGUAL_ENCODER != config.encoder:
        logger.warning(
            f"the English encoder knows too few of these words, so training takes the multilingual "
            f"{encoder}; --encoder chooses another"
        )
    defaults = _defaults(sum(len(row.texts) for row in rows), encoder != BILSTM)
    config = config.replace(
        encoder=encoder, **{k: v for k, v in defaults.items() if getattr(config, k) is None}
    )

    epochs = min(config.epochs or 0, (config.student_epochs or 0) if config.student else 2)
    holds_out = config.calibrate and epochs > 1 and len(dev_rows) < 200
    held_out = hold_out(rows, random.Random(config.seed)) if holds_out else frozenset()
    words = count_words(rows)
    return Plan(config, labels, tags, values, schema, words, build_lexicon(words), rows, dev_rows, held_out)


def _defaults(sentences: int, pretrained: bool) -> dict[str, float]:
    """Little data needs more passes and more new sentences. Much data can take more mishearing."""

    def epochs(for_600: int, power: float, fewest: int, most: int) -> int:
        return int(max(fewest, min(most, round(for_600 * (600 / sentences) ** power))))

    large = sentences >= 5000
    return {
        "epochs": epochs(20, 0.47, 2, 40) if pretrained else epochs(100, 0.47, 2, 150),
        "student_epochs": epochs(80, 0.6, 3, 150),
        "batch_size": 64 if large else 32,
        "mishear": 0.18 if large else 0.12,
        "swap_values": 0.15 if large else 0.4,
    }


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
