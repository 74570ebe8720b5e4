"""Finding how the examples use their slots."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from meant.data.examples import SlotLabel
from meant.lang.cues import Cues, every
from meant.model.usage import Carriers, End, SlotUse, Usage, title
from meant.parse.slots.ranges import open_end
from meant.parse.slots.units import units_near
from meant.text.fields import SlotType
from meant.text.words import Forms
from meant.training.plan import Plan
from meant.values.agreement import name_words
from meant.values.mentions import is_bound
from meant.values.tokens import tokenise
from meant.values.typed import read_text
from meant.values.value import Context

# What developers call the slots for the two bounds of one window. A `start` may itself be `before five`.
_ENDS: dict[str, End] = dict.fromkeys(("from", "after", "earliest", "min", "minimum"), "from")
_ENDS |= dict.fromkeys(("to", "until", "before", "latest", "max", "maximum"), "to")
_MAX_LEAD_WORDS = 4


@dataclass
class _Seen:
    repeats: bool = False
    ranges: bool = False
    ends: set[End] = field(default_factory=set)
    leads: set[str] = field(default_factory=set)
    units: set[str] = field(default_factory=set)

    def note(self, kind: SlotType, context: Context, before: Forms, said: Forms, after: Forms) -> None:
        text = " ".join(said)
        value = read_text(kind, text, context)
        self.ranges |= bool(value and isinstance(value.value, dict))
        for lead in tokenise(" ".join(before[-_MAX_LEAD_WORDS:]), context.language)[-1:]:
            self.leads.add(lead.text)
            if is_bound(lead) and (end := open_end(read_text(kind, f"{lead.text} {text}", context))):
                self.ends.add(end)
        if value and kind == "number":
            self.units |= units_near(before, said, after, context)

    def use(self, label: SlotLabel, is_part: bool) -> SlotUse:
        ends = self.ends or {_ENDS[word] for word in name_words(title(label)) if word in _ENDS}
        return SlotUse(
            repeats=self.repeats,
            ranges=self.ranges,
            end=min(ends) if len(ends) == 1 else None,
            is_part=is_part,
            leads=tuple(sorted(self.leads)),
            units=tuple(sorted(self.units)),
        )


def find_usage(plan: Plan) -> Usage:
    seen = {label: _Seen() for label in plan.labels.slots}
    for row in plan.rows:
        forms, spans = row.typed.forms, row.typed.spans or ()
        labels = [plan.label(span.slot, row.intent) for span in spans]
        for label, (_, start, stop) in zip(labels, spans, strict=True):
            seen[label].repeats |= labels.count(label) > 1
            if kind := plan.values.types.get(label.name):
                context = plan.context(label.name)
                seen[label].note(kind, context, forms[:start], forms[start:stop], forms[stop:])
    slots = {title(label): one.use(label, label.name in plan.name_parts) for label, one in seen.items()}
    return Usage(slots=slots, carriers=_carriers(plan.cues) if plan.cues and seen else Carriers())


def _carriers(cues: Cues) -> Carriers:
    def phrases(wordings: Iterable[Sequence[str]]) -> tuple[str, ...]:
        return tuple(sorted({" ".join(words) for words in wordings if words}))

    answers = [
        (one[: one.index("*")], one[one.index("*") + 1 :]) for one in every(cues.answers) if "*" in one
    ]
    return Carriers(
        before=phrases([*(before for before, _ in answers), *every(cues.openers), *every(cues.fillers)]),
        after=phrases([*(after for _, after in answers), *every(cues.closers), *every(cues.hesitations)]),
        corrections=phrases(every(cues.corrections)),
    )
