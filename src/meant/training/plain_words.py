"""In which intents the examples make a negative, a guard word, a hedge, a condition or an ending plain."""

from collections import Counter
from collections.abc import Iterator, Sequence

from meant.lang.cues import FILLERS, Cues, every
from meant.model.wording import Guard, Scope, Wording
from meant.text.words import Forms, find_phrases
from meant.training.plan import Plan
from meant.training.rows import Row

# The shares of an intent's examples from which it is said to have such words, and to be a question.
_HAS_FROM, _ASKS_FROM = 1 / 50, 1 / 3


def find_wording(plan: Plan) -> Wording:
    if not (cues := plan.cues):
        return Wording()
    # A hesitation that begins a value, or is a whole example, means something here.
    meant = {row.typed.forms[span.start] for row in plan.rows for span in row.typed.spans or ()}
    meant |= {row.typed.forms[0] for row in plan.rows if len(row.typed) == 1}
    guards, exceptions = tuple(_guards(plan.rows, cues)), cues.harmless_guards()
    # One example among many does not excuse a word in all of its intent, only beside the words that it has.
    rare = {
        row.typed.forms[max(0, start - 2) : stop + 2]
        for guard in guards
        for row in plan.rows
        if row.intent < plan.labels.in_scope and row.intent not in guard.intents
        for start, stop in _places(row.typed.forms, guard.phrases, guard.scope, exceptions)
    }
    joins = set(every(cues.joins))
    return Wording(
        language=cues.language or plan.config.language,
        filler_words=cues.words(*FILLERS),
        hesitations=cues.words("hesitations") - meant,
        negative_words=cues.harmless_negatives(),
        joins=tuple(sorted(one for one in joins if not any(one[:n] in joins for n in range(1, len(one))))),
        guards=guards,
        guard_exceptions=(*exceptions, *sorted(rare)),
    )


def _guards(rows: Sequence[Row], cues: Cues) -> Iterator[Guard]:
    sizes, exceptions = Counter(row.intent for row in rows), cues.harmless_guards()

    def having(phrases: Sequence[Forms], scope: Scope = "clause", share: float = _HAS_FROM) -> set[int]:
        found = Counter(row.intent for row in rows if _places(row.typed.forms, phrases, scope, exceptions))
        return {intent for intent, count in found.items() if count >= share * sizes[intent]}

    def guard(phrases: Sequence[Forms], scope: Scope, *plain: int) -> Guard:
        intents = sorted(having(phrases, scope).union(plain))
        return Guard(phrases=tuple(phrases), intents=tuple(intents), scope=scope)

    # An intent that is often put as a question does nothing that a condition or a hedge could forbid.
    asking, conditions = having(every(cues.question_words), share=_ASKS_FROM), every(cues.conditions)
    yield guard(cues.negators(), "command", *having(every(cues.negative_words)))
    yield guard(conditions, "text", *asking)
    yield from (guard(kind, "text" if {*kind} & {*conditions} else "clause") for kind in cues.guard_words)
    yield from (guard(kind, "clause", *asking) for kind in cues.hedges)
    yield from (guard(kind, "end") for kind in cues.unfinished)


def _places(
    forms: Forms, phrases: Sequence[Forms], scope: Scope, exceptions: Sequence[Forms]
) -> list[tuple[int, int]]:
    return [
        (start, stop)
        for start, stop in find_phrases(forms, phrases)
        if scope != "end" or stop == len(forms)
        if not any(a <= start < b for a, b in find_phrases(forms, exceptions))
    ]
