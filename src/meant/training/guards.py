"""The intents in which a guard word, a condition or a negative word is nothing unusual."""

from collections import Counter
from collections.abc import Sequence

from meant.cues import Cues, every
from meant.data.words import Forms, find_phrases
from meant.runtime.manifest import Guard
from meant.training.rows import Row


def intents_with(
    rows: Sequence[Row], phrases: Sequence[Forms], exceptions: Sequence[Forms] = (), share: float = 1 / 50
) -> tuple[int, ...]:
    """Those with one of the phrases, outside the `exceptions`, in this share of their examples or more."""

    def has_one(forms: Forms) -> bool:
        starts = (start for start, _ in find_phrases(forms, phrases))
        return any(all(not a <= start < b for a, b in find_phrases(forms, exceptions)) for start in starts)

    sizes = Counter(row.intent for row in rows)
    found = Counter(row.intent for row in rows if has_one(row.typed.forms))
    return tuple(sorted(intent for intent, count in found.items() if count >= share * sizes[intent]))


def find_guards(rows: Sequence[Row], cues: Cues) -> tuple[Guard, ...]:
    """An intent that is often put as a question does nothing that a condition could forbid."""
    exceptions, conditions = cues.harmless_guards(), every(cues.conditions)
    asking = intents_with(rows, every(cues.question_words), share=1 / 3)
    unconditional = sorted({*intents_with(rows, conditions, exceptions), *asking})
    return (
        *(
            Guard(phrases=tuple(kind), intents=intents_with(rows, kind, exceptions))
            for kind in cues.guard_words
        ),
        Guard(phrases=tuple(conditions), intents=tuple(unconditional), whole_text=True),
    )
