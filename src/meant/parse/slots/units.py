"""Whether a number counts what its slot counts: `two minutes` are no people."""

from collections.abc import Callable

from meant.errors import excerpt
from meant.model.usage import title
from meant.parse.slots.drafts import Draft, Drafts, TypedSlot
from meant.reasons import Doubt
from meant.text.words import Forms
from meant.values.agreement import name_words
from meant.values.tokens import tokenise
from meant.values.typed import read_text
from meant.values.value import Context, Value

# So many letters tell nouns apart, and leave most plurals like their singulars.
_STEM = 4
MEASURE = "="


def units_of(value: Value | None, context: Context) -> set[str]:
    """A unit's measure, or else the stems of its words. Hours are not minutes, so time has no one measure."""
    if not value or not (value.unit or value.measure):
        return set()
    if value.measure and value.measure != "time":
        return {MEASURE + value.measure}
    tokens = tokenise(value.unit or "", context.language)
    if value.measure:
        return {MEASURE + meaning for token in tokens for meaning in token.meanings[:1]}
    return {_stem(token.text.lower()) for token in tokens if not token.meanings}


def units_near(before: Forms, said: Forms, after: Forms, context: Context) -> set[str]:
    """Those of a number's own words, and of the words beside it."""
    phrases = said, (*before[-1:], *said), (*said, *after[:1]), (*said, *after[:2])
    return {
        unit for words in phrases for unit in units_of(read_text("number", " ".join(words), context), context)
    }


def with_noun(drafts: Drafts, draft: Draft, slot: TypedSlot, is_known: Callable[[str], bool]) -> Value | None:
    """Where a slot has a measure, a strange word after its number is taken for the unit: `two dogs`."""
    has_measure = any(unit.startswith(MEASURE) for unit in slot.use.units or ())
    word = next((word for word in drafts.words if word.start >= draft.end), None)
    if not has_measure or not word or is_known(word.form) or word.end > drafts.room(draft)[1]:
        return None
    value = read_text("number", drafts.text[draft.start : word.end], slot.context)
    return value if value and value.unit and drafts.text[draft.end : word.start].isspace() else None


def doubt_unit(value: Value, slot: TypedSlot) -> Doubt | None:
    """A unit fits if the examples or the slot's name have it. Where they have no measure, most do."""
    if slot.use.units is None and not value.measure:
        return None
    said, seen = units_of(value, slot.context), set(slot.use.units or ())
    named = (units_near((), ("2",), (word,), slot.context) for word in name_words(title(slot.label)))
    if not said or said & seen or any(said & units for units in named):
        return None
    if value.measure not in (None, "time") and not any(unit.startswith(MEASURE) for unit in seen):
        return None
    return Doubt("unused_words", f"counts {excerpt(value.unit or value.measure)}, and no example of it does")


def _stem(word: str) -> str:
    return word.removesuffix("s")[:_STEM]
