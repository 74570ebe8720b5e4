"""Giving dates and times their final values, which may depend on each other."""

from collections.abc import Mapping
from dataclasses import replace

from meant.model.usage import title
from meant.parse.slots.drafts import Drafts, TypedSlot
from meant.reasons import Doubt
from meant.values.agreement import Moment, agree
from meant.values.dates import ANY_TIME
from meant.values.tokens import tokenise
from meant.values.typed import MOMENT_TYPES, read_tokens
from meant.values.value import Value

_NO_TIME = Value(None, doubt=Doubt("no_value", "needs the caller's time, as `now` in the request"))


def settle_moments(drafts: Drafts, typed: Mapping[int, TypedSlot]) -> None:
    moments = {}
    for draft in drafts.slots:
        if not draft.value or draft.value.value is None or typed[draft.tag].kind not in MOMENT_TYPES:
            continue
        label, kind, context, _ = typed[draft.tag]
        tokens = tokenise(drafts.text, context.language, draft.start, draft.end)
        if context.now is ANY_TIME:
            context = replace(context, now=None)
            draft.value = read_tokens(kind, tokens, context) or _NO_TIME
        if draft.value is not _NO_TIME:
            moments[draft] = Moment(title(label), kind, draft.start, draft.end, context, draft.value, tokens)
    agree(drafts.text, list(moments.values()))
    for draft, moment in moments.items():
        draft.value = moment.value
