"""Where the examples make a guard word, a condition, a hedge, an ending, a negative or a modifier plain."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from meant.data.examples import SlotLabel
from meant.lang.cues import FILLERS, Cues, every
from meant.model.wording import Guard, Modifier, Wording
from meant.parse.leftovers.modifiers import find_modified
from meant.text.fields import SlotType
from meant.text.words import Forms, find_phrases
from meant.training.plan import Plan
from meant.training.rows import Row
from meant.values.typed import MOMENT_TYPES

_SELDOM = 1 / 50


def find_wording(plan: Plan) -> Wording:
    if not (cues := plan.cues):
        return Wording()
    # A hesitation that begins a value, or is a whole example, means something here.
    meant = {row.typed.forms[span.start] for row in plan.rows for span in row.typed.spans or ()}
    meant |= {row.typed.forms[0] for row in plan.rows if len(row.typed) == 1}
    return Wording(
        filler_words=cues.words(*FILLERS),
        hesitations=cues.words("hesitations") - meant,
        negative_words=cues.harmless_negatives(),
        negators=cues.negators(),
        negative_intents=intents_with(plan.rows, every(cues.negative_words)),
        guards=find_guards(plan.rows, cues),
        guard_exceptions=cues.harmless_guards(),
        unfinished=find_unfinished(plan.rows, cues),
        modifiers=find_modifiers(plan.rows, cues, plan.label, plan.values.types),
    )


def _intents_where(rows: Sequence[Row], holds: Callable[[Forms], bool], share: float) -> tuple[int, ...]:
    sizes = Counter(row.intent for row in rows)
    found = Counter(row.intent for row in rows if holds(row.typed.forms))
    return tuple(sorted(intent for intent, count in found.items() if count >= share * sizes[intent]))


def intents_with(
    rows: Sequence[Row], phrases: Sequence[Forms], exceptions: Sequence[Forms] = (), share: float = _SELDOM
) -> tuple[int, ...]:
    """Those with one of the phrases, outside the `exceptions`, in this share of their examples or more."""

    def has_one(forms: Forms) -> bool:
        starts = (start for start, _ in find_phrases(forms, phrases))
        return any(all(not a <= start < b for a, b in find_phrases(forms, exceptions)) for start in starts)

    return _intents_where(rows, has_one, share)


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


def find_unfinished(rows: Sequence[Row], cues: Cues) -> tuple[Guard, ...]:
    """Such an ending is plain in an intent whose examples have it, as "hold on" may be a request."""

    def guard(phrases: Sequence[Forms]) -> Guard:
        intents = _intents_where(rows, lambda forms: any(forms[-len(p) :] == p for p in phrases), _SELDOM)
        return Guard(phrases=tuple(phrases), intents=intents)

    return tuple(map(guard, cues.unfinished))


def find_modifiers(
    rows: Sequence[Row], cues: Cues, label: Callable[[int, int], SlotLabel], types: Mapping[str, SlotType]
) -> tuple[Modifier, ...]:
    """A modifier is plain for an intent's slot whose examples have it, as "until" is in "postpone until".

    `label` gives the slot that a tag stands for in an intent.
    """
    uses: dict[tuple[int, SlotLabel], list[tuple[Forms, range]]] = {}
    for row in rows:
        for tag, start, stop in row.typed.spans or ():
            uses.setdefault((row.intent, label(tag, row.intent)), []).append(
                (row.typed.forms, range(start, stop))
            )

    def modifier(wordings: Sequence[Forms], fitting: tuple[SlotType, ...]) -> Modifier:
        plain = (
            (intent, slot)
            for (intent, slot), values in uses.items()
            if types.get(slot.name) in fitting
            and sum(bool(find_modified(*value, wordings)) for value in values) >= _SELDOM * len(values)
        )
        return Modifier(wordings=tuple(wordings), types=fitting, plain=tuple(plain))

    return (
        *(modifier(kind, MOMENT_TYPES) for kind in cues.time_modifiers),
        *(modifier(kind, ("number", "duration")) for kind in cues.amount_modifiers),
    )
