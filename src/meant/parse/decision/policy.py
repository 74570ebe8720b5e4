"""The cases in which even a right parse must not run, and the decision."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from meant.model.confidence import slot_features
from meant.model.manifest import CONFIRM_FROM
from meant.model.store import Model
from meant.parse.commands.clauses import Clause
from meant.parse.intents import Classified
from meant.parse.result import DIGITS, Decision, RankedIntent, Result
from meant.parse.slots.reader import Reading
from meant.parse.slots.reading import Filled
from meant.reasons import CODES, Reason
from meant.text.words import word_forms

# The "day" of "any day but Friday" may pass for a value, but not as surely as this.
_REPLACES_FROM = 0.9


def decide(model: Model, intents: Classified, filled: Filled, given: Sequence[Reason]) -> Result:
    """`given` are the reasons that hold for the whole request."""
    manifest, (command, reading, excluded) = model.manifest, filled
    ranking = tuple([RankedIntent(manifest.intents[i], round(p, DIGITS)) for i, p in intents.ranking])
    confidence, overall, reasons = ranking[0].confidence, None, [*given, *_forbidding(filled)]
    if (slots_right := _slots_right(model, reading, intents.intent)) is not None:
        overall = round(confidence * slots_right * (1 - command.clause.risk), DIGITS)
        if not reasons and overall < manifest.overall_from and confidence >= manifest.accept_from:
            reasons.append(
                Reason("unsure_slot", warning="a slot may be wrong or missed" * (slots_right < 0.7))
            )
    if confidence < manifest.accept_from:
        reasons.append(Reason("out_of_scope" if confidence < CONFIRM_FROM else "unsure_intent"))
    decision: Decision = "reject" if confidence < CONFIRM_FROM else "confirm" if reasons else "accept"
    return Result(
        command.text,
        None if decision == "reject" else ranking[0].intent,
        confidence,
        decision,
        reading.slots,
        ranking,
        tuple([reason.warning for reason in reasons if reason.warning]),
        overall,
        command.clause.negated,
        excluded,
        reasons=_by_weight(reasons),
    )


def silence(text: str) -> Result:
    return Result(text, None, 0.0, "reject", reasons=(Reason("no_words"),))


def several(results: Sequence[Result], clauses: Sequence[Clause]) -> Result:
    """A client that knows nothing of `commands` must not take the first for all that was said."""
    first = results[0]
    return replace(
        first,
        decision="reject" if first.decision == "reject" else "confirm",
        reasons=_by_weight([Reason("several_commands"), *first.reasons]),
        commands=tuple(replace(r, start=c.start, end=c.end) for r, c in zip(results, clauses, strict=True)),
    )


def _forbidding(filled: Filled) -> Iterator[Reason]:
    command, reading, excluded = filled
    if command.clause.negated:
        yield Reason("negated")
    yield from reading.reasons
    if command.clause.excluded and not excluded:
        yield Reason("excluded", warning="the text rules out something that is no slot")
    replacing = {slot.name for slot in reading.slots if slot.confidence >= _REPLACES_FROM}
    yield from (Reason("excluded", s.name, s.start, s.end) for s in excluded if s.name not in replacing)
    yield from (Reason(s.doubt.code, s.name, s.start, s.end) for s in reading.slots if s.doubt)


def _by_weight(reasons: Iterable[Reason]) -> tuple[Reason, ...]:
    return tuple(sorted(dict.fromkeys(reasons), key=lambda reason: CODES.index(reason.code)))


def _slots_right(model: Model, reading: Reading, intent: int) -> float | None:
    """A doubt makes the slots no better than even, and a slot with no value is of no use."""
    # Words that a type or a list has read were not misheard, however new they are.
    values = [() if s.type or s.match else word_forms(s.text) for s in reading.slots if s.text]
    probability = model.confidence.slots_right(slot_features(reading.probability, values, model.words))
    if probability is None:
        return None
    if not reading.reasons and not any(slot.doubt for slot in reading.slots):
        return probability if values or model.manifest.intent_tags[intent] else 1.0
    return 0.0 if any(slot.value is None for slot in reading.slots) else min(probability, 0.5)
