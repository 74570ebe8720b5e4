"""The intents in which a guard word, a condition, a hedge or a negative word is nothing unusual."""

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
    """An intent that is often put as a question does nothing that a condition or a hedge could forbid."""
    exceptions = cues.harmless_guards()
    asking = intents_with(rows, every(cues.question_words), share=1 / 3)

    def guard(phrases: Sequence[Forms], exempt: Sequence[int] = (), whole_text: bool = False) -> Guard:
        intents = sorted({*intents_with(rows, phrases, exceptions), *exempt})
        return Guard(phrases=tuple(phrases), intents=tuple(intents), whole_text=whole_text)

    return (
        *map(guard, cues.guard_words),
        *(guard(kind, asking) for kind in cues.hedges),
        guard(every(cues.conditions), asking, whole_text=True),
    )
