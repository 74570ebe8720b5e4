"""How often a list recovers a misheard name, and how often it claims one that is not listed."""

import random
from collections import Counter
from collections.abc import Sequence

import meant
from meant.evaluation.metrics import percent
from meant.text.words import word_forms

_SIZE = 1000


def _values(example: meant.Example, names: Sequence[str]) -> list[tuple[str, str]]:
    spans = (span for span in example.slots if span.name in names)
    return [(span.name, " ".join(word_forms(example.text[span.start : span.end]))) for span in spans]


def draw_lists(
    examples: Sequence[meant.Example], others: Sequence[meant.Example], names: Sequence[str]
) -> dict[str, list[str]]:
    """Half of each slot's distinct values, padded from `others`: its own values first, then any slot's."""
    rng = random.Random(0)
    said, spare = (sorted({pair for e in rows for pair in _values(e, names)}) for rows in (examples, others))
    lists = {}
    for name in names:
        values = [value for slot, value in said if slot == name]
        listed = rng.sample(values, len(values) // 2)
        padding = sorted(rng.sample(spare, len(spare)), key=lambda pair: pair[0] != name)
        lists[name] = list(dict.fromkeys([*listed, *(v for _, v in padding if v not in values)]))[:_SIZE]
    return lists


def measure_lists(
    parser: meant.Parser, examples: Sequence[meant.Example], lists: dict[str, list[str]]
) -> dict[str, float]:
    """In per cent of each value in each recording. The parser sees transcripts only."""
    rows = [(values, one) for e in examples if (values := _values(e, list(lists))) for one in e.heard]
    results = parser.with_lists(lists).parse_many({"hypotheses": one} for _, one in rows)
    counts: Counter[str] = Counter()
    for (values, _), result in zip(rows, results, strict=True):
        heard = f" {' '.join(word_forms(result.text))} "
        for name, value in values:
            found = [slot.value for slot in result.slots if slot.name == name]
            if value not in lists[name]:
                wrong = [one for one in found if one is not None and (name, one) not in values]
                claimed = bool(wrong)
                by_sound = any(f" {one} " not in heard for one in wrong)
                counts.update(by_sound=by_sound, by_sound_sure=by_sound and result.decision == "accept")
                counts.update(
                    unlisted=1, claimed=claimed, claimed_sure=claimed and result.decision == "accept"
                )
            elif f" {value} " not in heard:
                counts.update(misheard=1, tagged=bool(found), recovered=value in found)

    def share(part: str, whole: str) -> float:
        return percent(counts[part] / max(1, counts[whole]))

    return {
        "misheard": counts["misheard"],
        "recovered": share("recovered", "misheard"),
        "recovered_if_tagged": share("recovered", "tagged"),
        "unlisted": counts["unlisted"],
        "claimed": share("claimed", "unlisted"),
        "claimed_by_sound": share("by_sound", "unlisted"),
        "claimed_by_sound_and_accepted": share("by_sound_sure", "unlisted"),
        "claimed_and_accepted": share("claimed_sure", "unlisted"),
    }
