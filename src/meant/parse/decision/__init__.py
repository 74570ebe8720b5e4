"""A result is accepted if the policy forbids nothing and the selector's estimate reaches the threshold."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from meant.model.manifest import CONFIRM_FROM
from meant.model.selector import Estimate
from meant.model.store import Model
from meant.parse.commands.clauses import Clause
from meant.parse.decision.evidence import gather
from meant.parse.decision.policy import forbidding
from meant.parse.intents import Classified
from meant.parse.result import DIGITS, Decision, RankedIntent, Result, Slot
from meant.parse.slots.reading import Filled
from meant.reasons import CODES, Doubt, Reason

_UNSURE = Doubt("unsure_slot", "the model is unsure that these words are this slot")


def decide(model: Model, intents: Classified, filled: Filled, given: Sequence[Reason]) -> Result:
    """`given` are the reasons that hold for the whole request."""
    manifest, slots, reasons = model.manifest, filled.reading.slots, [*given, *forbidding(filled)]
    estimate = model.selector.estimate(evidence := gather(model, intents, filled))
    confidence, overall = round(estimate.confidence, DIGITS), round(estimate.overall, DIGITS)
    if confidence < manifest.accept_from:
        reasons.append(_about_intent(estimate))
    elif overall < manifest.overall_from and not reasons and estimate.confidence < estimate.slots:
        reasons.append(Reason("unsure_intent"))
    if overall < manifest.overall_from and (not reasons or estimate.slots < manifest.overall_from):
        slots, about_slots = _about_slots(slots, filled.command.clause)
        reasons += about_slots
    decision: Decision = "reject" if confidence < CONFIRM_FROM else "confirm" if reasons else "accept"
    ranking = _ranking(manifest.intents, intents.ranking, confidence)
    return Result(
        filled.command.text,
        None if decision == "reject" else ranking[0].intent,
        confidence,
        decision,
        slots,
        ranking,
        tuple([reason.warning for reason in reasons if reason.warning]),
        overall,
        filled.command.clause.negated,
        filled.excluded,
        reasons=_by_weight(reasons),
        evidence=evidence,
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


def _about_intent(estimate: Estimate) -> Reason:
    return Reason("out_of_scope" if estimate.in_scope < min(0.5, estimate.intent) else "unsure_intent")


def _about_slots(slots: tuple[Slot, ...], clause: Clause) -> tuple[tuple[Slot, ...], list[Reason]]:
    """The least sure slot is the one to ask about, unless a doubt explains the estimate already."""
    if clause.doubt or any(slot.doubt for slot in slots):
        return slots, []
    if not slots:
        return slots, [Reason("unsure_slot", warning="a slot may have been missed")]
    least = min(slots, key=lambda slot: slot.confidence)
    slots = tuple([replace(slot, doubt=_UNSURE) if slot is least else slot for slot in slots])
    return slots, [Reason("unsure_slot", least.name, least.start, least.end)]


def _ranking(
    names: Sequence[str], votes: Sequence[tuple[int, float]], confidence: float
) -> tuple[RankedIntent, ...]:
    """The others keep their proportions, within what the winner leaves them."""
    (best, share), *others = votes
    scale = min(confidence / max(share, 1e-300), (1 - confidence) / max(1 - share, 1e-300))
    ranked = [RankedIntent(names[i], round(vote * scale, DIGITS)) for i, vote in others]
    return RankedIntent(names[best], confidence), *ranked


def _by_weight(reasons: Iterable[Reason]) -> tuple[Reason, ...]:
    return tuple(sorted(dict.fromkeys(reasons), key=lambda reason: CODES.index(reason.code)))
